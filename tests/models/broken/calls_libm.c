/* One call that systems round differently, and one that they do not. */
#include "base.h"

#include <math.h>

POP_STEP {
    g->total = (int64_t)(expf(p->pace) + fmodf(p->pace, 0.3f));
}
