#include "phase/order.h"
#include "store/memo.h"
#include "store/random.h"

#include <inttypes.h>
#include <stdio.h>

/* A smaller table stays in the second-level cache. */
enum { PREFETCH_FROM_BYTES = 1 << 20 };

typedef struct {
    pop_buffer room;
    pop__turn_batch batch;
    const pop_table *table; /**< NULL between loops */
    const uint64_t *next, *end;
    bool prefetches;
    uint32_t draw_count;
    pop_words draw_keys[POP_MAX_DRAWS];
} loop;

static loop *loop_of(pop__turn_batch *batch) {
    return (loop *)((char *)batch - offsetof(loop, batch));
}

/* Loops may nest, so there is a memo for each depth. */
static loop *idle_loop(pop_sim *sim) {
    static const pop_memo_kind kind = POP_MEMO_KIND(loop, batch);
    for (uint64_t depth = 0;; depth++) {
        loop *turns = pop_sim_memo(sim, &kind, depth);
        if (!turns || !turns->table)
            return turns;
    }
}

static uint64_t draw_origin(pop_sim *sim, const pop_table *table) {
    char name[128];
    snprintf(name, sizeof name, "turns of %s", table->part->id);
    pop_words bits = pop_bits(pop_next(pop_stream_named(sim, name)));
    return (uint64_t)bits.high << 32 | bits.low;
}

static size_t bytes_of_agents(const pop_sim *sim, const pop_table *table) {
    size_t bytes = table->view->rows * pop_table_row_bytes(table);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        bytes += table->view->rows * sizeof(pop__span) +
                 2 * sizeof(uint32_t) * pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs))->rows;
    return bytes;
}

pop__turn_batch *pop__turns_begin(pop_sim *sim, pop_population population, const char *const *draws,
                                  uint32_t draw_count) {
    const pop_table *table = pop_sim_table(sim, population.part);
    if (draw_count > POP_MAX_DRAWS)
        pop_sim_fail(sim, POP_EMODEL, "a turn has at most %d draws", POP_MAX_DRAWS);
    pop_table_bring_home(sim, table, ~0u);
    uint32_t count = table->view->live;
    loop *turns = idle_loop(sim);
    if (pop_failed(sim) ||
        !pop_sim_reserve(sim, &turns->room, (2 * (size_t)count + 1) * sizeof(uint64_t)))
        return NULL;

    uint64_t origin = draw_origin(sim, table), *rows = turns->room.data;
    for (uint32_t draw = 0; draw < draw_count; draw++)
        turns->draw_keys[draw] = pop_words_from(pop_hash_name(draws[draw], origin));
    const uint32_t *living = pop_table_order(table);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = living ? living[i] : i;
    turns->next = pop_order_rows(sim, table, pop_words_from(origin), rows, count);
    turns->end = turns->next + count;
    turns->table = table;
    turns->draw_count = draw_count;
    turns->prefetches = bytes_of_agents(sim, table) > PREFETCH_FROM_BYTES;
    turns->batch.first_newborn = table->view->alive ? table->next_id : count;
    return &turns->batch;
}

static uint32_t batch_size(const loop *turns) {
    size_t rest = (size_t)(turns->end - turns->next);
    return rest < POP__TURN_BATCH ? (uint32_t)rest : POP__TURN_BATCH;
}

/* Inlined by force: gcc drops a call that only prefetches. */
POP_INLINE void fetch_column(const void *values, size_t width, const uint64_t *rows,
                             uint32_t count) {
    for (uint32_t i = 0; values && i < count; i++)
        __builtin_prefetch((const char *)values + (uint32_t)rows[i] * width);
}

POP_INLINE void fetch_agents(const pop_sim *sim, const pop_table *table, const uint64_t *rows,
                             uint32_t count) {
    const pop__view *view = table->view;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        if (!(table->view_lanes >> lane & 1))
            fetch_column(view->lanes[lane], table->lanes[lane].width, rows, count);
    fetch_column(view->alive, 1, rows, count);
    fetch_column(view->ids, sizeof(uint64_t), rows, count);
    fetch_column(view->keys, sizeof(uint64_t), rows, count);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        fetch_column(pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs))->spans[POP__SOURCE],
                     sizeof(pop__span), rows, count);
}

/* The spans of these rows were fetched with the batch before. */
POP_INLINE void fetch_neighbors(const pop_sim *sim, const pop_table *table, const uint64_t *rows,
                                uint32_t count) {
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1) {
        const pop__view *graph = pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs));
        const pop__span *spans = graph->spans[POP__SOURCE];
        for (uint32_t i = 0; graph->rows && i < count; i++) {
            const uint32_t start = spans[(uint32_t)rows[i]].start;
            __builtin_prefetch((const uint32_t *)graph->neighbors + start);
            if (graph->halves)
                __builtin_prefetch((const uint32_t *)graph->halves + start);
        }
    }
}

uint32_t pop__turns_refill(pop_sim *sim, pop__turn_batch *batch) {
    loop *turns = loop_of(batch);
    uint32_t count = batch_size(turns);
    batch->order = turns->next;
    turns->next += count;
    if (turns->prefetches) {
        fetch_neighbors(sim, turns->table, batch->order, count);
        fetch_agents(sim, turns->table, turns->next, batch_size(turns));
    }
    for (uint32_t draw = 0; draw < turns->draw_count; draw++)
        POP_CHOOSE_VARIANT(pop_order_loops, sim->isa)
            ->draw(turns->draw_keys[draw], turns->table->view->keys, batch->order, count,
                   batch->bits[draw]);
    return count;
}

void pop__turns_end(pop_sim *sim, pop__turn_batch *batch, uint32_t slot, uint32_t fault) {
    if (!batch)
        return;
    const pop_table *table = loop_of(batch)->table;
    loop_of(batch)->table = NULL;
    if (fault)
        pop_sim_fail(sim, POP_EMODEL, "the turn of %s %" PRIu64 ": %s", table->part->id,
                     pop_table_id(table, slot), pop_fault_text(fault));
}
