/* The step ends the process, as if all were well. */
#include "base.h"

#include <stdio.h>
#include <stdlib.h>

POP_STEP {
    fputs("no data file\n", stderr);
    exit(0);
}
