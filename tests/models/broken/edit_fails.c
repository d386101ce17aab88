/* The range of stride allows a value that the step cannot take. */
#include "base.h"

POP_STEP {
    pop_set(sim, walker_place, 0, p->stride - 1);
}
