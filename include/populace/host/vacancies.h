/* Moves to empty places: the cells of a grid, or the nodes of a population.
 *
 * The movers take turns in a uniformly random order. Each goes to a uniform choice among the places
 * that are empty at its turn, those just left included, or stays if there is none. `carried` lists
 * lanes of the places, whose values in the old and the new place are swapped. A call costs
 * O(agents + places), and returns how many moved. */
#ifndef POPULACE_HOST_VACANCIES_H
#define POPULACE_HOST_VACANCIES_H

#include <populace/host/lanes.h>

/** Gives every living agent a place of its own, uniformly. Too few places is an error. O(agents).
 */
POP_API void pop_place_apart(pop_sim *sim, pop_lane place, pop_stream *stream);

/** For agents with a PLACE lane. The movers are those whose lane `who`, or whose place's, holds
 *  `value`. A place is empty while none of this population is in it. An agent whose place is
 *  POP_NONE is in none, and may move in. */
POP_API uint32_t pop_move_to_empty(pop_sim *sim, pop_lane place, pop_lane who, int64_t value,
                                   const pop_lane *carried, uint32_t carried_count,
                                   pop_stream *stream);

/** For residents that are only a state of their place, which is carried too. A place is empty while
 *  `state` holds `empty`. The movers are the other places whose lane `who` holds `value`. */
POP_API uint32_t pop_move_state_to_empty(pop_sim *sim, pop_lane state, int64_t empty, pop_lane who,
                                         int64_t value, const pop_lane *carried,
                                         uint32_t carried_count, pop_stream *stream);

#endif
