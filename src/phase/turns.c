#include "phase/lookahead.h"
#include "phase/order.h"
#include "store/memo.h"
#include "store/random.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    pop_buffer room;
    const pop_table *table;     /**< NULL between loops */
    const uint64_t *next, *end; /**< the ordered rows after the batch */
    uint32_t count, given;      /**< the batch's turns, and how many of them the model has had */
    pop_lookahead ahead;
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
    turns->count = turns->given = 0;
    turns->ahead = pop_lookahead_start(sim, table);
    turns->batch.first_newborn = table->view->alive ? table->next_id : count;
    return &turns->batch;
}

static uint32_t batch_size(const loop *turns) {
    size_t rest = (size_t)(turns->end - turns->next);
    return rest < POP__TURN_BATCH ? (uint32_t)rest : POP__TURN_BATCH;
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

static void start_batch(pop_sim *sim, loop *turns) {
    pop__turn_batch *batch = &turns->batch;
    const uint32_t count = turns->count = batch_size(turns);
    POP_CHOOSE_VARIANT(pop_order_loops, sim->isa)
        ->draw(turns->draw_keys, turns->draw_count, turns->table->view->keys, turns->next, count,
               batch->slots, batch->bits);
    turns->next += count;
    turns->given = 0;
    pop_lookahead_batch(&turns->ahead, batch, turns->draw_count, count, turns->next,
                        batch_size(turns));
    if (batch->guessed_draw && (turns->table->graphs >> batch->guessed_graph & 1)) {
        guess_neighbors(sim, batch, count);
        pop_lookahead_agents(&turns->ahead, batch->guesses, count);
    }
}

uint32_t pop__turns_refill(pop_sim *sim, pop__turn_batch *batch) {
    if (pop_failed(sim))
        return 0;
    loop *turns = loop_of(batch);
    if (turns->given == turns->count)
        start_batch(sim, turns);
    if (!turns->count || !pop_lookahead_wants_turns(&turns->ahead))
        return turns->given = turns->count;
    const uint64_t *own = turns->next - turns->count + turns->given;
    if (turns->end - own > POP_LOOKAHEAD_TURNS)
        pop_lookahead_turn(&turns->ahead, own);
    return ++turns->given;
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
