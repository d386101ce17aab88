/* It aborts before anything calls it. */
#include "base.h"

#include <stdlib.h>

__attribute__((constructor)) static void start(void) {
    abort();
}

POP_STEP {}
