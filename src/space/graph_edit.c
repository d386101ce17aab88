#include "space/graph_edit.h"

enum { LINE_ENTRIES = 16 };

bool pop_edges_refuse_loop(pop_sim *sim, const pop_edges *edges, uint32_t node) {
    return pop_sim_fail(sim, POP_EMODEL, "an edge of %s cannot join slot %u to itself",
                        edges->table->part->id, node);
}

bool pop_edges_expect_own_start(pop_sim *sim, const pop_edges *edges) {
    const char *id = edges->table->part->id;
    return !edges->given || sim->hook >= sim->part_count ||
           pop_sim_fail(sim, POP_EMODEL,
                        "%s was given as a network, and the model adds first edges of its own; "
                        "put them under `if (!pop_graph_given(sim, %s))`",
                        id, id);
}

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

/* Where a row of 2^order entries may stand, or POP_NONE if memory is short. */
static uint32_t find_place(pop_sim *sim, pop_edges *edges, uint32_t order) {
    uint32_t start = order < 32 ? edges->vacant[order] - 1 : POP_NONE;
    if (start != POP_NONE) {
        edges->vacant[order] = ((const uint32_t *)edges->neighbors.data)[start];
        edges->stale -= 1u << order;
        return start;
    }
    const uint64_t size = (uint64_t)1 << order, needed = edges->used + size + LINE_ENTRIES,
                   roomy = needed + needed / 2;
    if (needed > edges->room &&
        !pop_edges_reserve(sim, edges, roomy < 0xFFFF0000u ? roomy : needed))
        return POP_NONE;
    /* A row lies in as few cache lines as it can, and what it passes over is left to shorter ones.
     */
    while (edges->used & (size - 1) & (LINE_ENTRIES - 1)) {
        pop__span gap = {edges->used, 0, edges->used & -edges->used};
        edges->used += gap.capacity;
        pop_edges_vacate(edges, &gap);
    }
    start = edges->used;
    edges->used += (uint32_t)size;
    return start;
}

bool pop_edges_move_row(pop_sim *sim, pop_edges *edges, uint32_t node, pop__span *span,
                        uint32_t more) {
    const size_t count = span->count, old = span->start;
    const uint32_t order = 64 - (uint32_t)__builtin_clzll((count + more - 1) | (POP_LEAST_ROW - 1));
    const uint32_t start = find_place(sim, edges, order);
    if (start == POP_NONE)
        return false;
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    for (size_t i = 0; i < count; i++) {
        const uint32_t half = graph.halves[old + i];
        graph.neighbors[start + i] = graph.neighbors[old + i];
        graph.halves[start + i] = half;
        graph.places[half] = start + (uint32_t)i;
    }
    pop_edges_vacate(edges, span);
    span->start = start;
    span->capacity = 1u << order;
    /* A device's copy of the row would otherwise lie where another may come to stand. */
    if (edges->watches)
        pop_edges_touch(sim, edges, node);
    return true;
}
