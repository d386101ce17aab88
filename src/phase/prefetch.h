/* Asking the cache for agents before serial code reaches them. None of it changes a result. */
#ifndef POP_PHASE_PREFETCH_H
#define POP_PHASE_PREFETCH_H

#include "space/graph.h"

/** A smaller population stays in the cache. */
enum { POP_FETCHED_FROM_ROWS = 32 * POP_BLOCK_ROWS };

void pop_population_fetch(const pop_sim *sim, const pop_table *table, uint32_t slot);

/** Asks for the agents that the stream's next draws would pick. That pays only among this many. */
enum { POP_FORESEEN_FROM_AGENTS = 4 * POP_FETCHED_FROM_ROWS };
void pop_population_fetch_picks(const pop_sim *sim, const pop_table *table,
                                const pop_stream *stream);

/** Returns the slot that a pick gave. The model is about to use that agent, so its lanes and rows
 *  are asked for at once, and not one miss after another. */
static inline uint32_t pop_population_picked(const pop_sim *sim, const pop_table *table,
                                             uint32_t slot) {
    if (table->view->rows > POP_FETCHED_FROM_ROWS)
        pop_population_fetch(sim, table, slot);
    return slot;
}

#endif
