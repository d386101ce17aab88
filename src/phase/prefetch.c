/* Reaching an agent's edges takes a chain of cache misses, each of which needs the one before. So
 * every hint also takes three earlier hints one link further along. */
#include "phase/prefetch.h"

enum { GAP = POP_PREFETCH_LEAD / 4, MOST_EDGES = 16 };

POP_INLINE void fetch_lanes(const pop_table *table, uint32_t slot) {
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        __builtin_prefetch(pop_table_at(table, lane, slot));
    if (table->view->alive)
        __builtin_prefetch((const uint8_t *)table->view->alive + slot);
}

void pop_population_fetch(const pop_sim *sim, const pop_table *table, uint32_t slot) {
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1) {
        const pop_edges *edges = &sim->graphs[__builtin_ctzll(graphs)];
        if (edges->indexed)
            pop_edges_fetch_row(edges, pop_edges_spans(edges, POP__SOURCE)[slot]);
    }
    fetch_lanes(table, slot);
}

void pop_population_fetch_picks(const pop_sim *sim, const pop_table *table,
                                const pop_stream *stream) {
    enum { LATER = 2 };
    if (stream->next + LATER >= POP__STREAM_ROOM)
        return;
    const uint64_t *coming = stream->values + stream->next;
    const uint32_t *order = pop_table_order(table), living = table->view->live;
    if (order)
        __builtin_prefetch(&order[pop__scale(coming[LATER], living)]);
    const uint32_t slot = pop_table_living(table, pop__scale(coming[0], living));
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        __builtin_prefetch(
            &pop_edges_spans(&sim->graphs[__builtin_ctzll(graphs)], POP__SOURCE)[slot]);
    fetch_lanes(table, slot);
}

POP_INLINE void fetch_entry(const pop_edges *edges, uint32_t at) {
    pop_edges_fetch_row(edges, (pop__span){.start = at});
}

POP_INLINE void fetch_edges(const pop_edges *edges, uint32_t side, const uint32_t *slots) {
    const pop__span *spans = pop_edges_spans(edges, side), *others = pop_edges_spans(edges, !side);
    const uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    const uint32_t *places = pop_table_extra(edges->table, POP_PLACES);
    __builtin_prefetch(&spans[slots[0]]);
    pop_edges_fetch_row(edges, spans[slots[1]]);
    pop__span span = spans[slots[2]];
    for (uint32_t i = 0; i < span.count && i < MOST_EDGES; i++) {
        __builtin_prefetch(&others[neighbors[span.start + i]]);
        __builtin_prefetch(&places[halves[span.start + i]]);
    }
    span = spans[slots[3]];
    for (uint32_t i = 0; i < span.count && i < MOST_EDGES; i++) {
        /* A removal fills the edge's place in the other row from that row's end. */
        const pop__span other = others[neighbors[span.start + i]];
        fetch_entry(edges, other.start + other.count - 1);
        if (other.count > MOST_EDGES)
            fetch_entry(edges, places[halves[span.start + i] ^ 1]);
    }
}

void pop__prefetch(pop_sim *sim, pop_population population, uint32_t slot) {
    pop_table *table = pop_sim_table(sim, population.part);
    if (pop_failed(sim))
        return;
    table->hinted[++table->hints % POP_PREFETCH_LEAD] = slot;
    uint32_t slots[4];
    for (uint32_t stage = 0; stage < 4; stage++) {
        slots[stage] = table->hinted[(table->hints - stage * GAP) % POP_PREFETCH_LEAD];
        slots[stage] = slots[stage] < table->view->rows ? slots[stage] : 0;
    }
    fetch_lanes(table, slots[0]);
    if (table->view->alive) {
        const uint32_t *ranks = pop_table_extra(table, POP_RANKS);
        __builtin_prefetch(&ranks[slots[0]]);
        __builtin_prefetch((const uint32_t *)pop_table_extra(table, POP_ORDER) + ranks[slots[1]]);
    }
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1) {
        const pop_edges *edges = &sim->graphs[__builtin_ctzll(graphs)];
        for (uint32_t side = 0; edges->indexed && side <= edges->directed; side++)
            fetch_edges(edges, side, slots);
    }
}
