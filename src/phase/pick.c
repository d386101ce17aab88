/* Uniform choices among the living. */
#include "store/lanes.h"

uint32_t pop_pick(pop_sim *sim, pop_population population, pop_stream *stream) {
    return pop_pick_other(sim, population, NULL, 0, stream);
}

uint32_t pop_pick_other(pop_sim *sim, pop_population population, const uint32_t *except,
                        uint32_t except_count, pop_stream *stream) {
    const pop_table *table = pop_sim_table(sim, population.part);
    uint32_t living = pop_size(sim, population);
    while (living > except_count) {
        uint32_t slot = pop_table_living(table, pop_below(pop_next(stream), living));
        bool excepted = false;
        for (uint32_t i = 0; i < except_count; i++)
            excepted |= except[i] == slot;
        if (!excepted)
            return slot;
    }
    return POP_NONE;
}

/* The places of an unshuffled deck that have been disturbed. Both fields are one more than the
 * index they stand for, so that zero means empty. */
typedef struct {
    uint32_t place, card;
} swap;

static swap *find_swap(swap *swaps, size_t mask, uint32_t place) {
    size_t at = (size_t)(place * 0x9E3779B97F4A7C15u >> 32) & mask;
    while (swaps[at].place && swaps[at].place != place + 1)
        at = (at + 1) & mask;
    return &swaps[at];
}

void pop_set_some(pop_sim *sim, pop_lane lane, double value, uint32_t count, pop_stream *stream) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t living = table->view->live;
    int64_t bits;
    if (!pop_lane_expect_individuals(sim, lane))
        return;
    if (count >= living || !pop_lane_encode(lane, value, &bits)) {
        pop_fill(sim, lane, value);
        return;
    }
    size_t capacity = 4;
    while (capacity < 2 * (size_t)count)
        capacity *= 2;
    pop_buffer swaps = {0};
    if (!pop_lane_expect_writable(sim, lane) ||
        !pop_sim_reserve(sim, &swaps, capacity * sizeof(swap)))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i + pop_below(pop_next(stream), living - i);
        swap top = *find_swap(swaps.data, capacity - 1, i);
        swap *drawn = find_swap(swaps.data, capacity - 1, place);
        pop__write(sim, lane, pop_table_living(table, drawn->place ? drawn->card - 1 : place),
                   bits);
        *drawn = (swap){place + 1, top.place ? top.card : i + 1};
    }
    pop_buffer_free(&sim->heap, &swaps);
}
