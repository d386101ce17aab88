/* Where a step's time goes on the CPU. An untimed run pays two tests for each phase. */
#ifndef POP_STORE_PHASE_TIMES_H
#define POP_STORE_PHASE_TIMES_H

#include "store/state.h"

/** Returns `sim` if it began a phase, and NULL within another, whose time it then is. */
pop_sim *pop_phase_begin(pop_sim *sim, const char *name);
void pop_phase_end(pop_sim *sim);

static inline void pop_phase_leave(pop_sim *const *begun) {
    if (__builtin_expect(*begun != NULL, 0))
        pop_phase_end(*begun);
}

/** Counts the rest of the block as a phase. `name` must last as long as the model. */
#define POP_TIME_PHASE(sim, name)                                                  \
    pop_sim *const timed_phase __attribute__((cleanup(pop_phase_leave), unused)) = \
        __builtin_expect((sim)->options.time_phases, 0) ? pop_phase_begin(sim, name) : NULL

/** Counts steps as serial code, less the clock's `in_phases`, which the caller zeroed before. */
void pop_phases_add_steps(pop_sim *sim, uint64_t steps, double seconds);

#endif
