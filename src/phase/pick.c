/* Uniform choices among the living. */
#include "phase/pick.h"

#include "phase/prefetch.h"
#include "phase/tracking.h"
#include "store/phase_times.h"
#include "store/random.h"

uint32_t pop_pick(pop_sim *sim, pop_population population, pop_stream *stream) {
    return pop_pick_other(sim, population, NULL, 0, stream);
}

uint32_t pop_pick_other(pop_sim *sim, pop_population population, const uint32_t *except,
                        uint32_t except_count, pop_stream *stream) {
    const pop_table *table = pop_sim_table(sim, population.part);
    uint32_t living = pop_size(sim, population);
    while (living > except_count) {
        const uint32_t rank = pop_below(pop_next(stream), living);
        if (living > POP_FORESEEN_FROM_AGENTS)
            pop_population_fetch_picks(sim, table, stream);
        uint32_t slot = pop_table_living(table, rank);
        bool excepted = false;
        for (uint32_t i = 0; i < except_count; i++)
            excepted |= except[i] == slot;
        if (!excepted)
            return pop_population_picked(sim, table, slot);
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

bool pop_deal_cards(pop_sim *sim, uint32_t deck, uint32_t count, uint32_t *cards,
                    pop_stream *stream) {
    enum { FEW = 32 };
    size_t capacity = FEW;
    while (capacity < 2 * (size_t)count)
        capacity *= 2;
    swap few[FEW] = {{0}};
    pop_buffer many = {0};
    if (pop_failed(sim) ||
        (capacity > FEW && !pop_sim_reserve(sim, &many, capacity * sizeof(swap))))
        return false;
    swap *swaps = many.data ? many.data : few;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i + pop_below(pop_next(stream), deck - i);
        swap top = *find_swap(swaps, capacity - 1, i);
        swap *drawn = find_swap(swaps, capacity - 1, place);
        cards[i] = drawn->place ? drawn->card - 1 : place;
        *drawn = (swap){place + 1, top.place ? top.card : i + 1};
    }
    pop_buffer_free(&sim->heap, &many);
    return true;
}

/* A negative count arrives as a huge one, which would otherwise mean everyone. */
static bool expect_count(pop_sim *sim, const char *function, uint32_t count) {
    if (count > POP_MAX_ROWS)
        pop_sim_fail(sim, POP_EMODEL, "%s was given a count of %d; a count is from 0 to %u",
                     function, (int32_t)count, (unsigned)POP_MAX_ROWS);
    return count <= POP_MAX_ROWS;
}

uint32_t pop_pick_some(pop_sim *sim, pop_population population, uint32_t count, uint32_t *slots,
                       pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_some");
    const pop_table *table = pop_sim_table(sim, population.part);
    if (!expect_count(sim, __func__, count))
        return 0;
    count = count < table->view->live ? count : table->view->live;
    if (!pop_deal_cards(sim, table->view->live, count, slots, stream))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = pop_table_living(table, slots[i]);
    return count;
}

void pop_set_some(pop_sim *sim, pop_lane lane, double value, uint32_t count, pop_stream *stream) {
    int64_t bits;
    if (!expect_count(sim, __func__, count) || !pop_lane_expect_individuals(sim, lane) ||
        !pop_lane_expect_value(sim, lane, value, &bits))
        return;
    if (count >= sim->head.views[lane.part].live) {
        pop_fill(sim, lane, value);
        return;
    }
    pop_buffer rows = {0};
    if (!pop_lane_expect_writable(sim, lane) ||
        !pop_sim_reserve(sim, &rows, count * sizeof(uint32_t)))
        return;
    count = pop_pick_some(sim, (pop_population){lane.part}, count, rows.data, stream);
    for (uint32_t i = 0; i < count; i++)
        pop__write(sim, lane, ((const uint32_t *)rows.data)[i], bits);
    pop_buffer_free(&sim->heap, &rows);
    pop_sim_keep_given(sim);
}

static bool expect_matchable(pop_sim *sim, pop_lane lane, int64_t value) {
    return pop_lane_expect_individuals(sim, lane) && pop_lane_expect_matchable(sim, lane, value);
}

uint32_t pop_list_matches(pop_sim *sim, pop_lane lane, int64_t value, pop_buffer *list) {
    const pop_selection *chosen = expect_matchable(sim, lane, value)
                                      ? pop_select(sim, lane, POP_SELECT_EQUAL, value, 0)
                                      : NULL;
    if (!chosen ||
        !pop_sim_reserve(sim, list, ((size_t)chosen->total + POP_LIST_SLACK) * sizeof(uint32_t)))
        return 0;
    for (uint32_t nth = 0; nth < chosen->busy_count; nth++)
        pop_selection_list(chosen, nth,
                           (uint32_t *)list->data + pop_selection_block(chosen, nth).before);
    return chosen->total;
}

uint32_t pop_pick_some_where(pop_sim *sim, pop_lane lane, int64_t value, uint32_t count,
                             uint32_t *rows, pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_some_where");
    const pop_track *chosen =
        expect_matchable(sim, lane, value) ? pop_track_matches(sim, lane, value) : NULL;
    if (!chosen || !expect_count(sim, __func__, count))
        return 0;
    count = count < chosen->total ? count : chosen->total;
    if (!pop_deal_cards(sim, chosen->total, count, rows, stream))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        rows[i] = pop_track_row(chosen, rows[i]);
    return count;
}

/* A common value is found by trying rows, at a cost that no change to the lane adds to. */
enum { TRIES = 16, TRIES_AT_ONCE = 4 };

__attribute__((noinline)) static uint32_t try_rows(pop_sim *sim, pop_lane lane, int64_t value,
                                                   uint32_t tries, pop_stream *stream) {
    if (!expect_matchable(sim, lane, value))
        return POP_NONE;
    const pop__view *view = pop__view_of(sim, lane.part);
    /* Bringing the lane home would end the watch that makes a loop of picks quick. */
    if (view->rows && view->away)
        pop_table_reach_row(sim, pop_sim_table(sim, lane.part), 1u << lane.index, 0, false);
    uint32_t row;
    for (; view->rows && tries < TRIES; tries++) {
        row = pop_below(pop_next(stream), view->rows);
        if (pop__load(view->lanes[lane.index], lane.type, row) == value && pop__holds(view, row))
            return row;
    }
    return pop_pick_some_where(sim, lane, value, 1, &row, stream) ? row : POP_NONE;
}

/* Among states, a few tries are looked at together, so that a miss is not mispredicted. Draws are
 * spent only up to the first hit. */
uint32_t pop_pick_where(pop_sim *sim, pop_lane lane, int64_t value, pop_stream *stream) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const pop__view *view = pop__view_of(sim, lane.part);
    if (lane.type != POP_U8 || !pop_table_is_editable(sim, table) || view->alive || !view->rows ||
        table->part->kind == POP_COHORTS_PART)
        return try_rows(sim, lane, value, 0, stream);
    uint32_t tries = 0;
    while (tries + TRIES_AT_ONCE <= TRIES) {
        if (stream->next == POP__STREAM_ROOM)
            pop__stream_refill(stream);
        const uint8_t *states = view->lanes[lane.index];
        const uint32_t left = POP__STREAM_ROOM - stream->next;
        const uint32_t seen = left < TRIES_AT_ONCE ? left : TRIES_AT_ONCE;
        uint32_t rows[TRIES_AT_ONCE], hits = 1u << seen;
        for (uint32_t i = 0; i < TRIES_AT_ONCE; i++) {
            rows[i] = pop_stream_peek_below(stream, i, view->rows);
            hits |= (uint32_t)(states[rows[i]] == value) << i;
        }
        const uint32_t first = (uint32_t)__builtin_ctz(hits);
        if (POP__USUALLY(first < seen)) {
            stream->next += first + 1;
            return rows[first];
        }
        stream->next += seen;
        tries += seen;
    }
    return try_rows(sim, lane, value, tries, stream);
}
