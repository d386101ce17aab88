/* A kernel calls a function that a device never sees. */
#include <populace/model.h>

POP_MODEL(host_only_call, "Host-only call", "For tests.", AGENTS(person, 10));
POP_POPULATION(person, PLAIN(u32, age));

#ifdef POP_HOST
enum { STRIDE = 1 };
#endif

POP_KERNEL(grow, person) {
    me.age += STRIDE;
}

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, grow);
}
#endif
