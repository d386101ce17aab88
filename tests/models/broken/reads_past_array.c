/* An index one past the end of an allocation. */
#include "base.h"

#include <stdlib.h>

POP_STEP {
    int64_t *volatile counts = calloc((size_t)p->stride, sizeof *counts);
    g->total = counts[p->stride];
    free(counts);
}
