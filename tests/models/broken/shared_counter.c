/* A kernel numbers the walkers in the order in which it meets them. */
#include "base.h"

static uint32_t next_number;

POP_KERNEL(number, walker) {
    me.place = __atomic_fetch_add(&next_number, 1, __ATOMIC_RELAXED);
}

POP_STEP {
    next_number = 0;
    pop_run(sim, number);
}
