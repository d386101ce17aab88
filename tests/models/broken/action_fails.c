/* The second action reaches past the last walker. */
#include "base.h"

POP_STEP {}

POP_ACTION(first, "First") {
    pop_set(sim, walker_place, 0, 1);
}

POP_ACTION(last, "Last") {
    pop_set(sim, walker_place, pop_size(sim, walker), 1);
}
