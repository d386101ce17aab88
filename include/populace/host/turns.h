/* Turns in a random order, for rules in which an agent sees what earlier agents did.
 *
 *   POP_FOR_TURNS(sim, person, who, DRAWS(partner)) {
 *       uint32_t other = pop_below(draw.partner, pop_slots(sim, person));
 *   }
 *
 * The body runs once for each agent that lived when the loop began and still does, with `who` as
 * its slot, in a uniformly random order. It may spawn, retire, start another loop and leave early.
 *
 * DRAWS is optional, and names draws as a kernel's does. They, and an agent's place in the order,
 * come from its key: two scenarios order the agents that they share alike. */
#ifndef POPULACE_HOST_TURNS_H
#define POPULACE_HOST_TURNS_H

#include <populace/host/population.h>
#include <populace/kernel/each.h>

enum { POP__TURN_BATCH = 128 };

/* The next few turns. */
typedef struct {
    uint32_t slots[POP__TURN_BATCH];
    uint64_t bits[POP_MAX_DRAWS][POP__TURN_BATCH];
    uint32_t bounds[POP_MAX_DRAWS]; /* as in pop__turn_ledger */
    uint64_t first_newborn;
    /* Where a draw led along a graph when the batch began. See pop__turn_neighbor. */
    uint32_t guesses[POP__TURN_BATCH];
    uint32_t guessed_graph, guessed_draw; /* a part, and a draw's bit or 0 */
} pop__turn_batch;

/* The first is NULL once the simulation has failed. The second says how far into the batch the
 * turns may now go, or gives 0 after a failure or the last turn. */
POP_API pop__turn_batch *pop__turns_begin(pop_sim *sim, pop_population population,
                                          const char *const *draws, uint32_t draw_count);
POP_API uint32_t pop__turns_refill(pop_sim *sim, pop__turn_batch *batch);
POP_API void pop__turns_end(pop_sim *sim, pop__turn_batch *batch, uint32_t slot, uint32_t fault);

typedef struct {
    pop_sim *sim;
    const pop__view *view;
    pop__turn_batch *batch;
    size_t at, end;
    uint32_t slot, draw_count;
    pop__turn_ledger book;
} pop__turns;

POP_INLINE pop__turns pop__turns_of(pop_sim *sim, pop_population population,
                                    const char *const *draws, uint32_t draw_count) {
    return (pop__turns){.sim = sim,
                        .view = pop__view_of(sim, population.part),
                        .batch = pop__turns_begin(sim, population, draws, draw_count),
                        .at = POP__TURN_BATCH - 1,
                        .draw_count = draw_count};
}

POP_INLINE bool pop__still_due(const pop__turns *turns, uint32_t slot) {
    const pop__view *view = turns->view;
    if (__builtin_expect(view->rows_away, 0))
        pop__recall_rows(turns->sim,
                         (pop_population){(uint32_t)(view - pop__view_of(turns->sim, 0))});
    return ((const uint8_t *)view->alive)[slot] &&
           ((const uint64_t *)view->ids)[slot] < turns->batch->first_newborn;
}

POP_INLINE bool pop__next_turn(pop__turns *turns) {
    const pop__view *view = turns->view;
    turns->book.ledger.spent = 0;
    while (POP__USUALLY(!turns->book.ledger.fault)) {
        if (__builtin_expect(++turns->at >= turns->end, 0)) {
            turns->at %= POP__TURN_BATCH;
            for (uint32_t draw = 0; turns->batch && draw < turns->draw_count; draw++)
                turns->batch->bounds[draw] = turns->book.bounds[draw];
            if (!(turns->end = pop__turns_refill(turns->sim, turns->batch)))
                break;
        }
        uint32_t slot = turns->slot = turns->batch->slots[turns->at];
        /* Failure is tested last, so that the body's first call need not test it again. */
        if (POP__USUALLY(!view->alive) || pop__still_due(turns, slot))
            return !pop_failed(turns->sim);
    }
    return false;
}

POP_INLINE pop_draw pop__turn_draw(pop__turns *turns, size_t field) {
    size_t index = field ? field - 1 : 0;
    return (pop_draw){.agent = pop_words_from(turns->batch->bits[index][turns->at]),
                      .name_bit = 1u << index,
                      .mode = POP__DRAW_MADE,
                      .ledger = &turns->book.ledger};
}

/* Returns `found`, the neighbour that a turn's draw picked. The branch that a model then takes is
 * seldom predictable, and would wait for a chain of loads. So it gets the engine's earlier guess,
 * while a branch that is predictable checks that. A wrong guess says what to guess next time. */
POP_INLINE uint32_t pop__turn_neighbor(pop_draw draw, pop_graph graph, uint32_t node,
                                       uint32_t found) {
    const pop__turns *turns =
        (const pop__turns *)((char *)draw.ledger - offsetof(pop__turns, book));
    if (node != turns->slot)
        return found;
    uint32_t guess = turns->batch->guesses[turns->at], copy = guess;
    __asm__("" : "+r"(copy)); /* or the compiler would see that the two are the same */
    if (POP__USUALLY(copy == found))
        return guess;
    turns->batch->guessed_graph = graph.part;
    turns->batch->guessed_draw = draw.name_bit;
    return found;
}

POP_INLINE void pop__leave_turns(pop__turns *turns) {
    pop__turns_end(turns->sim, turns->batch, turns->slot, turns->book.ledger.fault);
}

#define POP__TURN_OPTION_
#define POP__TURN_OPTION_DRAWS(...) , __VA_ARGS__
#define POP__TURN_NAME(unused, name) #name,
#define POP__TURN_FIELD(unused, name) pop_draw name;
#define POP__TURN_DRAW(turns, name) \
    draw.name = pop__turn_draw(turns, offsetof(__typeof__(draw), name) / sizeof(pop_draw)),

/* The list of draws starts with a placeholder, so that it is never empty. */
#define POP__FOR_TURNS(sim, population, who, ...)                                                  \
    for (pop__turns who##__turns __attribute__((cleanup(pop__leave_turns))) = pop__turns_of(       \
             sim, population, (const char *const[]){POP__EACH(POP__TURN_NAME, , __VA_ARGS__)} + 1, \
             POP__COUNT(__VA_ARGS__) - 1),                                                         \
                                 *who##__once = &who##__turns;                                     \
         who##__once; who##__once = NULL)                                                          \
        for (struct {POP__EACH(POP__TURN_FIELD, , __VA_ARGS__)} draw POP_UNUSED; who##__once;      \
             who##__once = NULL)                                                                   \
            for (uint32_t who POP_UNUSED;                                                          \
                 pop__next_turn(&who##__turns) &&                                                  \
                 (POP__EACH(POP__TURN_DRAW, &who##__turns, __VA_ARGS__) who = who##__turns.slot,   \
                                                                        true);)
#define POP__FOR_TURNS_NOW(...) POP__FOR_TURNS(__VA_ARGS__)

#define POP_FOR_TURNS(sim, population, who, ...) \
    POP__FOR_TURNS_NOW(sim, population, who, pop__none POP__TURN_OPTION_##__VA_ARGS__)

#endif
