/* The step differs with the instruction set. */
#include "base.h"

POP_STEP {
#ifdef __AVX2__
    g->total++;
#endif
}
