/* Chance that does not come from the seed. */
#include "base.h"

#include <stdlib.h>

POP_STEP {
    g->total = rand();
}
