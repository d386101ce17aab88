/* Asking the cache for what coming turns will read: their agents, the rows that their draws will
 * pick, and the cells that they will search. The last two are learnt from earlier turns. None of it
 * changes a result. */
#ifndef POP_PHASE_LOOKAHEAD_H
#define POP_PHASE_LOOKAHEAD_H

#include "store/table.h"

#include <populace/host/turns.h>

typedef struct {
    const pop_sim *sim;
    const pop_table *agents;
    bool fetches_agents;
    pop_table *grid;       /**< the large one that they stand on, or NULL */
    uint32_t place;        /**< their lane that says where */
    pop_searches searched; /**< by all turns so far */
    uint32_t radius_lanes; /**< a bit for each lane that has held every turn's radius */
} pop_lookahead;

pop_lookahead pop_lookahead_start(const pop_sim *sim, const pop_table *agents);

/** For a batch of `count` turns that is about to start, and the `more` ordered rows after it. */
void pop_lookahead_batch(pop_lookahead *ahead, const pop__turn_batch *batch, uint32_t draw_count,
                         uint32_t count, const uint64_t *ordered, uint32_t more);

/** For other agents that the batch will meet. */
void pop_lookahead_agents(const pop_lookahead *ahead, const uint32_t *slots, uint32_t count);

/** Whether the turns search a large grid, so that each is worth a call of pop_lookahead_turn. */
static inline bool pop_lookahead_wants_turns(const pop_lookahead *ahead) {
    return ahead->searched.lanes;
}

enum { POP_LOOKAHEAD_TURNS = 6 };

/** Before the turn of the row at `ordered`, which has one row before it and that many after. */
void pop_lookahead_turn(pop_lookahead *ahead, const uint64_t *ordered);

#endif
