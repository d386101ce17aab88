#include "phase/crowd_device.h"

#include "phase/crowd.h"
#include "store/memo.h"

#define PROGRAM "phase/crowd.cl"

pop_row_test pop_device_row_test(pop_sim *sim, pop_lane lane, bool everyone, int64_t value) {
    uint64_t values = pop_device_lane(sim, lane, POP_READS);
    return (pop_row_test){
        everyone ? 0 : values,           (uint64_t)value,          pop_device_alive(sim, lane.part),
        pop_device_keys(sim, lane.part), pop_type_size(lane.type), sim->head.views[lane.part].rows};
}

uint64_t pop_device_words(pop_sim *sim, uint32_t nth, size_t count) {
    static const pop_memo_kind kind = {10 * sizeof(pop_region), 0};
    pop_region *regions = pop_sim_memo(sim, &kind, 0);
    return regions ? pop_device_reserve(sim, &regions[nth], (count + 4) * sizeof(uint32_t)) : 0;
}

static uint64_t filled(pop_sim *sim, uint64_t address, size_t count, uint32_t value) {
    pop_device_fill(sim, address, value, sizeof value, count);
    return address;
}

static void report_place(pop_sim *sim, uint64_t lane, POP_UNUSED uint32_t fault, uint32_t row) {
    pop_crowd_refuse_place(sim, pop_lane_of_key(sim, lane), row);
}

static pop_crowd_test crowd_test(pop_sim *sim, pop_crowd crowd) {
    pop_crowd_test test = {.agents =
                               pop_device_row_test(sim, crowd.lane, crowd.everyone, crowd.value),
                           .places.rows = pop_place_count(sim, crowd.place)};
    if (!crowd.everywhere)
        test.places = pop_device_row_test(sim, crowd.ground, false, crowd.ground_value);
    test.place = pop_device_lane(sim, crowd.place, POP_READS);
    test.ticket = pop_device_ticket(sim, report_place, pop_lane_key(crowd.place));
    return test;
}

static pop_meeting meeting_of(pop_sim *sim, const pop_crowd *crowds) {
    pop_meeting both = {.crowd = crowd_test(sim, crowds[0])};
    both.askers = crowd_test(sim, crowds[1]);
    return both;
}

static void tally(pop_sim *sim, pop_crowd_test crowd, uint64_t counts) {
    POP_LAUNCH_WITH(sim, PROGRAM, "count_per_place", crowd.agents.rows, crowd,
                    filled(sim, counts, crowd.places.rows, 0));
}

void pop_device_count_per_place(pop_sim *sim, pop_crowd crowd, pop_lane counts) {
    pop_crowd_test test = crowd_test(sim, crowd);
    tally(sim, test, pop_device_lane(sim, counts, POP_WRITES));
}

void pop_device_count_mates(pop_sim *sim, const pop_crowd *crowds, pop_lane counts) {
    pop_meeting both = meeting_of(sim, crowds);
    uint64_t totals = pop_device_words(sim, 0, both.crowd.places.rows);
    tally(sim, both.crowd, totals);
    POP_LAUNCH_WITH(sim, PROGRAM, "count_mates", both.askers.agents.rows, both,
                    crowds[0].place.part == counts.part, totals,
                    pop_device_lane(sim, counts, POP_WRITES));
}

void pop_device_winners(pop_sim *sim, pop_crowd crowd, pop_lane result, pop_words key) {
    pop_crowd_test test = crowd_test(sim, crowd);
    uint32_t places = test.places.rows, rows = test.agents.rows;
    uint64_t values = pop_device_lane(sim, result, POP_WRITES);
    uint64_t highest = filled(sim, pop_device_words(sim, 0, places), places, 0);
    uint64_t winners = filled(
        sim, result.type == POP_U8 ? pop_device_words(sim, 1, places) : values, places, POP_NONE);
    POP_LAUNCH_WITH(sim, PROGRAM, "raise_priorities", rows, test, pop_words_joined(key), highest);
    POP_LAUNCH_WITH(sim, PROGRAM, "pick_winners", rows, test, pop_words_joined(key), highest,
                    winners);
    if (result.type == POP_U8)
        POP_LAUNCH_WITH(sim, PROGRAM, "mark_winners", rows, test, winners, values);
}

/* Every row of a crowd's table by place, with those outside it last. */
typedef struct {
    uint64_t places, slots, runs;
} sorted_rows;

/* Within a place they go by slot, or by priority if there is a `key`. */
static sorted_rows sort_crowd(pop_sim *sim, pop_crowd_test crowd, uint32_t role,
                              const pop_words *key) {
    uint32_t rows = crowd.agents.rows;
    size_t run_words = 2 * (size_t)crowd.places.rows;
    uint64_t arrays[5];
    for (uint32_t i = 0; i < 5; i++)
        arrays[i] = pop_device_words(sim, 5 * role + i, i < 4 ? rows : run_words);
    pop_keyed list = {arrays[0], arrays[1], arrays[2], arrays[3]};
    if (key) {
        POP_LAUNCH_WITH(sim, PROGRAM, "list_priorities", rows, crowd, pop_words_joined(*key),
                        list.keys, list.values);
        pop_device_sort(sim, &list, rows, UINT32_MAX);
    }
    POP_LAUNCH_WITH(sim, PROGRAM, "list_places", rows, crowd, key != NULL, list.keys, list.values);
    pop_device_sort(sim, &list, rows, crowd.places.rows);
    sorted_rows sorted = {list.keys, list.values, filled(sim, arrays[4], run_words, 0)};
    POP_LAUNCH_WITH(sim, PROGRAM, "find_runs", rows, crowd, sorted.places, sorted.runs);
    return sorted;
}

void pop_device_pick_mates(pop_sim *sim, const pop_crowd *crowds, pop_lane mates, pop_words key) {
    pop_meeting both = meeting_of(sim, crowds);
    sorted_rows sorted = sort_crowd(sim, both.crowd, 0, NULL);
    POP_LAUNCH_WITH(sim, PROGRAM, "pick_mates", both.askers.agents.rows, both,
                    crowds[0].place.part == mates.part, pop_words_joined(key), sorted.slots,
                    sorted.runs, pop_device_lane(sim, mates, POP_WRITES));
}

void pop_device_claim(pop_sim *sim, const pop_crowd *crowds, const pop_lane *results,
                      const pop_words *keys) {
    pop_crowd_test tests[2];
    sorted_rows sorted[2];
    for (uint32_t side = 0; side < 2; side++) {
        tests[side] = crowd_test(sim, crowds[side]);
        sorted[side] = sort_crowd(sim, tests[side], side, &keys[side]);
    }
    for (uint32_t side = 0; side < 2; side++)
        POP_LAUNCH_WITH(
            sim, PROGRAM, "pair_off", tests[side].agents.rows, tests[side], sorted[side].places,
            sorted[side].slots, sorted[side].runs, sorted[!side].slots, sorted[!side].runs,
            pop_device_lane(sim, results[side], POP_WRITES), results[side].type == POP_U8);
}
