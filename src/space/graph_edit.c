#include "space/graph.h"

#include <string.h>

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

static bool move_row(pop_sim *sim, pop_edges *edges, pop__span *span) {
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

static inline void link_half(const pop_edges *edges, pop__span *span, uint32_t half,
                             uint32_t other) {
    uint32_t at = span->start + span->count++;
    ((uint32_t *)edges->neighbors.data)[at] = other;
    ((uint32_t *)edges->halves.data)[at] = half;
    ((uint32_t *)pop_table_extra(edges->table, POP_PLACES))[half] = at;
}

static bool expect_new_edge(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    const char *id = edges->table->part->id;
    if (!pop_table_may_edit(sim, edges->table) ||
        !pop_table_expect_row(sim, edges->nodes, source) ||
        !pop_table_expect_row(sim, edges->nodes, target))
        return false;
    if (source == target)
        return pop_sim_fail(sim, POP_EMODEL, "an edge of %s cannot join slot %u to itself", id,
                            source);
    if (sim->building && edges->given && sim->hook < sim->part_count)
        return pop_sim_fail(sim, POP_EMODEL,
                            "%s was given as a network, and the model adds first edges of its own; "
                            "put them under `if (!pop_graph_given(sim, %s))`",
                            id, id);
    return true;
}

uint32_t pop_edges_append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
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
    link_half(edges, out, 2 * edge + POP__SOURCE, target);
    link_half(edges, in, 2 * edge + POP__TARGET, source);
    pop_edges_ends(edges, POP__SOURCE)[edge] = source;
    pop_edges_ends(edges, POP__TARGET)[edge] = target;
    table->view->rows = table->view->live = edge + 1;
    pop_table_start_row(sim, table, edge, 2);
    note_edit(sim, edges, source, target);
    return edge;
}

uint32_t pop_graph_add_edge(pop_sim *sim, pop_graph graph, uint32_t source, uint32_t target) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    return expect_new_edge(sim, edges, source, target)
               ? pop_edges_append(sim, edges, source, target)
               : POP_NONE;
}

static inline void remove_edge(pop_sim *sim, pop_edges *edges, uint32_t edge) {
    const pop_table *table = edges->table;
    uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    uint32_t *places = pop_table_extra(table, POP_PLACES), last = table->view->rows - 1;
    uint32_t *ends[2] = {pop_edges_ends(edges, 0), pop_edges_ends(edges, 1)};
    note_edit(sim, edges, ends[POP__SOURCE][edge], ends[POP__TARGET][edge]);
    for (uint32_t side = 0; side < 2; side++) {
        pop__span *span = &pop_edges_spans(edges, side)[ends[side][edge]];
        uint32_t hole = places[2 * edge + side], tail = span->start + --span->count;
        uint32_t moved = halves[tail];
        neighbors[hole] = neighbors[tail];
        halves[hole] = moved;
        places[moved] = hole;
    }
    if (edge != last) {
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t at = places[2 * edge + side] = places[2 * last + side];
            halves[at] = 2 * edge + side;
            ends[side][edge] = ends[side][last];
        }
        for (uint32_t lane = 2; lane < table->lane_count; lane++)
            pop_table_move_value(table, lane, last, edge);
    }
    pop_table_stamp_row(sim, table, edge);
    pop_table_stamp_row(sim, table, last);
    table->view->rows = table->view->live = last;
}

void pop_graph_remove_edge(pop_sim *sim, pop_graph graph, uint32_t edge) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if (pop_table_may_edit(sim, edges->table) && pop_table_expect_row(sim, edges->table, edge) &&
        pop_edges_index(sim, edges))
        remove_edge(sim, edges, edge);
}

void pop_edges_detach(pop_sim *sim, pop_edges *edges, uint32_t node) {
    if (!pop_table_may_edit(sim, edges->table) || !pop_edges_index(sim, edges))
        return;
    const uint32_t *halves = edges->halves.data;
    for (uint32_t side = 0; side <= edges->directed; side++) {
        const pop__span *span = &pop_edges_spans(edges, side)[node];
        while (span->count)
            remove_edge(sim, edges, halves[span->start + span->count - 1] / 2);
    }
}
