/* The step uses what the statistics worked out. */
#include "base.h"

static double last_mean;

POP_STEP {
    pop_run(sim, move);
    g->total = (int64_t)(100 * last_mean);
}

POP_STATS(SCALAR(distance, "Distance")) {
    out->distance = last_mean = pop_mean(sim, walker_place);
}
