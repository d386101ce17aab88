/* A roll dealt into piles by ranges of places, each in order of slot. A table by place, or by rank
 * in the piles, is then worked through in pieces that fit the cache. */
#ifndef POP_PHASE_CROWD_PILES_H
#define POP_PHASE_CROWD_PILES_H

#include "base/parallel.h"
#include "phase/crowd.h"

enum { POP_MOST_PILES = 1024 };

typedef struct {
    pop_buffer places, slots; /**< uint32_t by rank */
    pop_buffer tallies;
    const pop_roll *roll;
    uint32_t count, shift; /**< a pile has 2^shift places */
    uint32_t starts[POP_MOST_PILES + 1];
} pop_piles;

/** Whether a roll is large and scattered enough to gain from piles. */
bool pop_roll_wants_piles(const pop_roll *roll);

/** O(agents). `role` is the roll's. NULL on failure. */
const pop_piles *pop_roll_deal(const pop_roll *roll, uint32_t role);

/** Runs `task` on every pile, on as many threads as pay. */
void pop_piles_run(const pop_piles *piles, pop_task *task, void *context);

/** Shows one pile in batches, which have ranks in place of slots. The owner is 0. */
void pop_pile_visit(const pop_piles *piles, uint32_t pile, pop_visitor *visit, void *context);

/** pop_warm, on a pile's part of a table with a word for each place, or for each rank. */
void pop_pile_warm_places(const pop_piles *piles, uint32_t pile, const uint32_t *table);
void pop_pile_warm_ranks(const pop_piles *piles, uint32_t pile, const uint32_t *table);

#endif
