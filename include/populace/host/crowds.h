/* Agents that share a place (docs/phases.md).
 *
 * A place is what a PLACE lane holds: a cell of a grid, or an agent of some population, such as a
 * node of a graph or a household. An agent whose lane holds POP_NONE is nowhere, and meets nobody.
 * To move, a kernel assigns the lane. A call that takes a stream takes a fixed number of draws from
 * it, and keys each agent's own draw by that agent. */
#ifndef POPULACE_HOST_CROWDS_H
#define POPULACE_HOST_CROWDS_H

#include <populace/host/lanes.h>

/** Who takes part, and where they stand. */
typedef struct {
    pop_lane place, lane, ground;
    int64_t value, ground_value;
    bool everyone, everywhere;
} pop_crowd;

/** Every living agent, at the place that this PLACE lane gives. */
POP_INLINE pop_crowd pop_all_at(pop_lane place) {
    return (pop_crowd){place, place, place, 0, 0, true, true};
}

/** Those whose `lane` holds `value`. */
POP_INLINE pop_crowd pop_those_at(pop_lane place, pop_lane lane, int64_t value) {
    return (pop_crowd){place, lane, place, value, 0, false, true};
}

/** Of a crowd, those at the places whose own lane `ground` holds `value`. */
POP_INLINE pop_crowd pop_standing_on(pop_crowd crowd, pop_lane ground, int64_t value) {
    return (pop_crowd){crowd.place, crowd.lane, ground, crowd.value, value, crowd.everyone, false};
}

/** Sets `counts`, a u32 lane of the places, to how many of the crowd stand at each. */
POP_API void pop_count_per_place(pop_sim *sim, pop_crowd crowd, pop_lane counts);

/** Sets `counts`, a u32 lane beside `place`, to how many of the crowd each agent has with it. An
 *  agent does not count itself. */
POP_API void pop_count_mates(pop_sim *sim, pop_crowd crowd, pop_lane place, pop_lane counts);

/** Sets `mates`, a u32 lane of the askers, to the slot of a uniformly chosen one of those whom
 *  pop_count_mates would count, or POP_NONE. Agents that do not ask keep what they had. */
POP_API void pop_pick_mates(pop_sim *sim, pop_crowd crowd, pop_crowd askers, pop_lane mates,
                            pop_stream *stream);

/** Chooses one of the crowd at each place, uniformly. `mask`, a u8 lane of theirs, becomes 1 in the
 *  winners and 0 in all other agents. */
POP_API void pop_mark_winners(pop_sim *sim, pop_crowd crowd, pop_lane mask, pop_stream *stream);

/** The same choice, written to a u32 lane of the places: the winner's slot, or POP_NONE. */
POP_API void pop_pick_winners(pop_sim *sim, pop_crowd crowd, pop_lane winners, pop_stream *stream);

/** At each place, pairs as many claimants with members as it can, every such pairing being as
 *  likely as the others. `served` is a lane of the claimants and `taken` one of the members. A u8
 *  lane becomes 1 in those paired and otherwise 0; a u32 lane gets the partner's slot, or POP_NONE.
 *  An agent that is in both crowds may be paired with itself. */
POP_API void pop_claim(pop_sim *sim, pop_crowd claimants, pop_crowd members, pop_lane served,
                       pop_lane taken, pop_stream *stream);

/** Who stood where, for serial code. */
typedef struct pop_occupancy pop_occupancy;

/** Sorts the crowd by place. The result does not follow later moves, births or deaths. It is good
 *  until the hook returns, or this is called again with the same PLACE lane. NULL once the
 *  simulation has failed, which the two queries accept. */
POP_API const pop_occupancy *pop_sort_by_place(pop_sim *sim, pop_crowd crowd);

typedef struct {
    const uint32_t *slots; /**< rising */
    uint32_t count;
} pop_occupants;

/** O(1). There is nobody at POP_NONE. */
POP_API pop_occupants pop_occupants_at(const pop_occupancy *occupancy, uint32_t place);

/** A uniformly chosen one of them, or POP_NONE. */
POP_API uint32_t pop_pick_occupant(const pop_occupancy *occupancy, uint32_t place,
                                   pop_stream *stream);

#endif
