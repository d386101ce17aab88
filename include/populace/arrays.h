/* Whole lanes as arrays, for a program that cannot say how long it will keep one, such as the
 * binding of a language with a garbage collector. A refusal here does not fail the simulation. */
#ifndef POPULACE_ARRAYS_H
#define POPULACE_ARRAYS_H

#include <populace/populace.h>

typedef struct pop_pin pop_pin;

typedef struct {
    const void *values; /**< of the lane's type, retired rows included */
    uint32_t count;
    pop_pin *pin; /**< NULL if there are no rows */
} pop_pinned;

/** Gives a lane's own array, without a copy. It is current until the simulation next changes, and
 *  after that may hold old values, new ones or both. It can be read until pop_unpin, even if the
 *  table has grown or the simulation has been freed. */
POP_API pop_status pop_sim_pin_lane(pop_sim *sim, pop_lane lane, pop_pinned *pinned,
                                    pop_error *error);

/** Moves each lane that is pinned, and not borrowed, to a copy, so that no later change reaches the
 *  pinned array. */
POP_API pop_status pop_sim_unshare(pop_sim *sim, pop_error *error);

/** Any thread may call it. Takes NULL. */
POP_API void pop_unpin(pop_pin *pin);

/** Replaces all `count` rows of a lane with `values`, which are of its type and may be a pinned
 *  array. Only the blocks that differ count as changed. A wrong count, a lane that only the engine
 *  changes and a value that the lane cannot hold are POP_EINPUT, and change nothing. */
POP_API pop_status pop_sim_write_lane(pop_sim *sim, pop_lane lane, const void *values,
                                      uint32_t count, pop_error *error);

/** Whether every slot holds a living agent whose id is that slot's number. */
POP_API bool pop_sim_slots_are_ids(const pop_sim *sim, pop_population population);

/** Writes the id of the agent in each of the pop_slots slots, or -1 for a retired one. */
POP_API void pop_sim_ids(const pop_sim *sim, pop_population population, int64_t *ids);

#endif
