/* An action is sound in a young run, and not later. */
#include "base.h"

POP_STEP {}

POP_ACTION(stamp, "Stamp") {
    pop_set(sim, walker_age, 0, (int64_t)pop_tick(sim) * 100);
}
