/* Two draws in the arguments of one call. */
#include "base.h"

static int64_t difference(int64_t a, int64_t b) {
    return a - b;
}

POP_STEP {
    pop_stream *stream = pop_stream_named(sim, "dice");
    g->total = difference(pop_below(pop_next(stream), 1000), pop_below(pop_next(stream), 1000));
}
