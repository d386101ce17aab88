#include "base/parallel.h"
#include "store/lanes.h"

#include <inttypes.h>
#include <string.h>

enum { COLUMN_COUNT = POP_EXTRA_COUNT + 2 * POP_MAX_LANES };

static pop_column *column_at(const pop_table *table, uint32_t index) {
    const pop_column *column = index < POP_EXTRA_COUNT ? &table->extras[index]
                               : (index -= POP_EXTRA_COUNT) < POP_MAX_LANES
                                   ? &table->lanes[index]
                                   : &table->before[index - POP_MAX_LANES];
    return (pop_column *)column;
}

static void publish_addresses(pop_table *table) {
    pop__view *view = table->view;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        view->lanes[lane] = table->lanes[lane].buffer.data;
    view->alive = pop_table_extra(table, POP_ALIVE);
    view->readable = view->alive ? 0 : ~view->away;
    view->ready = 0;
    view->keys = pop_table_extra(table, POP_KEYS);
    view->ids = pop_table_extra(table, POP_IDS);
    view->stamps = table->stamps.data;
}

void pop_table_init(pop_sim *sim, uint32_t part) {
    pop_table *table = pop_sim_table(sim, part);
    table->part = pop_sim_part(sim, part);
    table->view = &sim->head.views[part];
    table->lane_count = table->part->lane_count + table->part->working_lane_count;
    table->view->stamps_per_block = table->lane_count + 1;
    for (uint32_t lane = 0; lane < table->lane_count; lane++) {
        const pop_lane_def *def = &table->part->lanes[lane];
        table->lanes[lane].width = pop_type_size(def->type);
        table->before[lane].width = def->kind == POP_DUAL ? pop_type_size(def->type) : 0;
        table->initial_bits[lane] =
            def->type == POP_F32 ? pop_float_to_bits((float)def->initial) : (int64_t)def->initial;
        table->refers[lane] = (uint8_t)(pop_lane_target(sim->def, def) + 1);
        if (table->refers[lane])
            pop_sim_table(sim, table->refers[lane] - 1u)->referred_to = true;
        if (def->place)
            pop_sim_table(sim, def->place - 1)->is_place = true;
        table->lanes_of_width[__builtin_ctz(pop_type_size(def->type))] |= 1u << lane;
        table->dual_lanes |= (uint32_t)(def->kind == POP_DUAL) << lane;
        table->view_lanes |= (uint32_t)(def->kind == POP_VIEW) << lane;
        table->end_lanes |= (uint32_t)(def->kind == POP_END) << lane;
    }
    if (table->part->kind == POP_GRAPH_PART)
        pop_sim_table(sim, table->part->owner)->graphs |= (uint64_t)1 << part;
    pop_table_update_access(sim, table);
}

void pop_table_free(pop_sim *sim, pop_table *table) {
    for (uint32_t i = 0; i < COLUMN_COUNT; i++)
        pop_buffer_free(&sim->heap, &column_at(table, i)->buffer);
    pop_buffer_free(&sim->heap, &table->stamps);
}

bool pop_table_copy(pop_sim *sim, pop_table *to, const pop_table *from) {
    for (uint32_t i = 0; i < COLUMN_COUNT; i++) {
        column_at(to, i)->width = column_at(from, i)->width;
        if (!pop_sim_copy_buffer(sim, &column_at(to, i)->buffer, &column_at(from, i)->buffer))
            return false;
    }
    if (!pop_sim_reserve(sim, &to->stamps, from->stamps.bytes))
        return false;
    to->capacity = from->capacity;
    to->next_id = from->next_id;
    to->members = from->members;
    to->unordered = from->unordered;
    to->view->rows = from->view->rows;
    to->view->live = from->view->live;
    publish_addresses(to);
    pop_table_stamp_all(sim, to, to->lane_count);
    return true;
}

size_t pop_table_row_bytes(const pop_table *table) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < COLUMN_COUNT; i++)
        bytes += column_at(table, i)->width;
    return bytes;
}

bool pop_table_reserve(pop_sim *sim, pop_table *table, uint64_t rows) {
    if (table->capacity && rows <= table->capacity)
        return true;
    if (rows > POP_MAX_ROWS)
        return pop_sim_fail(sim, POP_ENOMEM, "%s would have %" PRIu64 " rows, and the limit is %d",
                            table->part->id, rows, POP_MAX_ROWS);
    uint64_t roomy = (uint64_t)table->capacity + table->capacity / 2 + 64;
    uint64_t capacity = rows > roomy ? rows : roomy < POP_MAX_ROWS ? roomy : POP_MAX_ROWS;
    bool fits = pop_sim_admit(sim, (capacity - table->capacity) * pop_table_row_bytes(table));
    bool spills = table->part->kind != POP_POPULATION_PART && table->part->kind != POP_GRID_PART;
    for (uint32_t i = 0; fits && i < COLUMN_COUNT; i++) {
        pop_column *column = column_at(table, i);
        size_t spare = spills && column->width ? POP_SPARE_BYTES : 0;
        fits = pop_sim_reserve(sim, &column->buffer, capacity * column->width + spare);
    }
    size_t stamps = (capacity / POP_BLOCK_ROWS + 1) * (table->lane_count + 1);
    fits = fits && pop_sim_reserve(sim, &table->stamps, stamps * sizeof(uint64_t));
    publish_addresses(table);
    if (fits)
        table->capacity = (uint32_t)capacity;
    return fits;
}

#define FILL(type)                       \
    for (uint32_t i = 0; i < count; i++) \
    ((type *)values)[i] = (type)bits

void pop_table_fill(const pop_table *table, uint32_t lane, uint32_t first, uint32_t count,
                    int64_t bits) {
    void *values = pop_table_at(table, lane, first);
    uint32_t width = table->lanes[lane].width;
    if (width == 1 || bits == 0)
        memset(values, (uint8_t)bits, (size_t)count * width);
    else if (width == 2)
        FILL(uint16_t);
    else if (width == 4)
        FILL(uint32_t);
    else
        FILL(int64_t);
}

bool pop_table_restart(pop_sim *sim, pop_table *table, uint64_t rows) {
    for (uint32_t extra = 0; extra < POP_EXTRA_COUNT; extra++) {
        pop_buffer_free(&sim->heap, &table->extras[extra].buffer);
        table->extras[extra].width = 0;
    }
    publish_addresses(table);
    table->view->rows = table->view->live = 0;
    table->members = 0;
    table->unordered = false;
    table->view->rows_away = false;
    /* New memory is already zero, and leaving it untouched keeps a refusal quick. */
    uint32_t used = rows < table->capacity ? (uint32_t)rows : table->capacity;
    if (rows > used)
        table->touched_lanes = 0;
    if (!pop_table_reserve(sim, table, rows))
        return false;
    table->view->rows = table->view->live = (uint32_t)rows;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        pop_table_fill(table, lane, 0, table->initial_bits[lane] ? (uint32_t)rows : used,
                       table->initial_bits[lane]);
    pop_table_stamp_all(sim, table, table->lane_count);
    return true;
}

void pop_table_touch(const pop_sim *sim, pop_table *table, uint32_t lanes) {
    for (uint32_t lane = 0; lane < table->part->lane_count; lane++) {
        const uint32_t bit = 1u << lane;
        const size_t bytes = (size_t)table->view->rows * table->lanes[lane].width;
        /* Without huge pages a lane faults most, and costs little if it stays unused. */
        const bool wanted = lanes & bit || (bytes < POP_MAPPED_FROM && !(table->view_lanes & bit));
        if (wanted && !(table->touched_lanes & bit)) {
            pop_parallel_touch(sim->options.threads, table->view->lanes[lane], bytes);
            table->touched_lanes |= bit;
        }
    }
}

bool pop_table_add_extra(pop_sim *sim, pop_table *table, pop_extra extra) {
    static const uint8_t widths[POP_EXTRA_COUNT] = {
        [POP_IDS] = 8,   [POP_KEYS] = 8,     [POP_ALIVE] = 1, [POP_ORDER] = 4,
        [POP_RANKS] = 4, [POP_CHILDREN] = 4, [POP_PLACES] = 8};
    pop_column *column = &table->extras[extra];
    if (!pop_sim_reserve(sim, &column->buffer, (size_t)table->capacity * widths[extra]))
        return false;
    column->width = widths[extra];
    publish_addresses(table);
    return true;
}

void pop__recall_rows(const pop_sim *sim, pop_population population) {
    pop_table_recall_rows(pop_sim_table(sim, population.part));
}

void pop_table_reorder(const pop_table *table) {
    uint32_t *order = pop_table_extra(table, POP_ORDER), *ranks = pop_table_extra(table, POP_RANKS);
    const uint8_t *alive = table->view->alive;
    for (uint32_t slot = 0, rank = 0, live = table->view->live; rank < live; slot++) {
        order[rank] = slot;
        rank += alive[slot];
    }
    for (uint32_t rank = 0, rows = table->view->rows; rank < rows; rank++)
        ranks[order[rank]] = rank;
    ((pop_table *)table)->unordered = false;
}

void pop_table_send_away(pop_sim *sim, pop_table *table, uint32_t lane, pop_keeper *keeper) {
    table->keepers[lane] = keeper;
    table->view->away |= 1u << lane;
    pop_table_update_access(sim, table);
}

void pop_table_recall(pop_sim *sim, const pop_table *table, uint32_t lanes) {
    pop_table_recall_rows(table);
    for (uint32_t rest = table->view->away & lanes; rest; rest &= rest - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(rest);
        table->view->away &= ~(1u << lane);
        if (table->keepers[lane]->bring_home)
            table->keepers[lane]->bring_home(
                sim, table->keepers[lane],
                pop_lane_handle(sim->def, (uint32_t)(table - sim->tables), lane));
    }
    pop_table_update_access(sim, table);
}

void pop_table_reach_row(pop_sim *sim, const pop_table *table, uint32_t lanes, uint32_t row,
                         bool for_writing) {
    for (uint32_t rest = table->view->away & lanes; rest; rest &= rest - 1) {
        pop_keeper *keeper = table->keepers[__builtin_ctz(rest)];
        if (keeper->admit && keeper->admit(keeper, row, for_writing))
            lanes &= ~(1u << __builtin_ctz(rest));
    }
    pop_table_bring_home(sim, table, lanes);
}

void pop_sim_bring_home(pop_sim *sim) {
    for (uint32_t part = 0; part < sim->part_count; part++)
        if (sim->head.views[part].away)
            pop_table_recall(sim, &sim->tables[part], ~0u);
}

void pop_table_stamp_all(const pop_sim *sim, const pop_table *table, uint32_t entry) {
    for (uint32_t block = 0; block < pop_table_blocks(table); block++)
        pop_table_stamps(table, block)[entry] = sim->head.clock;
}

uint32_t pop_table_changed_blocks(pop_sim *sim, const pop_table *table, uint32_t lanes,
                                  uint64_t since, uint32_t **blocks) {
    pop_table_recall_rows(table);
    pop_table_bring_home(sim, table, lanes);
    uint32_t total = pop_table_blocks(table), count = 0;
    if (!pop_sim_reserve(sim, &sim->block_list, ((size_t)total + 1) * sizeof(uint32_t)))
        total = 0;
    uint32_t *list = *blocks = sim->block_list.data;
    lanes &= (uint32_t)(((uint64_t)1 << table->lane_count) - 1);
    for (uint32_t block = 0; block < total; block++) {
        const uint64_t *stamps = pop_table_stamps(table, block);
        bool changed = stamps[table->lane_count] > since;
        for (uint32_t rest = lanes; rest; rest &= rest - 1)
            changed |= stamps[__builtin_ctz(rest)] > since;
        list[count] = block;
        count += changed;
    }
    return count;
}

void pop_table_update_access(const pop_sim *sim, const pop_table *table) {
    table->view->writable =
        pop_failed(sim) ? 0 : pop_table_allowed_lanes(sim, table) & ~table->view->away;
    table->view->readable = table->view->alive ? 0 : ~table->view->away;
    table->view->ready = 0;
}

bool pop_table_expect_editable(pop_sim *sim, const pop_table *table) {
    if (sim->observing || table->borrowed)
        pop_sim_fail(sim, POP_EMODEL,
                     sim->observing ? "%s cannot change here: observing must not change the run"
                                    : "%s cannot gain or lose rows while a lane is borrowed",
                     table->part->id);
    return !pop_failed(sim);
}

bool pop_table_prepare_edit(pop_sim *sim, const pop_table *table) {
    pop_table_bring_home(sim, table, ~0u);
    return pop_table_expect_editable(sim, table);
}

bool pop_table_refuse_row(pop_sim *sim, const pop_table *table, uint32_t row) {
    if (row == POP_NONE)
        return pop_sim_fail(sim, POP_EMODEL, "POP_NONE is not a row of %s", table->part->id);
    if (row < table->view->rows)
        return pop_sim_fail(sim, POP_EMODEL, "slot %u of %s is retired", row, table->part->id);
    return pop_sim_fail(sim, POP_EMODEL, "%s has no row %u: it has %u", table->part->id, row,
                        table->view->rows);
}
