/* What a kernel remembers between passes. None of it is state. */
#ifndef POP_PHASE_MEMOS_H
#define POP_PHASE_MEMOS_H

#include "store/state.h"

typedef struct pop_pass_memo {
    pop_buffer busy; /**< per block: whether any row took part last time */
    uint64_t seen;
    double block_nanoseconds;
    double vector_row_seconds, single_row_seconds;
    uint64_t full_blocks;
    uint64_t meetings; /**< of a pair kernel's groups with a neighbour, last time */
    uint32_t calls;
    uint64_t purposes[POP_MAX_DRAWS];
    bool has_run;
} pop_pass_memo;

void pop_pass_init(pop_sim *sim, uint32_t part);

void pop_passes_forget(pop_sim *sim);

#endif
