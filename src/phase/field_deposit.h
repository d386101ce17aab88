/* One call of pop_deposit_max or pop_deposit_sum, on the host. */
#ifndef POP_PHASE_FIELD_DEPOSIT_H
#define POP_PHASE_FIELD_DEPOSIT_H

#include "phase/field.h"

#include <stdatomic.h>

/* The agents of one block that deposit. */
typedef struct {
    uint32_t count;
    const uint32_t *cells;
    const float *amounts;
} pop_deposit_batch;

typedef struct pop_deposit {
    const pop_sim *sim;
    const pop_table *agents, *grid;
    pop_lane field, amount;
    pop_depositors who;
    void (*sweep)(struct pop_deposit *job, pop_deposit_batch taken);
    bool shared; /**< between threads */
    struct pop_account *accounts;
    uint32_t spare_bits;
    _Atomic uint64_t first_stray, first_overflow; /**< a row, and a cell */
} pop_deposit;

static inline void pop_deposit_stamp(const pop_deposit *job, uint32_t cell) {
    _Atomic uint64_t *time =
        (_Atomic uint64_t *)pop_table_stamps(job->grid, cell / POP_BLOCK_ROWS) + job->field.index;
    if (atomic_load_explicit(time, memory_order_relaxed) != job->sim->head.clock)
        atomic_store_explicit(time, job->sim->head.clock, memory_order_relaxed);
}

/** Shows `each_batch` every depositor once, on any thread. */
void pop_deposit_sweep(pop_deposit *job, void (*each_batch)(pop_deposit *, pop_deposit_batch));

void pop_deposit_add_up(pop_sim *sim, pop_deposit *job);

#endif
