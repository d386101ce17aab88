/* No flaw: what the others are measured against. */
#include "base.h"

#include <math.h>

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, move);
    g->total += (int64_t)floor(sqrt(pop_sum(sim, walker_place))) * p->stride;
}

POP_ACTION(recall, "Recall") {
    pop_fill(sim, walker_place, 0);
}

POP_STATS(SCALAR(distance, "Distance")) {
    out->distance = pop_mean(sim, walker_place);
}
#endif
