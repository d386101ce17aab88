/* A kernel reads a position that the layout owns. */
#include "base.h"

POP_KERNEL(follow, walker) {
    me.place += me.x > 0;
}

POP_STEP {
    pop_run(sim, follow);
}
