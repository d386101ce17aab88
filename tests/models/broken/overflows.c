/* A signed product overflows. */
#include "base.h"

POP_STEP {
    g->total = p->stride * INT32_MAX;
}
