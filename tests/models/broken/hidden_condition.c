/* A WHERE reads something that the engine cannot see change. */
#include "base.h"

static bool is_open;

POP_KERNEL(enter, walker, WHERE(is_open)) {
    me.place += 1;
}

POP_STEP {
    is_open = pop_tick(sim) >= 2;
    pop_run(sim, enter);
}
