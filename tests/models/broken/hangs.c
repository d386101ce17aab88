/* The step never ends. */
#include "base.h"

POP_STEP {
    for (volatile bool stuck = pop_tick(sim) == 2; stuck;) {
    }
}
