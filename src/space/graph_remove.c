/* Taking edges from a node: to remove them, or to rewire them. */
#include "space/graph_edit.h"

#include <string.h>

enum { KEPT_ROW = 16 };

POP_INLINE void unlink_half(const pop_edge_arrays *graph, pop__span *span, size_t half) {
    const uint32_t hole = graph->places[half], tail = span->start + --span->count;
    const uint32_t moved = graph->halves[tail];
    graph->neighbors[hole] = graph->neighbors[tail];
    graph->halves[hole] = moved;
    graph->places[moved] = hole;
}

/* Gives the index of an unlinked edge to the last one. */
POP_INLINE void renumber(const pop_edge_arrays *graph, size_t edge, size_t last) {
    if (!POP__USUALLY(edge != last))
        return;
    const uint32_t out = graph->places[2 * last], in = graph->places[2 * last + 1];
    graph->places[2 * edge] = out;
    graph->places[2 * edge + 1] = in;
    graph->halves[out] = (uint32_t)(2 * edge);
    graph->halves[in] = (uint32_t)(2 * edge + 1);
}

POP_INLINE void move_values(char *values, size_t width, const uint32_t *halves, size_t count,
                            size_t left) {
    while (count--)
        memmove(values + halves[count] / 2 * width, values + (left + count) * width, width);
}

/* The last `count` edges were renumbered, from the last on, to the edges of these halves. Their
 * lanes follow, one lane at a time. */
POP_INLINE void close_gaps(const pop_sim *sim, const pop_table *table, const uint32_t *halves,
                           uint32_t count) {
    pop__view *view = table->view;
    const size_t left = view->rows = view->live = view->rows - count,
                 stride = view->stamps_per_block;
    uint32_t *sources = view->lanes[POP__SOURCE], *targets = view->lanes[POP__TARGET];
    uint64_t *row_stamps = (uint64_t *)view->stamps + stride - 1;
    const uint64_t clock = sim->head.clock;
    for (size_t i = count; i--;) {
        const size_t edge = halves[i] / 2;
        sources[edge] = sources[left + i];
        targets[edge] = targets[left + i];
        row_stamps[edge / POP_BLOCK_ROWS * stride] = clock;
    }
    pop_table_stamp_rows(sim, table, (uint32_t)left, count);
    for (uint32_t lane = 2; lane < table->lane_count; lane++) {
        const uint32_t width = table->lanes[lane].width;
        if (width == 1)
            move_values(view->lanes[lane], 1, halves, count, left);
        else if (width == 4)
            move_values(view->lanes[lane], 4, halves, count, left);
        else if (width == 2)
            move_values(view->lanes[lane], 2, halves, count, left);
        else
            move_values(view->lanes[lane], 8, halves, count, left);
    }
}

void pop_graph_remove_edge(pop_sim *sim, pop_graph handle, uint32_t edge) {
    pop_edges *edges = pop_sim_edges(sim, handle);
    const pop_table *table = edges->table;
    if (!pop_table_may_edit(sim, table) || !pop_table_expect_row(sim, table, edge) ||
        !pop_edges_index(sim, edges))
        return;
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    pop_edges_note(sim, edges, graph.ends[POP__SOURCE][edge], graph.ends[POP__TARGET][edge]);
    edges->cuts++;
    for (uint32_t side = 0; side < 2; side++)
        unlink_half(&graph, &pop_edges_spans(edges, side)[graph.ends[side][edge]], 2 * edge + side);
    renumber(&graph, edge, table->view->rows - 1);
    close_gaps(sim, table, &(uint32_t){2 * edge}, 1);
}

void pop_graph_rewire(pop_sim *sim, pop_graph handle, uint32_t node, uint32_t from, uint32_t to) {
    pop_edges *edges = pop_sim_edges(sim, handle);
    const pop_table *nodes = edges->nodes;
    if (!pop_edges_may_add(sim, edges) || !pop_table_expect_rows(sim, nodes, node, from) ||
        !pop_table_expect_rows(sim, nodes, to, to) ||
        (node == to && !pop_edges_refuse_loop(sim, edges, node)))
        return;
    /* These rows are asked for now, and not one miss after another. */
    if (!pop_edges_are_cached(edges)) {
        pop_edges_fetch_row(edges, pop_edges_spans(edges, POP__TARGET)[from]);
        pop_edges_fetch_row(edges, pop_edges_spans(edges, POP__TARGET)[to]);
    }
    const uint32_t at = pop_edges_find_from(edges, node, from);
    if (at == POP_NONE) {
        pop_sim_fail(sim, POP_EMODEL, "%s has no edge from slot %u to slot %u to rewire",
                     edges->table->part->id, node, from);
        return;
    }
    /* The edge's half in the row of `from`, which is an in-row if the graph is directed. */
    const uint32_t half = ((const uint32_t *)edges->halves.data)[at] ^
                          (((const uint32_t *)edges->neighbors.data)[at] == from);
    pop__span *spans = pop_edges_spans(edges, POP__TARGET);
    if (!pop_edges_fit_row(sim, edges, to, &spans[to], 1))
        return;
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    graph.neighbors[graph.places[half ^ 1]] = to;
    unlink_half(&graph, &spans[from], half);
    pop_edges_put_half(&graph, spans[to].start + spans[to].count++, half, node);
    pop_edges_ends(edges, half % 2)[half / 2] = to;
    pop_table_stamp_row(sim, edges->table, half / 2);
    pop_edges_note(sim, edges, node, from);
    if (edges->watches)
        pop_edges_touch(sim, edges, to);
    edges->cuts++;
}

/* The row is left holding the halves as they were numbered when removed. */
POP_INLINE void unlink_row(const pop_edges *edges, pop__span row, pop__span *others) {
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    size_t last = pop_edges_count(edges);
    for (size_t at = (size_t)row.start + row.count; at-- > row.start;) {
        const size_t half = graph.halves[at];
        unlink_half(&graph, &others[graph.neighbors[at]], half ^ 1);
        renumber(&graph, half / 2, --last);
    }
}

__attribute__((noinline)) static void remove_edges(const pop_sim *sim, pop_edges *edges,
                                                   pop__span *own, pop__span *others) {
    const pop__span row = *own;
    own->count = 0;
    edges->version++;
    edges->cuts++;
    unlink_row(edges, row, others);
    close_gaps(sim, edges->table, (const uint32_t *)edges->halves.data + row.start, row.count);
}

__attribute__((noinline)) static void note_row(pop_sim *sim, pop_edges *edges, uint32_t node,
                                               const pop__span *row) {
    for (uint32_t i = 0; i < row->count; i++)
        pop_edges_note(sim, edges, node, ((const uint32_t *)edges->neighbors.data)[row->start + i]);
}

POP_INLINE void empty_row(pop_sim *sim, pop_edges *edges, uint32_t side, uint32_t node) {
    pop__span *own = &pop_edges_spans(edges, side)[node];
    if (edges->watches)
        note_row(sim, edges, node, own);
    if (own->count)
        remove_edges(sim, edges, own, pop_edges_spans(edges, !side));
    /* The slot's next holder inherits the row, unless that would spread the graph out of the cache.
     */
    if (own->capacity > (pop_edges_are_cached(edges) ? KEPT_ROW : POP_LEAST_ROW))
        pop_edges_vacate(edges, own);
}

void pop_edges_detach(pop_sim *sim, pop_edges *edges, uint32_t node) {
    if (!pop_table_may_edit(sim, edges->table) || !pop_edges_index(sim, edges))
        return;
    empty_row(sim, edges, POP__SOURCE, node);
    if (edges->directed)
        empty_row(sim, edges, POP__TARGET, node);
}
