/* Timed contacts, which replace a graph's edges at every tick. Only the rows of the nodes that had
 * or get an edge are touched, so a quiet tick costs little however many nodes there are. */
#include "space/graph.h"
#include "store/lanes.h"

/** The first contact of this tick or a later one. */
static size_t first_at(const pop_timeline *timeline, uint64_t tick) {
    size_t low = 0, high = timeline->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline->ticks[middle] < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void empty_listed_rows(pop_sim *sim, pop_edges *edges) {
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t edge = 0; edge < pop_edges_count(edges); edge++) {
            uint32_t node = pop_edges_ends(edges, side)[edge];
            pop__span *span = &pop_edges_spans(edges, side)[node];
            if (span->count && edges->watches)
                pop_edges_touch(sim, edges, node);
            *span = (pop__span){0};
        }
    edges->used = edges->stale = 0;
}

/* Gives the same rows as pop_edges_rebuild. Their places follow the list, and not the nodes. */
static void fill_listed_rows(pop_sim *sim, pop_edges *edges) {
    const uint32_t *ends[2] = {pop_edges_ends(edges, 0), pop_edges_ends(edges, 1)};
    pop__span *spans[2] = {pop_edges_spans(edges, 0), pop_edges_spans(edges, 1)};
    uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    uint32_t *places = pop_table_extra(edges->table, POP_PLACES), count = pop_edges_count(edges);
    for (uint32_t half = 0; half < 2 * count; half++)
        spans[half % 2][ends[half % 2][half / 2]].capacity++;
    for (uint32_t half = 0; half < 2 * count; half++) {
        uint32_t node = ends[half % 2][half / 2];
        pop__span *span = &spans[half % 2][node];
        if (!span->count) {
            span->start = edges->used;
            edges->used += span->capacity;
            if (edges->watches)
                pop_edges_touch(sim, edges, node);
        }
        uint32_t at = places[half] = span->start + span->count++;
        neighbors[at] = ends[!(half % 2)][half / 2];
        halves[at] = half;
    }
}

/* Returns the number of edges. The table has room. */
static uint32_t list_contacts(pop_sim *sim, pop_edges *edges, size_t first, size_t end) {
    const pop_network *network = sim->options.network;
    const pop_timeline *timeline = network->timeline;
    uint32_t *sources = pop_edges_ends(edges, 0), *targets = pop_edges_ends(edges, 1), count = 0;
    pop_lane lane;
    float *weights = pop_sim_find_real_lane(sim, sim->given_graph, "weight", &lane)
                         ? edges->table->view->lanes[lane.index]
                         : NULL;
    for (size_t i = first; i < end; i++) {
        uint32_t pair = timeline->edges[i];
        if (pair >= network->edge_count || __builtin_isnan(timeline->weights[i]))
            return pop_sim_fail(sim, POP_EINPUT, "timed contact %zu has no edge or no weight", i);
        uint32_t a = network->sources[pair], b = network->targets[pair];
        if (edges->nodes->view->alive && !(pop_table_has_first_holder(edges->nodes, a) &&
                                           pop_table_has_first_holder(edges->nodes, b)))
            continue;
        bool both_ways = edges->directed && network->mutual && network->mutual[pair];
        for (uint32_t back = 0; back <= both_ways; back++, count++) {
            sources[count] = back ? b : a;
            targets[count] = back ? a : b;
            if (weights)
                weights[count] = timeline->weights[i];
        }
    }
    return count;
}

void pop_edges_follow_timeline(pop_sim *sim) {
    const pop_timeline *timeline = sim->options.network->timeline;
    pop_edges *edges = &sim->graphs[sim->given_graph];
    pop_table *table = edges->table;
    uint64_t tick = pop_tick(sim);
    if (!pop_table_may_edit(sim, table))
        return;
    if (timeline->looped && timeline->tick_count)
        tick %= timeline->tick_count;
    size_t first = first_at(timeline, tick), end = first_at(timeline, tick + 1);
    if (first == end && !pop_edges_count(edges))
        return;
    /* After an edit, rows with no edge may still claim room. */
    if (edges->used == 2 * pop_edges_count(edges))
        empty_listed_rows(sim, edges);
    else if (!pop_edges_restart(sim, edges, 0))
        return;
    table->view->rows = table->view->live = 0;
    uint64_t most = (uint64_t)(end - first) << edges->directed;
    if (!pop_edges_index(sim, edges) || !pop_table_reserve(sim, table, most) ||
        (2 * most > edges->room && !pop_edges_reserve(sim, edges, 2 * most)))
        return;
    for (uint32_t lane = 2; lane < table->lane_count; lane++)
        pop_table_fill(table, lane, 0, (uint32_t)most, table->initial_bits[lane]);
    table->view->rows = table->view->live = list_contacts(sim, edges, first, end);
    pop_table_stamp_all(sim, table, table->lane_count);
    fill_listed_rows(sim, edges);
    edges->version++;
    edges->cuts++;
}
