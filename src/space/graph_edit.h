/* What the edits of a graph share: their checks, room in the rows, and half-edges. */
#ifndef POP_SPACE_GRAPH_EDIT_H
#define POP_SPACE_GRAPH_EDIT_H

#include "space/graph.h"

enum { POP_LEAST_ROW = 4 };

/** Fails the simulation, and returns false. */
bool pop_edges_refuse_loop(pop_sim *sim, const pop_edges *edges, uint32_t node);

/** Whether the running POP_INIT may add edges. If not, the simulation has failed. */
bool pop_edges_expect_own_start(pop_sim *sim, const pop_edges *edges);

/** Whether edges may be added just now. If not, the simulation has failed. */
static inline bool pop_edges_may_add(pop_sim *sim, pop_edges *edges) {
    return pop_table_may_edit(sim, edges->table) &&
           (POP__USUALLY(!sim->building) || pop_edges_expect_own_start(sim, edges)) &&
           pop_edges_index(sim, edges);
}

static inline void pop_edges_note(pop_sim *sim, pop_edges *edges, uint32_t a, uint32_t b) {
    edges->version++;
    if (edges->watches) {
        pop_edges_touch(sim, edges, a);
        pop_edges_touch(sim, edges, b);
    }
}

/** Leaves an empty row's place to another. */
static inline void pop_edges_vacate(pop_edges *edges, pop__span *span) {
    edges->stale += span->capacity;
    if (span->capacity >= POP_LEAST_ROW) {
        uint32_t *first = &edges->vacant[31 - __builtin_clz(span->capacity)];
        ((uint32_t *)edges->neighbors.data)[span->start] = *first;
        *first = span->start + 1;
    }
    span->capacity = 0;
}

bool pop_edges_move_row(pop_sim *sim, pop_edges *edges, uint32_t node, pop__span *span,
                        uint32_t more);

/** Gives a row of `node` room for `more` entries, which may move the shared arrays. */
static inline bool pop_edges_fit_row(pop_sim *sim, pop_edges *edges, uint32_t node, pop__span *span,
                                     uint32_t more) {
    return span->capacity - span->count >= more || pop_edges_move_row(sim, edges, node, span, more);
}

/** The addresses that an edit needs, read once: the compiler must assume that a store to a lane
 *  could change any of them. */
typedef struct {
    uint32_t *neighbors, *halves, *places, *ends[2];
} pop_edge_arrays;

static inline pop_edge_arrays pop_edges_arrays(const pop_edges *edges) {
    return (pop_edge_arrays){edges->neighbors.data,
                             edges->halves.data,
                             pop_table_extra(edges->table, POP_PLACES),
                             {pop_edges_ends(edges, 0), pop_edges_ends(edges, 1)}};
}

/** Writes a half that leads to `other` at a free entry of a row, which the caller counts in. */
POP_INLINE void pop_edges_put_half(const pop_edge_arrays *graph, size_t at, size_t half,
                                   uint32_t other) {
    graph->neighbors[at] = other;
    graph->halves[at] = (uint32_t)half;
    graph->places[half] = (uint32_t)at;
}

#endif
