/* A statistic divides nothing by nothing. */
#include "base.h"

POP_STEP {}

POP_STATS(SCALAR(total, "Total"), SCALAR(ratio, "Ratio")) {
    out->total = (double)g->total;
    out->ratio = out->total / pop_sum(sim, walker_place);
}
