#ifndef POP_ENGINE_HOOKS_H
#define POP_ENGINE_HOOKS_H

#include "store/state.h"

/** Runs serial code, then does what is due after it. `hook` is a part, or part_count. */
void pop_sim_call(pop_sim *sim, uint32_t hook, pop_hook *function, void *context);

/** Steps until `ticks` are done, the simulation fails or `*stop` is set. */
void pop_sim_advance(pop_sim *sim, uint64_t ticks, const volatile sig_atomic_t *stop);

#endif
