#include "space/graph.h"

#include <string.h>

enum { LEAST_ROW = 4, KEPT_ROW = 16, CACHED_ENTRIES = 1 << 16 };

void pop_edges_touch(pop_sim *sim, pop_edges *edges, uint32_t node) {
    for (pop_watch *watch = edges->watches; watch; watch = watch->next) {
        watch->lost |= watch->count > edges->nodes->view->rows / 4;
        if (watch->lost)
            continue;
        size_t bytes = ((size_t)watch->count + 1) * sizeof node;
        if (bytes <= watch->nodes.bytes || pop_sim_reserve(sim, &watch->nodes, 2 * bytes))
            ((uint32_t *)watch->nodes.data)[watch->count++] = node;
    }
}

static inline void note_edit(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    edges->version++;
    if (edges->watches) {
        pop_edges_touch(sim, edges, source);
        pop_edges_touch(sim, edges, target);
    }
}

static inline void vacate_row(pop_edges *edges, pop__span *span) {
    edges->stale += span->capacity;
    if (span->capacity >= LEAST_ROW) {
        uint32_t *first = &edges->vacant[31 - __builtin_clz(span->capacity)];
        ((uint32_t *)edges->neighbors.data)[span->start] = *first;
        *first = span->start + 1;
    }
    span->capacity = 0;
}

/* Where a row of 2^order entries may stand, or POP_NONE if memory is short. */
static uint32_t find_place(pop_sim *sim, pop_edges *edges, uint32_t order) {
    uint32_t start = order < 32 ? edges->vacant[order] - 1 : POP_NONE;
    if (start != POP_NONE) {
        edges->vacant[order] = ((const uint32_t *)edges->neighbors.data)[start];
        edges->stale -= 1u << order;
        return start;
    }
    uint64_t needed = edges->used + ((uint64_t)1 << order), roomy = needed + needed / 2;
    if (needed > edges->room &&
        !pop_edges_reserve(sim, edges, roomy < 0xFFFF0000u ? roomy : needed))
        return POP_NONE;
    start = edges->used;
    edges->used = (uint32_t)needed;
    return start;
}

__attribute__((noinline)) static bool move_row(pop_sim *sim, pop_edges *edges, uint32_t node,
                                               pop__span *span) {
    uint32_t order = 32 - (uint32_t)__builtin_clz(span->capacity | (LEAST_ROW - 1));
    uint32_t start = find_place(sim, edges, order);
    if (start == POP_NONE)
        return false;
    uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    uint32_t *places = pop_table_extra(edges->table, POP_PLACES);
    for (uint32_t i = 0; i < span->count; i++) {
        neighbors[start + i] = neighbors[span->start + i];
        halves[start + i] = halves[span->start + i];
        places[halves[span->start + i]] = start + i;
    }
    vacate_row(edges, span);
    span->start = start;
    span->capacity = 1u << order;
    /* A device's copy of the row would otherwise lie where another may come to stand. */
    if (edges->watches)
        note_edit(sim, edges, node, node);
    return true;
}

/* Every address that an edit needs, read once: the compiler must assume that a store to a lane
 * could change any of them. */
typedef struct {
    const pop_table *table;
    uint32_t *neighbors, *halves, *places, *ends[2];
    pop__span *spans[2];
    uint64_t *row_stamps, clock;
    uint32_t lane_count;
} arrays;

static inline arrays arrays_of(const pop_sim *sim, const pop_edges *edges) {
    const pop_table *table = edges->table;
    return (arrays){table,
                    edges->neighbors.data,
                    edges->halves.data,
                    pop_table_extra(table, POP_PLACES),
                    {pop_edges_ends(edges, 0), pop_edges_ends(edges, 1)},
                    {pop_edges_spans(edges, 0), pop_edges_spans(edges, 1)},
                    pop_table_stamps(table, 0) + table->lane_count,
                    sim->head.clock,
                    table->lane_count};
}

/* The row has room. The edge's other lanes are left to the caller. */
POP_INLINE void link_half(const arrays *graph, pop__span *span, size_t edge, uint32_t side,
                          uint32_t own, uint32_t other) {
    size_t at = span->start + span->count++;
    graph->neighbors[at] = other;
    graph->halves[at] = (uint32_t)(2 * edge + side);
    graph->places[2 * edge + side] = (uint32_t)at;
    graph->ends[side][edge] = own;
}

static bool refuse_loop(pop_sim *sim, const pop_edges *edges, uint32_t node) {
    return pop_sim_fail(sim, POP_EMODEL, "an edge of %s cannot join slot %u to itself",
                        edges->table->part->id, node);
}

static inline bool expect_new_edges(pop_sim *sim, pop_edges *edges, const uint32_t *nodes,
                                    uint32_t count) {
    const char *id = edges->table->part->id;
    if (!pop_table_may_edit(sim, edges->table))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!pop_table_expect_row(sim, edges->nodes, nodes[i]))
            return false;
    if (sim->building && edges->given && sim->hook < sim->part_count)
        return pop_sim_fail(sim, POP_EMODEL,
                            "%s was given as a network, and the model adds first edges of its own; "
                            "put them under `if (!pop_graph_given(sim, %s))`",
                            id, id);
    return true;
}

POP_INLINE uint32_t append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    pop_table *table = edges->table;
    uint32_t edge = table->view->rows;
    if (!pop_edges_index(sim, edges) ||
        (edge == table->capacity && !pop_table_reserve(sim, table, (uint64_t)edge + 1)))
        return POP_NONE;
    pop__span *out = &pop_edges_spans(edges, POP__SOURCE)[source];
    pop__span *in = &pop_edges_spans(edges, POP__TARGET)[target];
    if ((out->count == out->capacity && !move_row(sim, edges, source, out)) ||
        (in->count == in->capacity && !move_row(sim, edges, target, in)))
        return POP_NONE;
    const arrays graph = arrays_of(sim, edges);
    link_half(&graph, out, edge, POP__SOURCE, source, target);
    link_half(&graph, in, edge, POP__TARGET, target, source);
    table->view->rows = table->view->live = edge + 1;
    pop_table_start_last_rows(sim, table, edge, 1, 2);
    note_edit(sim, edges, source, target);
    return edge;
}

uint32_t pop_edges_append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    return append(sim, edges, source, target);
}

uint32_t pop_graph_add_edge(pop_sim *sim, pop_graph graph, uint32_t source, uint32_t target) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    bool sound = expect_new_edges(sim, edges, (const uint32_t[]){source, target}, 2) &&
                 (source != target || refuse_loop(sim, edges, source));
    return sound ? append(sim, edges, source, target) : POP_NONE;
}

static bool make_room_for_group(pop_sim *sim, pop_edges *edges, const uint32_t *group,
                                uint32_t size) {
    uint64_t rows = pop_edges_count(edges) + (uint64_t)size * (size - 1) / 2;
    if (!pop_edges_index(sim, edges) ||
        (rows > edges->table->capacity && !pop_table_reserve(sim, edges->table, rows)))
        return false;
    for (uint32_t side = 0; side <= edges->directed; side++)
        for (uint32_t i = 0; i < size; i++) {
            pop__span *span = &pop_edges_spans(edges, side)[group[i]];
            while (span->capacity - span->count < size - 1)
                if (!move_row(sim, edges, group[i], span))
                    return false;
        }
    return true;
}

/* Returns the new number of edges. Only two nodes that both had edges can be joined already. */
static uint32_t link_group(pop_sim *sim, pop_edges *edges, const uint32_t *group, uint32_t size,
                           uint32_t *found) {
    const arrays graph = arrays_of(sim, edges);
    uint32_t count = pop_edges_count(edges);
    uint64_t known = 0;
    for (uint32_t i = 0; i < size; i++)
        known |= (uint64_t)((graph.spans[0][group[i]].count | graph.spans[1][group[i]].count) != 0)
                 << i % 64;
    for (uint32_t i = 1; i < size; i++) {
        const uint32_t target = group[i];
        const uint64_t may_be_joined = known >> i % 64 & 1 ? known : 0;
        pop__span *in = &graph.spans[POP__TARGET][target];
        for (uint32_t j = 0; j < i; j++) {
            const uint32_t source = group[j];
            if (source == target && !refuse_loop(sim, edges, target))
                return count;
            uint32_t at =
                may_be_joined >> j % 64 & 1 ? pop_edges_find(edges, source, target) : POP_NONE;
            if (found)
                *found++ = at == POP_NONE ? count : graph.halves[at] / 2;
            if (at != POP_NONE)
                continue;
            link_half(&graph, &graph.spans[POP__SOURCE][source], count, POP__SOURCE, source,
                      target);
            link_half(&graph, in, count++, POP__TARGET, target, source);
        }
    }
    return count;
}

void pop_graph_join_group(pop_sim *sim, pop_graph graph, const uint32_t *group, uint32_t size,
                          uint32_t *found) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop_table *table = edges->table;
    uint32_t first = pop_edges_count(edges);
    if (size > 1 && expect_new_edges(sim, edges, group, size) &&
        make_room_for_group(sim, edges, group, size))
        table->view->rows = table->view->live = link_group(sim, edges, group, size, found);
    uint32_t added = pop_edges_count(edges) - first;
    pop_table_start_last_rows(sim, table, first, added, 2);
    edges->version += added;
    for (uint32_t i = 0; added && edges->watches && i < size; i++)
        pop_edges_touch(sim, edges, group[i]);
    for (size_t pair = 0; found && pop_failed(sim) && pair < (size_t)size * (size - 1) / 2; pair++)
        found[pair] = POP_NONE;
}

static inline void unlink_half(const arrays *graph, pop__span *span, uint32_t half) {
    uint32_t hole = graph->places[half], tail = span->start + --span->count;
    uint32_t moved = graph->halves[tail];
    graph->neighbors[hole] = graph->neighbors[tail];
    graph->halves[hole] = moved;
    graph->places[moved] = hole;
}

POP_INLINE void stamp_edge(const arrays *graph, size_t edge) {
    graph->row_stamps[edge / POP_BLOCK_ROWS * (graph->lane_count + 1)] = graph->clock;
}

/* Fills the place of an unlinked edge with the last one, whose block the caller stamps. */
POP_INLINE void close_gap(const arrays *graph, size_t edge, size_t last) {
    if (edge != last) {
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t at = graph->places[2 * edge + side] = graph->places[2 * last + side];
            graph->halves[at] = (uint32_t)(2 * edge + side);
            graph->ends[side][edge] = graph->ends[side][last];
        }
        for (uint32_t lane = 2; lane < graph->lane_count; lane++)
            pop_table_move_value(graph->table, lane, (uint32_t)last, (uint32_t)edge);
    }
    stamp_edge(graph, edge);
}

void pop_graph_remove_edge(pop_sim *sim, pop_graph handle, uint32_t edge) {
    pop_edges *edges = pop_sim_edges(sim, handle);
    pop__view *view = edges->table->view;
    if (!pop_table_may_edit(sim, edges->table) || !pop_table_expect_row(sim, edges->table, edge) ||
        !pop_edges_index(sim, edges))
        return;
    const arrays graph = arrays_of(sim, edges);
    note_edit(sim, edges, graph.ends[POP__SOURCE][edge], graph.ends[POP__TARGET][edge]);
    for (uint32_t side = 0; side < 2; side++)
        unlink_half(&graph, &graph.spans[side][graph.ends[side][edge]], 2 * edge + side);
    view->live = --view->rows;
    close_gap(&graph, edge, view->rows);
    stamp_edge(&graph, view->rows);
}

/* The half of an edge from `node` to `other` that stands in the row of `other`, or POP_NONE. */
static uint32_t far_half(const pop_edges *edges, uint32_t node, uint32_t other) {
    const uint32_t at = pop_edges_find_from(edges, node, other);
    if (at == POP_NONE)
        return POP_NONE;
    return ((const uint32_t *)edges->halves.data)[at] ^
           (((const uint32_t *)edges->neighbors.data)[at] == other);
}

void pop_graph_rewire(pop_sim *sim, pop_graph handle, uint32_t node, uint32_t from, uint32_t to) {
    pop_edges *edges = pop_sim_edges(sim, handle);
    if (!expect_new_edges(sim, edges, (const uint32_t[]){node, from, to}, 3) ||
        (node == to && !refuse_loop(sim, edges, node)) || !pop_edges_index(sim, edges))
        return;
    __builtin_prefetch(&pop_edges_spans(edges, POP__TARGET)[from]);
    __builtin_prefetch(&pop_edges_spans(edges, POP__TARGET)[to]);
    const uint32_t half = far_half(edges, node, from), edge = half / 2, side = half % 2;
    if (half == POP_NONE) {
        pop_sim_fail(sim, POP_EMODEL, "%s has no edge from slot %u to slot %u to rewire",
                     edges->table->part->id, node, from);
        return;
    }
    pop__span *spans = pop_edges_spans(edges, side);
    /* All that the edit touches is asked for at once, and not one miss after another. */
    __builtin_prefetch((const uint32_t *)pop_table_extra(edges->table, POP_PLACES) + half);
    __builtin_prefetch(pop_edges_ends(edges, side) + edge);
    pop_edges_fetch_row(edges, spans[from]);
    pop_edges_fetch_row(edges, spans[to]);
    if (spans[to].count == spans[to].capacity && !move_row(sim, edges, to, &spans[to]))
        return;
    const arrays graph = arrays_of(sim, edges);
    graph.neighbors[graph.places[half ^ 1]] = to;
    unlink_half(&graph, &spans[from], half);
    link_half(&graph, &spans[to], edge, side, to, node);
    stamp_edge(&graph, edge);
    note_edit(sim, edges, node, from);
    note_edit(sim, edges, to, to);
}

static void empty_row(pop_sim *sim, pop_edges *edges, uint32_t side, uint32_t node) {
    const arrays graph = arrays_of(sim, edges);
    pop__span *own = &pop_edges_spans(edges, side)[node], *others = pop_edges_spans(edges, !side);
    const pop__span row = *own;
    uint32_t count = pop_edges_count(edges);
    for (uint32_t i = 0; edges->watches && i < row.count; i++)
        note_edit(sim, edges, node, graph.neighbors[row.start + i]);
    for (uint32_t at = row.start + row.count; at-- > row.start;) {
        uint32_t half = graph.halves[at];
        unlink_half(&graph, &others[graph.neighbors[at]], half ^ 1);
        close_gap(&graph, half / 2, --count);
    }
    for (uint32_t edge = count; edge < count + row.count; edge = (edge | (POP_BLOCK_ROWS - 1)) + 1)
        stamp_edge(&graph, edge);
    edges->table->view->rows = edges->table->view->live = count;
    edges->version += row.count;
    own->count = 0;
    /* The slot's next holder inherits the row, unless that would spread the graph out of the cache.
     */
    if (row.capacity > (edges->used < CACHED_ENTRIES ? KEPT_ROW : LEAST_ROW))
        vacate_row(edges, own);
}

void pop_edges_detach(pop_sim *sim, pop_edges *edges, uint32_t node) {
    if (!pop_table_may_edit(sim, edges->table) || !pop_edges_index(sim, edges))
        return;
    for (uint32_t side = 0; side <= edges->directed; side++)
        empty_row(sim, edges, side, node);
}
