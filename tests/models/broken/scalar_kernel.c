/* A kernel with a loop of unknown length, beside one without. */
#include "base.h"

POP_KERNEL(collatz, walker, WHERE(me.place > 0)) {
    while (me.place > 1)
        me.place = me.place % 2 ? 3 * me.place + 1 : me.place / 2;
}

POP_KERNEL(advance, walker) {
    me.place += 3;
}

POP_STEP {
    pop_run(sim, advance);
    pop_run(sim, collatz);
}
