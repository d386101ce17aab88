/* A byte counts the ticks. */
#include "base.h"

POP_KERNEL(grow, walker) {
    me.age += 1;
}

POP_STEP {
    pop_run(sim, grow);
}
