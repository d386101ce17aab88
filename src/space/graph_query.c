#include "space/graph.h"

#include "base/components.h"
#include "store/phase_times.h"

#include <string.h>

static bool expect_node(pop_sim *sim, const pop_edges *edges, uint32_t node) {
    return !pop_failed(sim) && pop_table_expect_row(sim, edges->nodes, node);
}

uint32_t pop_graph_edge_between(pop_sim *sim, pop_graph graph, uint32_t source, uint32_t target) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if (!expect_node(sim, edges, source) || !expect_node(sim, edges, target) ||
        !pop_edges_index(sim, edges))
        return POP_NONE;
    uint32_t at = pop_edges_find(edges, source, target);
    return at == POP_NONE ? POP_NONE : ((const uint32_t *)edges->halves.data)[at] / 2;
}

bool pop_graph_joined(pop_sim *sim, pop_graph graph, uint32_t a, uint32_t b) {
    const pop_edges *edges = pop_sim_edges(sim, graph);
    return expect_node(sim, edges, a) && expect_node(sim, edges, b) &&
           (pop_edges_find_from(edges, a, b) != POP_NONE ||
            (edges->directed && pop_edges_find(edges, b, a) != POP_NONE));
}

bool pop__expect_node(pop_sim *sim, pop_graph graph, uint32_t node) {
    return expect_node(sim, pop_sim_edges(sim, graph), node);
}

uint32_t pop_graph_degree(pop_sim *sim, pop_graph graph, uint32_t node) {
    uint32_t out = pop_graph_out_neighbors(sim, graph, node).count;
    return pop_graph_directed(sim, graph) ? out + pop_graph_in_neighbors(sim, graph, node).count
                                          : out;
}

bool pop_graph_directed(const pop_sim *sim, pop_graph graph) {
    return pop_sim_edges(sim, graph)->directed;
}

uint32_t pop_graph_pick_neighbor(pop_sim *sim, pop_graph graph, const uint32_t *group,
                                 uint32_t group_size, pop_stream *stream) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop__span *spans = pop_edges_spans(edges, POP__SOURCE);
    size_t entries = 0;
    for (uint32_t i = 0; i < group_size; i++) {
        if (!expect_node(sim, edges, group[i]))
            return POP_NONE;
        entries += spans[group[i]].count;
    }
    if (!entries || !pop_sim_reserve(sim, &edges->marks, edges->nodes->capacity) ||
        !pop_sim_reserve(sim, &edges->candidates, entries * sizeof(uint32_t)))
        return POP_NONE;

    uint8_t *marks = edges->marks.data;
    uint32_t *candidates = edges->candidates.data, count = 0;
    for (uint32_t i = 0; i < group_size; i++)
        marks[group[i]] = 1;
    for (uint32_t i = 0; i < group_size; i++) {
        const uint32_t *row = (const uint32_t *)edges->neighbors.data + spans[group[i]].start;
        for (const uint32_t *end = row + spans[group[i]].count; row < end; row++) {
            candidates[count] = *row;
            count += !marks[*row];
            marks[*row] = 1;
        }
    }
    for (uint32_t i = 0; i < group_size; i++)
        marks[group[i]] = 0;
    for (uint32_t i = 0; i < count; i++)
        marks[candidates[i]] = 0;
    return count ? candidates[pop_below(pop_next(stream), count)] : POP_NONE;
}

pop_components pop_graph_components(pop_sim *sim, pop_graph graph) {
    POP_TIME_PHASE(sim, "graph_components");
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop__view *nodes = edges->nodes->view;
    pop_components found = {0, 0};
    if (pop_failed(sim) || !pop_sim_reserve(sim, &edges->candidates,
                                            2 * (size_t)edges->nodes->capacity * sizeof(uint32_t)))
        return found;
    uint32_t *labels = edges->candidates.data, *sizes = labels + nodes->rows;
    pop_components_label(nodes->rows, pop_edges_ends(edges, POP__SOURCE),
                         pop_edges_ends(edges, POP__TARGET), pop_edges_count(edges), labels);
    memset(sizes, 0, nodes->rows * sizeof *sizes);
    for (uint32_t node = 0; node < nodes->rows; node++)
        if (pop__holds(nodes, node)) {
            uint32_t size = ++sizes[labels[node]];
            found.count += size == 1;
            found.largest = size > found.largest ? size : found.largest;
        }
    return found;
}

uint64_t pop_sim_graph_version(pop_sim *sim, pop_graph graph) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    uint32_t *blocks;
    edges->version +=
        pop_table_changed_blocks(sim, edges->table, ~0u, edges->lanes_seen, &blocks) != 0;
    edges->lanes_seen = pop_sim_mark_time(sim);
    return edges->version;
}
