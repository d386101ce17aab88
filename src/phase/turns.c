#include "phase/order.h"
#include "store/memo.h"
#include "store/random.h"

#include <inttypes.h>
#include <stdio.h>

/* A smaller table stays in the second-level cache. */
enum { PREFETCH_FROM_BYTES = 1 << 20 };

typedef struct {
    pop_buffer room;
    const pop_table *table; /**< NULL between loops */
    const uint64_t *next, *end;
    bool prefetches;
    uint32_t draw_count;
    pop_words draw_keys[POP_MAX_DRAWS];
    _Alignas(64) pop__turn_batch batch;
} loop;

static loop *loop_of(pop__turn_batch *batch) {
    return (loop *)((char *)batch - offsetof(loop, batch));
}

/* Loops may nest, so there is a memo for each depth. */
static loop *idle_loop(pop_sim *sim) {
    static const pop_memo_kind kind = POP_MEMO_KIND(loop, table);
    for (uint64_t depth = 0;; depth++) {
        loop *turns = pop_sim_memo(sim, &kind, depth);
        if (!turns || !turns->table)
            return turns;
    }
}

static uint64_t draw_origin(pop_sim *sim, const pop_table *table) {
    char name[128];
    snprintf(name, sizeof name, "turns of %s", table->part->id);
    return pop_words_joined(pop_bits(pop_next(pop_stream_named(sim, name))));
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
    if (pop_failed(sim))
        return NULL;

    uint64_t origin = draw_origin(sim, table);
    for (uint32_t draw = 0; draw < draw_count; draw++)
        turns->draw_keys[draw] = pop_words_from(pop_hash_name(draws[draw], origin));
    turns->next = pop_order_rows(sim, table, pop_words_from(origin), pop_table_order(table), count,
                                 &turns->room);
    if (!turns->next)
        return NULL;
    turns->end = turns->next + count;
    turns->table = table;
    turns->batch.guessed_draw = 0;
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
POP_INLINE void fetch_column(const void *values, size_t width, const uint32_t *rows,
                             uint32_t count) {
    for (size_t i = 0; values && i < count; i++)
        __builtin_prefetch((const char *)values + rows[i] * width);
}

POP_INLINE void fetch_lanes(const pop_table *table, const uint32_t *rows, uint32_t count) {
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        if (!(table->view_lanes >> lane & 1))
            fetch_column(table->view->lanes[lane], table->lanes[lane].width, rows, count);
    fetch_column(table->view->alive, 1, rows, count);
}

POP_INLINE void fetch_agents(const pop_sim *sim, const pop_table *table, const uint64_t *ordered,
                             uint32_t count) {
    uint32_t rows[POP__TURN_BATCH];
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (uint32_t)ordered[i];
    fetch_lanes(table, rows, count);
    fetch_column(table->view->ids, sizeof(uint64_t), rows, count);
    fetch_column(table->view->keys, sizeof(uint64_t), rows, count);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        fetch_column(pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs))->spans[POP__SOURCE],
                     sizeof(pop__span), rows, count);
}

/* The spans of these rows were fetched with the batch before. */
POP_INLINE void fetch_neighbors(const pop_sim *sim, const pop_table *table, const uint32_t *slots,
                                uint32_t count) {
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1) {
        const pop__view *graph = pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs));
        const pop__span *spans = graph->spans[POP__SOURCE];
        if (!graph->rows)
            continue;
        const uint32_t *neighbors = graph->neighbors, *halves = graph->halves;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t start = spans[slots[i]].start, length = spans[slots[i]].count;
            __builtin_prefetch(neighbors + start);
            __builtin_prefetch(neighbors + start + length - (length != 0));
            if (halves)
                __builtin_prefetch(halves + start);
        }
    }
}

static void guess_neighbors(const pop_sim *sim, pop__turn_batch *batch, uint32_t count) {
    const pop__view *graph = pop__view_of(sim, batch->guessed_graph);
    const pop__span *spans = graph->spans[POP__SOURCE];
    const uint32_t *neighbors = graph->neighbors;
    const uint64_t *bits = batch->bits[__builtin_ctz(batch->guessed_draw)];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const pop__span *row = &spans[batch->slots[i]];
        batch->guesses[i] = neighbors[row->start + pop__scale(bits[i], row->count)];
    }
}

uint32_t pop__turns_refill(pop_sim *sim, pop__turn_batch *batch) {
    if (pop_failed(sim))
        return 0;
    loop *turns = loop_of(batch);
    uint32_t count = batch_size(turns);
    POP_CHOOSE_VARIANT(pop_order_loops, sim->isa)
        ->draw(turns->draw_keys, turns->draw_count, turns->table->view->keys, turns->next, count,
               batch->slots, batch->bits);
    turns->next += count;
    if (turns->prefetches) {
        fetch_neighbors(sim, turns->table, batch->slots, count);
        fetch_agents(sim, turns->table, turns->next, batch_size(turns));
    }
    if (batch->guessed_draw && (turns->table->graphs >> batch->guessed_graph & 1)) {
        guess_neighbors(sim, batch, count);
        if (turns->prefetches)
            fetch_lanes(turns->table, batch->guesses, count);
    }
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
