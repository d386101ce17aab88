/* A statistic is filled only at first. */
#include "base.h"

POP_STEP {}

POP_STATS(SCALAR(early, "Early")) {
    if (pop_tick(sim) < 4)
        out->early = 1;
}
