/* A network that the user gave, and direction, which decides how its two-way pairs are read. */
#include "space/graph.h"

#include <string.h>

bool pop_edges_load_given(pop_sim *sim, pop_edges *edges) {
    const pop_network *network = sim->options.network;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        uint32_t source = network->sources[edge], target = network->targets[edge];
        if (source == target || source >= network->node_count || target >= network->node_count)
            return pop_sim_fail(sim, POP_EINPUT,
                                "edge %u of the given network joins %u to %u; its ends must differ "
                                "and be below %u",
                                edge, source, target, network->node_count);
    }
    if (!pop_edges_restart(sim, edges, network->edge_count))
        return false;
    if (network->edge_count) {
        size_t bytes = network->edge_count * sizeof(uint32_t);
        memcpy(pop_edges_ends(edges, POP__SOURCE), network->sources, bytes);
        memcpy(pop_edges_ends(edges, POP__TARGET), network->targets, bytes);
    }
    edges->given = true;
    return pop_edges_rebuild(sim, edges);
}

bool pop_graph_given(const pop_sim *sim, pop_graph graph) {
    return pop_sim_edges(sim, graph)->given;
}

static bool is_first_holder(const pop_table *nodes, uint32_t slot) {
    return pop__holds(nodes->view, slot) && pop_table_id(nodes, slot) == slot;
}

/* Adds or removes the way back of each two-way pair that is still joined. The graph is directed. */
static void set_ways_back(pop_sim *sim, pop_graph graph, bool wanted) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop_network *network = sim->options.network;
    if (!edges->given || !network->mutual)
        return;
    for (uint32_t i = 0; i < network->edge_count; i++) {
        uint32_t a = network->sources[i], b = network->targets[i];
        if (!network->mutual[i] || !is_first_holder(edges->nodes, a) ||
            !is_first_holder(edges->nodes, b))
            continue;
        uint32_t there = pop_graph_edge_between(sim, graph, a, b);
        uint32_t back = pop_graph_edge_between(sim, graph, b, a);
        if (there == POP_NONE || wanted == (back != POP_NONE))
            continue;
        if (!wanted)
            pop_graph_remove_edge(sim, graph, back);
        else if ((back = pop_edges_append(sim, edges, b, a)) != POP_NONE)
            for (uint32_t lane = 2; lane < edges->table->lane_count; lane++)
                pop_table_move_value(edges->table, lane, there, back);
    }
}

void pop_graph_set_directed(pop_sim *sim, pop_graph graph, bool directed) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if (edges->directed == directed || !pop_table_may_edit(sim, edges->table))
        return;
    if (!directed)
        set_ways_back(sim, graph, false);
    edges->directed = directed;
    if (pop_edges_rebuild(sim, edges) && directed)
        set_ways_back(sim, graph, true);
}
