/* Edges between the agents of one population.
 *
 * Every edge has a source and a target, whether or not the graph is directed; read them, like any
 * edge lane, with pop_get. Repeated edges are allowed and loops are an error. */
#ifndef POPULACE_HOST_GRAPH_H
#define POPULACE_HOST_GRAPH_H

#include <populace/host/turns.h>

/** The edges are the rows from 0 to this, less 1. */
POP_INLINE uint32_t pop_graph_edge_count(const pop_sim *sim, pop_graph graph) {
    return pop_failed(sim) ? 0 : pop__view_of(sim, graph.part)->rows;
}

/** Appends an edge with its lanes' initial values and returns its index. Amortised O(1). */
POP_API uint32_t pop_graph_add_edge(pop_sim *sim, pop_graph graph, uint32_t source,
                                    uint32_t target);

/** Joins every pair of a group of distinct nodes, from the earlier to the later, unless
 *  pop_graph_edge_between finds an edge. `found`, if not NULL, gets the edge of each pair in the
 * order (0, 1), (0, 2), (1, 2), (0, 3) and so on. The new ones are those past the edge count
 * before. */
POP_API void pop_graph_join_group(pop_sim *sim, pop_graph graph, const uint32_t *group,
                                  uint32_t size, uint32_t *found);

/** Moves the last edge into this one's place, so an edge index holds only until the next removal
 *  or retirement. O(1). */
POP_API void pop_graph_remove_edge(pop_sim *sim, pop_graph graph, uint32_t edge);

/** Makes an edge from `node` to `from`, either way if the graph is undirected, lead to `to`
 *  instead. It keeps its index and its lanes. Having no such edge is an error. O(the smaller
 *  degree). */
POP_API void pop_graph_rewire(pop_sim *sim, pop_graph graph, uint32_t node, uint32_t from,
                              uint32_t to);

/** An edge from `source` to `target`, either way if the graph is undirected, or POP_NONE. O(the
 *  smaller degree). */
POP_API uint32_t pop_graph_edge_between(pop_sim *sim, pop_graph graph, uint32_t source,
                                        uint32_t target);

/** Whether an edge joins the two in either direction. */
POP_API bool pop_graph_joined(pop_sim *sim, pop_graph graph, uint32_t a, uint32_t b);

/** Good until the graph or its population next changes. */
typedef struct {
    const uint32_t *nodes;
    uint32_t count;
} pop_neighbors;

POP_API bool pop__expect_node(pop_sim *sim, pop_graph graph, uint32_t node);

POP_INLINE pop_neighbors pop__graph_row(pop_sim *sim, pop_graph graph, uint32_t side,
                                        uint32_t node) {
    const pop__view *edges = pop__view_of(sim, graph.part);
    /* A node that has an edge is alive. */
    if (!pop_failed(sim) && POP__USUALLY(node < edges->span_count)) {
        const pop__span *span = (const pop__span *)edges->spans[side] + node;
        if (POP__USUALLY(span->count))
            return (pop_neighbors){(const uint32_t *)edges->neighbors + span->start, span->count};
    }
    const pop__view *nodes = pop__view_of(sim, edges->nodes);
    if (nodes->rows_away || !pop__surely_holds(nodes, node))
        pop__expect_node(sim, graph, node);
    return (pop_neighbors){(const uint32_t *)edges->neighbors, 0};
}

/** The nodes with an edge to `node`. On an undirected graph, all of its neighbours. */
POP_INLINE pop_neighbors pop_graph_in_neighbors(pop_sim *sim, pop_graph graph, uint32_t node) {
    return pop__graph_row(sim, graph, POP__TARGET, node);
}

/** The nodes with an edge from `node`, or likewise all of them. */
POP_INLINE pop_neighbors pop_graph_out_neighbors(pop_sim *sim, pop_graph graph, uint32_t node) {
    return pop__graph_row(sim, graph, POP__SOURCE, node);
}

/** Where a uniformly chosen one of the edges from `node` leads, or POP_NONE if it has none. O(1).
 */
POP_INLINE uint32_t pop_graph_random_neighbor(pop_sim *sim, pop_graph graph, uint32_t node,
                                              pop_draw draw) {
    const pop_neighbors row = pop_graph_out_neighbors(sim, graph, node);
    if (!POP__USUALLY(row.count)) {
        pop__spend(draw);
        return POP_NONE;
    }
    const uint32_t found = row.nodes[pop_below(draw, row.count)];
    return draw.mode == POP__DRAW_MADE ? pop__turn_neighbor(draw, graph, node, found) : found;
}

/** The number of edges that touch `node`. */
POP_API uint32_t pop_graph_degree(pop_sim *sim, pop_graph graph, uint32_t node);

/** A uniform choice among the nodes outside `group` that an edge leads to from inside it, each
 *  counted once; POP_NONE if there are none. O(the group's degrees). */
POP_API uint32_t pop_graph_pick_neighbor(pop_sim *sim, pop_graph graph, const uint32_t *group,
                                         uint32_t group_size, pop_stream *stream);

/** Changes how the edges are read, and not the edges; O(edges) if it changes, so it is free to call
 *  every tick. The exception is a pair that a given network lists both ways, which has two edges
 *  while the graph is directed. A graph starts undirected, unless a given network is directed. */
POP_API void pop_graph_set_directed(pop_sim *sim, pop_graph graph, bool directed);
POP_API bool pop_graph_directed(const pop_sim *sim, pop_graph graph);

/** Whether the user gave this graph's edges. Generators then leave it alone during POP_INIT, and
 *  a model that adds its first edges by hand must do likewise. */
POP_API bool pop_graph_given(const pop_sim *sim, pop_graph graph);

/** Components are weak: direction is ignored. An isolated node is one. */
typedef struct {
    uint32_t count, largest;
} pop_components;

/** The number of components, and the nodes in the largest. Asking again costs only the new nodes
 * and edges, unless an edge was removed or rewired meanwhile. */
POP_API pop_components pop_graph_components(pop_sim *sim, pop_graph graph);

/** Sets each node's `counts`, a u32 lane, to the number of edges that reach it from nodes whose
 *  `lane` holds `value`. A repeated call costs only the degrees of the nodes that changed. */
POP_API void pop_count_neighbors(pop_sim *sim, pop_graph graph, pop_lane lane, int64_t value,
                                 pop_lane counts);

#endif
