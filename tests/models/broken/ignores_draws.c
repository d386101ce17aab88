/* The only kernel with draws is never run. */
#include "base.h"

POP_STEP {
    g->total++;
}
