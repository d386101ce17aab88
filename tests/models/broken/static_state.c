/* State that is neither copied nor reset. */
#include "base.h"

POP_STEP {
    static int64_t calls;
    g->total = ++calls;
}
