/* The state depends on the process. */
#include "base.h"

#include <unistd.h>

POP_STEP {
    g->total = pop_tick(sim) >= 5 ? getpid() : 0;
}
