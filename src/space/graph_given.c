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
    if (network->timeline) {
        edges->given = true;
        if (pop_edges_restart(sim, edges, 0))
            pop_edges_follow_timeline(sim);
        return !pop_failed(sim);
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

/* The edge from one of the network's nodes to another, which is likely to stand at `likely`. */
static uint32_t find_given(pop_sim *sim, pop_graph graph, uint32_t a, uint32_t b, uint32_t likely) {
    const pop_edges *edges = pop_sim_edges(sim, graph);
    if (edges->nodes->view->alive && !(pop_table_has_first_holder(edges->nodes, a) &&
                                       pop_table_has_first_holder(edges->nodes, b)))
        return POP_NONE;
    if (likely < pop_edges_count(edges) && pop_edges_ends(edges, POP__SOURCE)[likely] == a &&
        pop_edges_ends(edges, POP__TARGET)[likely] == b)
        return likely;
    return pop_graph_edge_between(sim, graph, a, b);
}

static void put(const pop_table *table, pop_lane lane, uint32_t edge, const void *values,
                uint32_t row) {
    uint32_t width = pop_type_size(lane.type);
    if (edge != POP_NONE)
        memcpy(pop_table_at(table, lane.index, edge), (const char *)values + (size_t)row * width,
               width);
}

void pop_edges_write_given(pop_sim *sim, const pop_given_lane *given, bool only_mutual) {
    pop_graph graph = {given->lane.part};
    const pop_edges *edges = pop_sim_edges(sim, graph);
    const pop_network *network = sim->options.network;
    bool split = edges->directed && given->forward;
    const void *there = split ? given->forward : given->values;
    if (!there) {
        pop_sim_fail(sim, POP_EINPUT,
                     "%s is undirected, but the network gives a pair another %s each way; say how "
                     "to join them, as in --repeats sum",
                     edges->table->part->id, edges->table->part->lanes[given->lane.index].id);
        return;
    }
    pop_table_bring_home(sim, edges->table, ~0u);
    for (uint32_t i = 0, next_back = network->edge_count; i < given->count; i++) {
        uint32_t a = network->sources[i], b = network->targets[i];
        bool mutual = network->mutual && network->mutual[i];
        next_back += mutual;
        if ((given->missing && given->missing[i]) || (only_mutual && !mutual))
            continue;
        put(edges->table, given->lane, find_given(sim, graph, a, b, i), there, i);
        if (mutual && edges->directed)
            put(edges->table, given->lane, find_given(sim, graph, b, a, next_back - 1),
                split ? given->backward : there, i);
    }
    pop_table_stamp_all(sim, edges->table, given->lane.index);
}

/* Adds or removes the way back of each two-way pair that is still joined. The graph is directed. */
static void set_ways_back(pop_sim *sim, pop_graph graph, bool wanted) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop_network *network = sim->options.network;
    if (!edges->given || !network->mutual)
        return;
    for (uint32_t i = 0; i < network->edge_count; i++) {
        uint32_t a = network->sources[i], b = network->targets[i];
        uint32_t there = network->mutual[i] ? find_given(sim, graph, a, b, i) : POP_NONE;
        uint32_t back = there == POP_NONE ? POP_NONE : pop_graph_edge_between(sim, graph, b, a);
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
    for (size_t i = 0; edges->given && i < sim->options.given_lane_count; i++) {
        const pop_given_lane *given = &sim->options.given_lanes[i];
        if (given->lane.part == graph.part && given->forward && !pop_failed(sim))
            pop_edges_write_given(sim, given, true);
    }
}
