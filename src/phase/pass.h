/* One run of a kernel. pass.c decides which blocks to visit, and pass_block.c how to take each. */
#ifndef POP_PHASE_PASS_H
#define POP_PHASE_PASS_H

#include "device/device.h"
#include "phase/journal.h"
#include "phase/memos.h"
#include "store/table.h"

typedef struct {
    pop_sim *sim;
    const pop_table *table;
    const pop_kernel_def *kernel;
    pop_pass_memo *memo;
    pop_frame frame;
    pop_journal *journals; /**< one for each worker, or NULL if nobody listens */
    double vector_from;    /**< the share of a block's rows from which the vector loop is quicker */
} pop_pass;

/** Brings the copies of the table's dual lanes up to date, and points its view at them. False if
 *  memory is short. */
bool pop_pass_copy_duals(pop_sim *sim, pop_table *table);

/** Also notes in the memo whether the block is busy. Worker 0 may time itself. */
pop_outcome pop_pass_run_block(const pop_pass *pass, uint32_t index, uint32_t worker);

/** The vector loop of a kernel with AROUND. Returns a bit for each lane that changed. */
uint32_t pop_pass_run_strips(const pop_pass *pass, const pop_block *block);

/** The whole pass of the pair kernel `part`, on the host and on the device. */
pop_outcome pop_pass_run_pairs(pop_pass *pass, uint32_t part);
void pop_device_run_pairs(pop_pass *pass, uint32_t part, pop_fault_reporter *report);

#endif
