/* Random graphs on a population's living agents.
 *
 * Each replaces the graph's edges with a simple graph, orients every edge by a fair coin, and draws
 * from a stream of its own. A request for more edges than fit gives the complete graph. During
 * POP_INIT none of them touches a graph that the user gave. Each takes O(nodes + edges), and
 * fails the simulation on a bad argument or a graph that would not fit in memory. */
#ifndef POPULACE_HOST_GENERATORS_H
#define POPULACE_HOST_GENERATORS_H

#include <populace/descriptor.h>

/** G(n, m): uniform among the graphs with this many edges. */
POP_API void pop_graph_random(pop_sim *sim, pop_graph graph, uint64_t edge_count);

/** G(n, p): each pair is joined with this chance. */
POP_API void pop_graph_random_pairs(pop_sim *sim, pop_graph graph, double chance);

/** Joins the pairs whose positions, in two f32 lanes, are at most `radius` apart, with no wrap. */
POP_API void pop_graph_geometric(pop_sim *sim, pop_graph graph, pop_lane x, pop_lane y,
                                 double radius);

/** The radius, at most the shorter side, within which a point has `mean_degree` of the others on
 *  average, when `node_count` points are uniform on a width by height rectangle. NaN if an argument
 *  is negative or NaN, or a side is infinite. */
POP_API double pop_geometric_radius(double width, double height, uint32_t node_count,
                                    double mean_degree);

/** Watts and Strogatz: a ring with `per_side` neighbours on each side, in which each edge's far end
 *  moves with the given chance to a uniform node that it would not repeat. The edges take their
 *  turns in laps of the ring, the shortest first. */
POP_API void pop_graph_small_world(pop_sim *sim, pop_graph graph, uint32_t per_side,
                                   double rewire_chance);

/** Barabasi and Albert: from a star of `per_node` edges, each further node joins `per_node`
 *  distinct earlier ones, chosen in proportion to their degrees. */
POP_API void pop_graph_preferential(pop_sim *sim, pop_graph graph, uint32_t per_node);

#endif
