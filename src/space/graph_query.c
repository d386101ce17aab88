#include "space/graph.h"

uint32_t pop_graph_edge_between(pop_sim *sim, pop_graph graph, uint32_t source, uint32_t target) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if (pop_failed(sim) || !pop_table_expect_rows(sim, edges->nodes, source, target) ||
        !pop_edges_index(sim, edges))
        return POP_NONE;
    uint32_t at = pop_edges_find(edges, source, target);
    return at == POP_NONE ? POP_NONE : ((const uint32_t *)edges->halves.data)[at] / 2;
}

bool pop_graph_joined(pop_sim *sim, pop_graph graph, uint32_t a, uint32_t b) {
    const pop_edges *edges = pop_sim_edges(sim, graph);
    if (pop_failed(sim) || !pop_table_expect_rows(sim, edges->nodes, a, b))
        return false;
    /* Code that edits a graph asks this before it joins the two. */
    if (edges->indexed) {
        __builtin_prefetch(&pop_edges_spans(edges, POP__TARGET)[b]);
        pop_edges_fetch_row(edges, pop_edges_spans(edges, POP__SOURCE)[a]);
    }
    return pop_edges_find_from(edges, a, b) != POP_NONE ||
           (edges->directed && pop_edges_find(edges, b, a) != POP_NONE);
}

bool pop__expect_node(pop_sim *sim, pop_graph graph, uint32_t node) {
    return !pop_failed(sim) && pop_table_expect_row(sim, pop_sim_edges(sim, graph)->nodes, node);
}

uint32_t pop_graph_degree(pop_sim *sim, pop_graph graph, uint32_t node) {
    uint32_t out = pop_graph_out_neighbors(sim, graph, node).count;
    return pop_graph_directed(sim, graph) ? out + pop_graph_in_neighbors(sim, graph, node).count
                                          : out;
}

bool pop_graph_directed(const pop_sim *sim, pop_graph graph) {
    return pop_sim_edges(sim, graph)->directed;
}

uint64_t pop_sim_graph_version(pop_sim *sim, pop_graph graph) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    uint32_t *blocks;
    edges->version +=
        pop_table_changed_blocks(sim, edges->table, ~0u, edges->lanes_seen, &blocks) != 0;
    edges->lanes_seen = pop_sim_mark_time(sim);
    return edges->version;
}
