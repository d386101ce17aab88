/* The state hash. It reads only what the model can tell apart, so neither spare capacity, nor a
 * retired row's leftovers, nor whether a graph has its index yet shows in it. */
#include "base/error.h"
#include "space/graph.h"

#include <string.h>

#include <xxhash.h>

typedef struct {
    XXH3_state_t *state;
    size_t used;
    uint8_t pending[8192];
} hasher;

static void flush(hasher *sum) {
    XXH3_64bits_update(sum->state, sum->pending, sum->used);
    sum->used = 0;
}

static inline void add_bytes(hasher *sum, const void *bytes, size_t size) {
    if (sum->used + size > sizeof sum->pending)
        flush(sum);
    if (size > sizeof sum->pending) {
        XXH3_64bits_update(sum->state, bytes, size);
    } else if (size) {
        memcpy(sum->pending + sum->used, bytes, size);
        sum->used += size;
    }
}

static void add_number(hasher *sum, uint64_t number) {
    add_bytes(sum, &number, sizeof number);
}

POP_INLINE void add_gathered(hasher *sum, const char *values, size_t width, const uint32_t *slots,
                             size_t count) {
    while (count) {
        flush(sum);
        size_t now = count < sizeof sum->pending / width ? count : sizeof sum->pending / width;
        for (size_t i = 0; i < now; i++)
            memcpy(sum->pending + i * width, values + slots[i] * width, width);
        sum->used = now * width;
        slots += now;
        count -= now;
    }
}

/* Copying a fixed amount, and keeping part of it, spares a short row a call and its branches. */
static inline void add_row(hasher *sum, const pop_buffer *neighbors, pop__span span) {
    enum { SHORT_ROW = 16 * sizeof(uint32_t) };
    const size_t start = span.start * sizeof(uint32_t), size = span.count * sizeof(uint32_t);
    add_bytes(sum, &span.count, sizeof span.count);
    if (size <= SHORT_ROW && start + SHORT_ROW <= neighbors->bytes &&
        sum->used + SHORT_ROW <= sizeof sum->pending) {
        memcpy(sum->pending + sum->used, (const char *)neighbors->data + start, SHORT_ROW);
        sum->used += size;
    } else if (size) {
        add_bytes(sum, (const char *)neighbors->data + start, size);
    }
}

/* `slots` is NULL if they count up from 0. */
static void add_column(hasher *sum, const pop_column *column, const uint32_t *slots,
                       uint32_t count) {
    const char *values = column->buffer.data;
    if (!slots)
        add_bytes(sum, values, (size_t)count * column->width);
    else if (column->width == 1)
        add_gathered(sum, values, 1, slots, count);
    else if (column->width == 2)
        add_gathered(sum, values, 2, slots, count);
    else if (column->width == 4)
        add_gathered(sum, values, 4, slots, count);
    else
        add_gathered(sum, values, 8, slots, count);
}

static void add_rows(hasher *sum, const pop_edges *edges, const uint32_t *slots) {
    add_number(sum, edges->directed);
    for (uint32_t side = 0; side <= edges->directed; side++)
        for (uint32_t i = 0; i < edges->nodes->view->live; i++)
            add_row(sum, &edges->neighbors, pop_edges_spans(edges, side)[slots ? slots[i] : i]);
}

static void add_table(pop_sim *sim, hasher *sum, uint32_t part) {
    const pop_table *table = pop_sim_table(sim, part);
    uint32_t live = table->view->live;
    pop_buffer by_id = {0};
    add_number(sum, live);
    if (table->view->alive) {
        if (!pop_sim_reserve(sim, &by_id, ((size_t)live + 1) * sizeof(uint32_t)))
            return;
        pop_sim_slots_by_id(sim, (pop_population){part}, by_id.data);
        add_number(sum, table->next_id);
        add_bytes(sum, pop_table_order(table), table->view->rows * sizeof(uint32_t));
        add_bytes(sum, by_id.data, live * sizeof(uint32_t));
        add_column(sum, &table->extras[POP_IDS], by_id.data, live);
        add_column(sum, &table->extras[POP_KEYS], by_id.data, live);
        if (table->extras[POP_CHILDREN].width)
            add_column(sum, &table->extras[POP_CHILDREN], by_id.data, live);
    }
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        if (!(table->view_lanes >> lane & 1))
            add_column(sum, &table->lanes[lane], by_id.data, live);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        add_rows(sum, &sim->graphs[__builtin_ctzll(graphs)], by_id.data);
    pop_buffer_free(&sim->heap, &by_id);
}

pop_status pop_sim_hash(pop_sim *sim, uint64_t *hash, pop_error *error) {
    pop_sim_bring_home(sim);
    hasher sum = {.state = XXH3_createState()};
    if (!sum.state)
        return pop_error_no_memory(error);
    XXH3_64bits_reset(sum.state);
    add_number(&sum, sim->head.tick);
    for (uint32_t i = 0; i < sim->def->global_count; i++) {
        const pop_global_def *global = &sim->def->globals[i];
        add_bytes(&sum, (const char *)sim->globals.data + global->offset,
                  global->length * pop_type_size(global->type));
    }
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(sim); part++)
        if (sim->tables[part].view)
            add_table(sim, &sum, part);
    flush(&sum);
    *hash = XXH3_64bits_digest(sum.state);
    XXH3_freeState(sum.state);
    return pop_sim_status(sim, error);
}
