#include "phase/history.h"

#include "base/sort.h"
#include "phase/places.h"
#include "phase/ranks.h"
#include "store/phase_times.h"

#include <string.h>

typedef pop_past_record record;

typedef struct pop_history {
    pop_buffer records; /**< those kept are from `first` up to `end` */
    size_t first, end;
    pop_lane lane;
    pop_buffer memory; /**< that it lies in */
    struct pop_history *next;
} history;

static record *record_at(const history *past, size_t index) {
    return (record *)past->records.data + index;
}

static history *find_history(const pop_sim *sim, pop_lane lane) {
    history *past = sim->histories;
    while (past && (past->lane.part != lane.part || past->lane.index != lane.index))
        past = past->next;
    return past;
}

static history *add_history(pop_sim *sim, pop_lane lane) {
    pop_buffer memory = {0};
    if (!pop_sim_reserve(sim, &memory, sizeof(history)))
        return NULL;
    history *past = memory.data;
    *past = (history){.lane = lane, .memory = memory, .next = sim->histories};
    return sim->histories = past;
}

static void drop_all_but(pop_sim *sim, history *past, size_t keep) {
    for (; past->end - past->first > keep; past->first++) {
        pop_buffer_free(&sim->heap, &record_at(past, past->first)->values);
        pop_buffer_free(&sim->heap, &record_at(past, past->first)->ids);
    }
}

/* Once `keep` are kept, the new record takes over the memory of the oldest. */
static record *add_record(pop_sim *sim, history *past, size_t keep) {
    size_t kept = past->end - past->first;
    if ((past->end + 1) * sizeof(record) > past->records.bytes) {
        if (!pop_sim_reserve(sim, &past->records, (2 * kept + 8) * sizeof(record)))
            return NULL;
        memmove(record_at(past, 0), record_at(past, past->first), kept * sizeof(record));
        past->first = 0;
        past->end = kept;
    }
    record *added = record_at(past, past->end++);
    *added = kept >= keep ? *record_at(past, past->first++) : (record){0};
    added->info.count = 0;
    return added;
}

static void fill_record(pop_sim *sim, pop_lane lane, record *into) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const pop__view *view = table->view;
    pop_rank_range range = pop_lane_range(sim, lane);
    const pop_table *places = pop_place_population(sim, lane);
    if (places) {
        range.least = -1;
        range.greatest = places->view->ids ? (int64_t)places->next_id : (int64_t)places->view->rows;
    }
    uint64_t span = (uint64_t)range.greatest - (uint64_t)range.least;
    into->least = range.least;
    into->size = span <= UINT8_MAX ? 1 : span <= UINT16_MAX ? 2 : span <= UINT32_MAX ? 4 : 8;
    into->info.tick = pop_sim_result_tick(sim);
    if (!view->live || pop_failed(sim) ||
        !pop_sim_reserve(sim, &into->values, (size_t)view->live * into->size) ||
        (view->ids && !pop_sim_reserve(sim, &into->ids, view->live * sizeof(uint64_t))))
        return;
    const pop_rank_loops *loops = POP_CHOOSE_VARIANT(pop_rank_loops, sim->isa);
    _Alignas(64) int64_t ranks[POP_BLOCK_ROWS];
    for (uint32_t block = 0; block < pop_table_blocks(table); block++) {
        uint32_t count = pop_lane_block_ranks(sim, lane, block, ranks);
        for (uint32_t i = 0; places && i < count; i++)
            ranks[i] = pop_place_id(places, (uint32_t)ranks[i]);
        loops->narrow(ranks, count, range.least, into->size,
                      (char *)into->values.data + (size_t)into->info.count * into->size);
        into->info.count += count;
    }
    uint64_t *id = into->ids.data;
    for (uint32_t row = 0; view->ids && row < view->rows; row++)
        if (pop__holds(view, row))
            *id++ = pop_table_id(table, row);
}

void pop_record(pop_sim *sim, pop_lane lane, uint32_t keep) {
    POP_TIME_PHASE(sim, "record");
    if (sim->observing)
        pop_sim_fail(sim, POP_EMODEL, "pop_record belongs in a step: observing must keep nothing");
    history *past = find_history(sim, lane);
    if (pop_failed(sim) || (!past && !(past = add_history(sim, lane))))
        return;
    drop_all_but(sim, past, keep);
    record *added = keep ? add_record(sim, past, keep) : NULL;
    if (added)
        fill_record(sim, lane, added);
}

uint32_t pop_history_length(const pop_sim *sim, pop_lane lane) {
    const history *past = find_history(sim, lane);
    return past ? (uint32_t)(past->end - past->first) : 0;
}

/* The order is worked out at the end of `values`, where each entry is read before a value covers
 * it. So reading needs no memory, and cannot fail. */
static const char *order_by_id(const record *kept, pop_past_value *values) {
    const uint64_t *ids = kept->ids.data;
    uint32_t *order = (uint32_t *)(values + kept->info.count) - kept->info.count;
    uint64_t all_bits = 0;
    for (uint32_t i = 0; i < kept->info.count; i++) {
        order[i] = i;
        all_bits |= ids[i];
    }
    pop_sort_indices(order, kept->info.count, ids, all_bits);
    return (const char *)order;
}

pop_record_info pop_history_read(const pop_sim *sim, pop_lane lane, uint32_t nth,
                                 pop_past_value *values) {
    if (nth >= pop_history_length(sim, lane))
        return (pop_record_info){0};
    const record *kept = pop_history_at(sim, lane, nth);
    const uint64_t *ids = kept->ids.data;
    const char *order = values && ids ? order_by_id(kept, values) : NULL;
    pop__numbers offsets = {.values = kept->values.data, .size = kept->size};
    for (uint32_t i = 0; values && i < kept->info.count; i++) {
        uint32_t from = i;
        if (order)
            memcpy(&from, order + i * sizeof from, sizeof from);
        int64_t rank = (int64_t)((uint64_t)kept->least + (uint64_t)pop__rank(offsets, from));
        values[i] = lane.type == POP_F32 ? (pop_past_value){.real = pop_rank_real(rank)}
                                         : (pop_past_value){.whole = rank};
        values[i].id = ids ? ids[from] : i;
    }
    return kept->info;
}

const record *pop_history_at(const pop_sim *sim, pop_lane lane, uint32_t nth) {
    const history *past = find_history(sim, lane);
    return record_at(past, past->first + nth);
}

record *pop_history_append(pop_sim *sim, pop_lane lane) {
    history *past = find_history(sim, lane);
    return past || (past = add_history(sim, lane)) ? add_record(sim, past, SIZE_MAX) : NULL;
}

void pop_histories_copy(pop_sim *to, const pop_sim *from) {
    for (const history *past = from->histories; past; past = past->next) {
        history *copy = add_history(to, past->lane);
        for (size_t i = past->first; i < past->end && !pop_failed(to); i++) {
            const record *kept = record_at(past, i);
            record *added = add_record(to, copy, SIZE_MAX);
            if (!added)
                return;
            *added = (record){.info = kept->info, .least = kept->least, .size = kept->size};
            pop_sim_copy_buffer(to, &added->values, &kept->values);
            pop_sim_copy_buffer(to, &added->ids, &kept->ids);
        }
    }
}

void pop_histories_free(pop_sim *sim) {
    while (sim->histories) {
        history past = *sim->histories;
        sim->histories = past.next;
        drop_all_but(sim, &past, 0);
        pop_buffer_free(&sim->heap, &past.records);
        pop_buffer_free(&sim->heap, &past.memory);
    }
}
