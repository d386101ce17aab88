/* The states of cohorts as words that compare, and the merge that sorts by them. */
#include "phase/cohorts.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

static const pop_memo_kind packings = {sizeof(pop_buffer), 1}, orders = {sizeof(pop_buffer), 1};

uint32_t pop_cohort_state_lanes(const pop_table *table) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        lanes |= (uint32_t)!table->part->lanes[lane].scratch << lane;
    return lanes & ~table->view_lanes & ~table->end_lanes;
}

/* Adding 0 makes -0 and 0 one state. */
static inline uint32_t rank_of_real(float value) {
    uint32_t bits = pop_float_to_bits(value + 0.0f);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

#define APPEND(type)                        \
    for (size_t row = 0; row < rows; row++) \
    words[row] |= (uint64_t)(type)(((const type *)values)[row] ^ sign) << shift

static void append_lane(const pop_table *table, uint32_t lane, uint32_t shift,
                        uint64_t *restrict words) {
    const void *restrict values = table->view->lanes[lane];
    size_t rows = table->view->rows, width = table->lanes[lane].width;
    pop_type type = table->part->lanes[lane].type;
    uint64_t sign = (uint64_t)(type >= POP_I8) << (8 * width - 1);
    if (type == POP_F32)
        for (size_t row = 0; row < rows; row++)
            words[row] |= (uint64_t)rank_of_real(((const float *)values)[row]) << shift;
    else if (width == 1)
        APPEND(uint8_t);
    else if (width == 2)
        APPEND(uint16_t);
    else if (width == 4)
        APPEND(uint32_t);
    else
        APPEND(uint64_t);
}

bool pop_cohort_pack(pop_sim *sim, const pop_table *table, pop_cohort_states *states) {
    pop_buffer *memory = pop_sim_memo(sim, &packings, 0);
    uint32_t lanes = pop_cohort_state_lanes(table), free_bits = 0, words = 0;
    size_t rows = table->view->rows, most_words = (size_t)__builtin_popcount(lanes);
    if (!memory || !pop_sim_reserve(sim, memory, most_words * table->capacity * sizeof(uint64_t)))
        return false;
    uint64_t *word = NULL;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes), bits = 8 * table->lanes[lane].width;
        if (!word || bits > free_bits) {
            word = memset((uint64_t *)memory->data + rows * words++, 0, rows * sizeof *word);
            free_bits = 64;
        }
        append_lane(table, lane, free_bits -= bits, word);
    }
    *states = (pop_cohort_states){memory->data, words, (uint32_t)rows};
    return true;
}

static uint32_t end_of_run(pop_cohort_states states, const uint32_t *rows, uint32_t first,
                           uint32_t count) {
    uint32_t end = first + (first < count);
    while (end < count && !pop_cohort_precedes(states, rows[end], rows[end - 1]))
        end++;
    return end;
}

/* A merge sort of the runs that are there: a step leaves most rows in order. Returns whichever of
 * the two arrays has the result. */
static uint32_t *sort_rows(pop_cohort_states states, uint32_t *rows, uint32_t *spare,
                           uint32_t count) {
    for (uint32_t runs = 2; runs > 1;) {
        runs = 0;
        for (uint32_t done = 0; done < count; runs++) {
            uint32_t a = done, middle = end_of_run(states, rows, a, count), b = middle;
            uint32_t end = end_of_run(states, rows, middle, count);
            while (a < middle && b < end)
                spare[done++] =
                    pop_cohort_precedes(states, rows[b], rows[a]) ? rows[b++] : rows[a++];
            memcpy(spare + done, rows + (a < middle ? a : b), (end - done) * sizeof *rows);
            done = end;
        }
        uint32_t *sorted = spare;
        spare = rows;
        rows = sorted;
    }
    return rows;
}

#define GATHER(type)                     \
    for (uint32_t i = 0; i < count; i++) \
    ((type *)spare)[i] = ((const type *)values)[rows[i]]

static void reorder_lane(const pop_table *table, uint32_t lane, const uint32_t *rows,
                         uint32_t count, void *restrict spare) {
    void *values = table->view->lanes[lane];
    size_t width = table->lanes[lane].width;
    if (width == 1)
        GATHER(uint8_t);
    else if (width == 2)
        GATHER(uint16_t);
    else if (width == 4)
        GATHER(uint32_t);
    else
        GATHER(uint64_t);
    memcpy(values, spare, count * width);
}

void pop_cohorts_merge(pop_sim *sim, pop_cohorts cohorts) {
    POP_TIME_PHASE(sim, "cohorts_merge");
    pop_table *table = pop_cohort_table(sim, cohorts.part);
    pop_buffer *memory = pop_sim_memo(sim, &orders, 0);
    pop_cohort_states states;
    if (!table || !pop_table_may_edit(sim, table) ||
        !pop_sim_reserve(sim, memory, 2 * sizeof(uint64_t) * table->capacity) ||
        !pop_cohort_pack(sim, table, &states))
        return;
    uint64_t *spare = memory->data;
    uint32_t *rows = (uint32_t *)(spare + states.rows), occupied = 0, kept = 0;
    int64_t *counts = pop_cohort_counts(table);
    for (uint32_t row = 0; row < states.rows; row++) {
        rows[occupied] = row;
        occupied += counts[row] != 0;
    }
    rows = sort_rows(states, rows, rows + states.rows, occupied);
    for (uint32_t i = 0; i < occupied; i++) {
        if (!kept || pop_cohort_precedes(states, rows[kept - 1], rows[i]))
            rows[kept++] = rows[i];
        else
            counts[rows[kept - 1]] += counts[rows[i]];
    }
    uint32_t moved = pop_cohort_state_lanes(table) | table->end_lanes;
    for (uint32_t lane = 0; lane < table->lane_count; lane++) {
        if (moved >> lane & 1)
            reorder_lane(table, lane, rows, kept, spare);
        else
            pop_table_fill(table, lane, 0, kept, table->initial_bits[lane]);
    }
    pop_table_stamp_all(sim, table, table->lane_count);
    table->view->rows = table->view->live = kept;
}
