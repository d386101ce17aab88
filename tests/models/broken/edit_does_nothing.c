/* Only the set-up reads stride, which is declared live. */
#include "base.h"

POP_INIT {
    pop_fill(sim, walker_place, p->stride);
}

POP_STEP {
    pop_run(sim, move);
}
