/* Lanes as arrays over the living rows. */
#include "phase/bulk.h"
#include "phase/ranks.h"
#include "store/memo.h"

#include <inttypes.h>
#include <string.h>

enum { LIVING, POSITIONS, CONVERTED };

static void *scratch(pop_sim *sim, uint32_t use, size_t bytes) {
    static const pop_memo_kind kind = {sizeof(pop_buffer), 1};
    pop_buffer *buffer = pop_sim_memo(sim, &kind, use);
    return buffer && pop_sim_reserve(sim, buffer, bytes + 1) ? buffer->data : NULL;
}

uint32_t pop_row_count(const pop_sim *sim, uint32_t table) {
    const pop_table *rows = pop_sim_table(sim, table);
    return pop_failed(sim) ? 0 : pop_table_has_gaps(rows) ? rows->view->live : rows->view->rows;
}

/* `rows` needs POP_LIST_SLACK entries to spare. */
static uint32_t list_block(const pop_sim *sim, const pop_table *table, uint32_t block,
                           uint32_t first, uint32_t *rows) {
    uint64_t bits[POP_BLOCK_WORDS];
    pop_table_living_bits(sim, table, block, bits);
    return sim->loops->list(bits, first, rows);
}

const uint32_t *pop_table_list_living(pop_sim *sim, const pop_table *table) {
    pop_table_recall_rows(table);
    uint32_t *slots = scratch(sim, LIVING, ((size_t)table->capacity + POP_LIST_SLACK) * 4);
    for (uint32_t block = 0, listed = 0; slots && block < pop_table_blocks(table); block++)
        listed += list_block(sim, table, block, block * POP_BLOCK_ROWS, slots + listed);
    return slots;
}

void pop_slots_to_positions(pop_sim *sim, uint32_t table, int64_t *values, size_t count) {
    const pop_table *rows = pop_sim_table(sim, table);
    if (pop_failed(sim) || !pop_table_has_gaps(rows))
        return;
    const uint32_t *slots = pop_table_list_living(sim, rows), end = rows->view->rows;
    uint32_t *positions = scratch(sim, POSITIONS, ((size_t)rows->capacity + 1) * 4);
    if (!slots || !positions)
        return;
    memset(positions, 0xFF, ((size_t)end + 1) * 4);
    for (uint32_t i = 0, live = rows->view->live; i < live; i++)
        positions[slots[i]] = i;
    for (size_t i = 0; i < count; i++)
        values[i] = positions[(uint64_t)values[i] < end ? values[i] : end];
}

typedef struct {
    int64_t low, high, also;
} range;

static const int64_t *find_outside(const pop_sim *sim, const int64_t *values, size_t count,
                                   range fit) {
    if (pop_sim_bulk_loops(sim)->within(values, count, fit.low, fit.high, fit.also))
        return NULL;
    while ((*values >= fit.low && *values <= fit.high) || *values == fit.also)
        values++;
    return values;
}

static range positions_of(const pop_sim *sim, uint32_t table) {
    return (range){0, (int64_t)pop_row_count(sim, table) - 1, POP_NONE};
}

bool pop_positions_to_slots(pop_sim *sim, uint32_t table, int64_t *values, size_t count) {
    const pop_table *rows = pop_sim_table(sim, table);
    const int64_t *astray = find_outside(sim, values, count, positions_of(sim, table));
    if (astray)
        return pop_sim_fail(sim, POP_EMODEL, "%s has no row %" PRId64 ": it has %u", rows->part->id,
                            *astray, pop_row_count(sim, table));
    const uint32_t *slots = pop_table_has_gaps(rows) ? pop_table_list_living(sim, rows) : NULL;
    for (size_t i = 0; slots && i < count; i++)
        values[i] = values[i] == POP_NONE ? POP_NONE : slots[values[i]];
    return !pop_failed(sim);
}

void pop_living_ids(pop_sim *sim, pop_population population, int64_t *ids) {
    const pop_table *table = pop_sim_table(sim, population.part);
    const uint32_t *slots = pop_table_list_living(sim, table);
    for (uint32_t i = 0; slots && i < pop_row_count(sim, population.part); i++)
        ids[i] = (int64_t)pop_table_id(table, slots[i]);
}

/* The table whose rows a lane holds, or POP_NONE. */
static uint32_t target_of(const pop_sim *sim, pop_lane lane) {
    const pop_part *part = pop_sim_part(sim, lane.part);
    bool is_end = part->kind == POP_GRAPH_PART && part->lanes[lane.index].kind == POP_END;
    return is_end ? part->owner : part->lanes[lane.index].place - 1;
}

static bool expect_form(pop_sim *sim, pop_lane lane, pop_type as) {
    pop_lane_bring_home(sim, lane);
    bool suits =
        as == POP_I64 ? lane.type != POP_F32 : as == lane.type && (as == POP_F32 || as == POP_U8);
    return suits ? !pop_failed(sim)
                 : pop_sim_fail(sim, POP_EMODEL, "%s_%s does not go with an array of that type",
                                POP_LANE_NAME(sim, lane));
}

/* A block in the type of the caller's array, and which of its rows live. */
typedef struct {
    _Alignas(64) union {
        int64_t wholes[POP_BLOCK_ROWS];
        uint32_t reals[POP_BLOCK_ROWS];
        uint8_t flags[POP_BLOCK_ROWS];
    };
    uint32_t living[POP_BLOCK_ROWS + POP_LIST_SLACK];
} staging;

static void load_block(const pop_sim *sim, pop_lane lane, pop_type as, uint32_t block, void *to) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const uint8_t *from = pop_table_at(table, lane.index, (size_t)block * POP_BLOCK_ROWS);
    uint32_t count = pop_table_block_rows(table, block);
    if (as == POP_I64)
        pop_sim_rank_loops(sim)->widen(pop_lane_numbers(sim, lane), block * POP_BLOCK_ROWS, count,
                                       to);
    else if (as == POP_F32)
        memcpy(to, from, count * sizeof(float));
    else
        for (uint32_t i = 0; i < count; i++)
            ((uint8_t *)to)[i] = from[i] != 0;
}

static void store_block(const pop_sim *sim, pop_lane lane, pop_type as, uint32_t block,
                        const void *from) {
    uint32_t count = pop_table_block_rows(pop_sim_table(sim, lane.part), block);
    _Alignas(64) int64_t narrowed[POP_BLOCK_ROWS];
    if (as == POP_I64)
        pop_sim_rank_loops(sim)->narrow(from, count, 0, pop_type_size(lane.type), narrowed);
    pop_lane_replace_block(sim, lane, block, as == POP_I64 ? narrowed : from);
}

#define COPY_LIVING(to, to_row, from, from_row)                                \
    if (size == 1)                                                             \
        for (uint32_t i = 0; i < count; i++)                                   \
            ((uint8_t *)(to))[to_row] = ((const uint8_t *)(from))[from_row];   \
    else if (size == 4)                                                        \
        for (uint32_t i = 0; i < count; i++)                                   \
            ((uint32_t *)(to))[to_row] = ((const uint32_t *)(from))[from_row]; \
    else                                                                       \
        for (uint32_t i = 0; i < count; i++)                                   \
        ((int64_t *)(to))[to_row] = ((const int64_t *)(from))[from_row]

void pop_lane_to_array(pop_sim *sim, pop_lane lane, pop_type as, void *values) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    if (!expect_form(sim, lane, as))
        return;
    size_t size = pop_type_size(as);
    char *at = values;
    staging stage;
    for (uint32_t block = 0; block < pop_table_blocks(table); block++) {
        uint32_t rows = pop_table_block_rows(table, block);
        uint32_t count =
            pop_table_has_gaps(table) ? list_block(sim, table, block, 0, stage.living) : rows;
        load_block(sim, lane, as, block, count == rows ? (void *)at : stage.wholes);
        if (count != rows) {
            COPY_LIVING(at, i, stage.wholes, stage.living[i]);
        }
        at += count * size;
    }
    if (target_of(sim, lane) != POP_NONE)
        pop_slots_to_positions(sim, target_of(sim, lane), values, pop_row_count(sim, lane.part));
}

static range range_of(const pop_sim *sim, pop_lane lane) {
    if (target_of(sim, lane) != POP_NONE)
        return positions_of(sim, target_of(sim, lane));
    bool has_sign = lane.type >= POP_I8;
    int64_t high = (int64_t)(UINT64_MAX >> (64 - 8 * pop_type_size(lane.type) + has_sign));
    return (range){has_sign ? -high - 1 : 0, lane.state_count ? lane.state_count - 1 : high, 0};
}

/* The values as the lane holds them, but for their width. NULL on failure. */
static const void *admit(pop_sim *sim, pop_lane lane, pop_type as, const void *values) {
    uint32_t count = pop_row_count(sim, lane.part), target = target_of(sim, lane);
    const int64_t *outside =
        as == POP_I64 ? find_outside(sim, values, count, range_of(sim, lane)) : NULL;
    double unfit = outside ? (double)*outside : 0;
    if (outside || (as != POP_I64 && pop_lane_find_unfit(lane, values, count, &unfit))) {
        pop_lane_refuse_value(sim, lane, unfit);
        return NULL;
    }
    if (target == POP_NONE || !pop_table_has_gaps(pop_sim_table(sim, target)))
        return values;
    int64_t *slots = scratch(sim, CONVERTED, count * sizeof *slots);
    return slots && pop_positions_to_slots(sim, target,
                                           memcpy(slots, values, count * sizeof *slots), count)
               ? slots
               : NULL;
}

void pop_lane_from_array(pop_sim *sim, pop_lane lane, pop_type as, const void *values) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    if (!expect_form(sim, lane, as) || !pop_lane_expect_writable(sim, lane) ||
        !pop_row_count(sim, lane.part))
        return;
    const char *at = admit(sim, lane, as, values);
    size_t size = pop_type_size(as);
    staging stage;
    for (uint32_t block = 0; at && block < pop_table_blocks(table); block++) {
        uint32_t rows = pop_table_block_rows(table, block);
        uint32_t count =
            pop_table_has_gaps(table) ? list_block(sim, table, block, 0, stage.living) : rows;
        if (count != rows) {
            load_block(sim, lane, as, block, stage.wholes);
            COPY_LIVING(stage.wholes, stage.living[i], at, i);
        }
        store_block(sim, lane, as, block, count == rows ? (const void *)at : stage.wholes);
        at += count * size;
    }
    pop_sim_keep_given(sim);
}
