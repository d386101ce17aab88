#include "space/graph.h"

#include <string.h>

enum { KEPT_ROW = 16 };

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

__attribute__((noinline)) static bool move_row(pop_sim *sim, pop_edges *edges, pop__span *span) {
    uint64_t capacity = span->capacity < 2 ? 4 : 2 * (uint64_t)span->capacity;
    uint64_t needed = edges->used + capacity, roomy = needed + needed / 2;
    if (needed > edges->room &&
        !pop_edges_reserve(sim, edges, roomy < 0xFFFF0000u ? roomy : needed))
        return false;
    uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    uint32_t *places = pop_table_extra(edges->table, POP_PLACES);
    for (uint32_t i = 0; i < span->count; i++) {
        neighbors[edges->used + i] = neighbors[span->start + i];
        halves[edges->used + i] = halves[span->start + i];
        places[halves[span->start + i]] = edges->used + i;
    }
    edges->stale += span->capacity;
    span->start = edges->used;
    span->capacity = (uint32_t)capacity;
    edges->used = (uint32_t)needed;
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

/* Both rows have room. The edge's other lanes are left to the caller. */
static inline void link_edge(const arrays *graph, uint32_t edge, uint32_t source, uint32_t target) {
    const uint32_t ends[2] = {source, target};
    for (uint32_t side = 0; side < 2; side++) {
        pop__span *span = &graph->spans[side][ends[side]];
        uint32_t at = span->start + span->count++;
        graph->neighbors[at] = ends[!side];
        graph->halves[at] = 2 * edge + side;
        graph->places[2 * edge + side] = at;
        graph->ends[side][edge] = ends[side];
    }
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
    if ((out->count == out->capacity && !move_row(sim, edges, out)) ||
        (in->count == in->capacity && !move_row(sim, edges, in)))
        return POP_NONE;
    const arrays graph = arrays_of(sim, edges);
    link_edge(&graph, edge, source, target);
    table->view->rows = table->view->live = edge + 1;
    pop_table_start_row(sim, table, edge, 2);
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
                if (!move_row(sim, edges, span))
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
    for (uint32_t i = 1; i < size; i++)
        for (uint32_t j = 0; j < i; j++) {
            if (group[j] == group[i] && !refuse_loop(sim, edges, group[i]))
                return count;
            uint32_t at = (known >> i % 64 & known >> j % 64 & 1)
                              ? pop_edges_find(edges, group[j], group[i])
                              : POP_NONE;
            if (found)
                *found++ = at == POP_NONE ? count : graph.halves[at] / 2;
            if (at == POP_NONE)
                link_edge(&graph, count++, group[j], group[i]);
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
    for (uint32_t edge = first, count = pop_edges_count(edges); edge < count; edge++) {
        pop_table_start_row(sim, table, edge, 2);
        note_edit(sim, edges, pop_edges_ends(edges, 0)[edge], pop_edges_ends(edges, 1)[edge]);
    }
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

/* Fills the place of an unlinked edge with the last one. */
static inline void close_gap(const arrays *graph, uint32_t edge, uint32_t last) {
    if (edge != last) {
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t at = graph->places[2 * edge + side] = graph->places[2 * last + side];
            graph->halves[at] = 2 * edge + side;
            graph->ends[side][edge] = graph->ends[side][last];
        }
        for (uint32_t lane = 2; lane < graph->lane_count; lane++)
            pop_table_move_value(graph->table, lane, last, edge);
    }
    graph->row_stamps[(size_t)(edge / POP_BLOCK_ROWS) * (graph->lane_count + 1)] = graph->clock;
    graph->row_stamps[(size_t)(last / POP_BLOCK_ROWS) * (graph->lane_count + 1)] = graph->clock;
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
    edges->table->view->rows = edges->table->view->live = count;
    edges->version += row.count;
    own->count = 0;
    /* The slot's next holder inherits a small row, and not a hub's. */
    if (row.capacity > KEPT_ROW) {
        edges->stale += row.capacity;
        own->capacity = 0;
    }
}

void pop_edges_detach(pop_sim *sim, pop_edges *edges, uint32_t node) {
    if (!pop_table_may_edit(sim, edges->table) || !pop_edges_index(sim, edges))
        return;
    for (uint32_t side = 0; side <= edges->directed; side++)
        empty_row(sim, edges, side, node);
}
