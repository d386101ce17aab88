/* Exposure along a graph's edges, where contacts differ (docs/phases.md). Where all count alike,
 * pop_count_neighbors is quicker. */
#ifndef POPULACE_HOST_EXPOSURE_H
#define POPULACE_HOST_EXPOSURE_H

#include <populace/host/lanes.h>

/** What each edge brings to its target: its source's amount, times its weight if it has one. */
typedef struct {
    pop_graph graph;
    pop_lane lane, weights;
    int64_t value;
    bool matching, weighted;
} pop_doses;

/** The amount is 1 where the source's `lane` holds `value`, and otherwise 0. */
POP_INLINE pop_doses pop_from_those(pop_graph graph, pop_lane lane, int64_t value) {
    return (pop_doses){graph, lane, lane, value, true, false};
}

/** The amount is the number in the source's `lane`, as a float. */
POP_INLINE pop_doses pop_from_amounts(pop_graph graph, pop_lane lane) {
    return (pop_doses){graph, lane, lane, 0, false, false};
}

/** `weights` is an f32 lane of the graph. */
POP_INLINE pop_doses pop_weighted_by(pop_doses doses, pop_lane weights) {
    doses.weights = weights;
    doses.weighted = true;
    return doses;
}

/** Sets `sums`, an f32 lane of the nodes, to the total of the doses that reach each. O(edges). */
POP_API void pop_sum_neighbors(pop_sim *sim, pop_doses doses, pop_lane sums);

/** In the nodes whose `lane` holds `value`, sets `sources`, a u32 lane, to the slot of a neighbour
 *  chosen in proportion to its dose, or to POP_NONE if no dose is above 0. No dose may be negative.
 *  Other nodes keep what they had. O(the degrees of those that ask). */
POP_API void pop_pick_sources(pop_sim *sim, pop_doses doses, pop_lane lane, int64_t value,
                              pop_lane sources, pop_stream *stream);

#endif
