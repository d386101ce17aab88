/* The step aborts. */
#include "base.h"

#include <stdlib.h>

POP_STEP {
    if (pop_tick(sim) == 3)
        abort();
}
