/* What the primitives on crowds share.
 *
 * A roll lists a crowd's slots and places. Tables with an entry for each place are then updated by
 * workers that each own a range of places and meet their agents in order of slot, so there are no
 * locks and no result depends on their number. A scratch table is all zero between calls, and is
 * cleared through the roll, so that empty places cost nothing. */
#ifndef POP_PHASE_CROWD_H
#define POP_PHASE_CROWD_H

#include "phase/crowd_loops.h"
#include "phase/selection.h"

#include <populace/host/crowds.h>

/* ---- crowd_checks.c. If one of these is false, the simulation has failed. ---- */

/** The part whose rows a PLACE lane holds. */
static inline uint32_t pop_place_part(const pop_sim *sim, pop_lane place) {
    return pop_sim_lane_def(sim, place)->place - 1;
}

static inline uint32_t pop_place_count(const pop_sim *sim, pop_lane place) {
    return sim->head.views[pop_place_part(sim, place)].rows;
}

/** Checks a call's `count` crowds, which must share their places. */
bool pop_crowds_expect(pop_sim *sim, const char *call, const pop_crowd *crowds, uint32_t count);

/** `types` has a bit for each pop_type that will do. The lane must be none that the crowds read. */
bool pop_crowds_expect_result(pop_sim *sim, const char *call, const pop_crowd *crowds,
                              uint32_t count, pop_lane result, uint32_t part, uint32_t types);

void pop_crowd_refuse_place(pop_sim *sim, pop_lane place, uint32_t slot);

/* ---- crowd.c ---- */

/** Agents that are somewhere, in order of slot. */
typedef struct {
    uint32_t *places, *slots;
    uint32_t count;
} pop_batch;

/** In a loop that updates a table by place: fetches a later agent's entry. */
static inline void pop_batch_prefetch(pop_batch batch, uint32_t i, const uint32_t *table) {
    enum { AHEAD = 48 };
    __builtin_prefetch(&table[batch.places[i + AHEAD < batch.count ? i + AHEAD : i]], 1);
}

typedef struct {
    pop_buffer places, slots, counts; /**< a batch for each of the selection's busy blocks */
    pop_sim *sim;
    const pop_crowd_loops *loops;
    const pop_selection *chosen;
    const pop_table *table;
    pop_lane place;
    uint32_t place_count;
    const uint64_t *grounds, *wanted; /**< each a bit for each place, or NULL for all */
    uint32_t total;
    _Atomic uint64_t astray; /**< the lowest slot whose place does not exist */
} pop_roll;

/** Plus a roll's role, that of the selection of its grounds. */
enum { POP_GROUND_ROLE = 2 };

/** Readies a roll for pop_roll_read, and lists nobody. `role`, 0 or 1, tells a call's crowds apart.
 *  `wanted`, if not NULL, has a bit for each place, and the others are left out. NULL on failure.
 */
pop_roll *pop_roll_open(pop_sim *sim, pop_crowd crowd, uint32_t role, const uint64_t *wanted);

/** Lists the `nth` busy block into arrays of POP_LISTED_ROWS. Any thread may call it. */
void pop_roll_read(pop_roll *roll, uint32_t nth, pop_batch *batch);

/** Reports a bad place that pop_roll_read found. Returns whether all is well. */
bool pop_roll_check(pop_roll *roll);

/** All three, keeping every batch. */
pop_roll *pop_roll_take(pop_sim *sim, pop_crowd crowd, uint32_t role, const uint64_t *wanted);

/** Drops from a roll that was taken those whose place has no bit in `wanted`. */
void pop_roll_narrow(pop_roll *roll, const uint64_t *wanted);

static inline pop_batch pop_roll_batch(const pop_roll *roll, uint32_t nth) {
    uint32_t before = pop_selection_block(roll->chosen, nth).before;
    return (pop_batch){(uint32_t *)roll->places.data + before,
                       (uint32_t *)roll->slots.data + before,
                       ((const uint32_t *)roll->counts.data)[nth]};
}

enum { POP_MOST_OWNERS = 16 };

typedef void pop_visitor(void *context, pop_batch batch, uint32_t owner);

/** Shows each agent to the owner of its place. The 64 places of a word of bits have one owner, and
 *  it is the same on every visit of one roll. */
void pop_roll_visit(const pop_roll *roll, pop_visitor *visit, void *context);

/** Scratch for the length of a call. */
typedef struct {
    pop_buffer table;   /**< a uint32_t for each place, all zero between calls */
    pop_buffer bits;    /**< a bit for each place, likewise */
    pop_buffer rows[3]; /**< anything */
} pop_crowd_scratch;

/** With room for the places of `place`. NULL on failure. */
pop_crowd_scratch *pop_crowd_scratch_for(pop_sim *sim, pop_lane place);

/** One of its `rows`, with a uint32_t for each slot of the roll's table and one more. */
uint32_t *pop_crowd_scratch_rows(const pop_roll *roll, pop_crowd_scratch *scratch, uint32_t which);

/** Zeroes the table and the bits at the roll's places. */
void pop_crowd_scratch_clear(const pop_roll *roll, pop_crowd_scratch *scratch);

/** Sets every row of a u32 lane of the places to `empty`, and stamps those of the roll, which the
 *  caller then writes. Returns its array, or NULL on failure. */
uint32_t *pop_roll_start_lane(const pop_roll *roll, pop_lane lane, uint32_t empty);

static inline uint64_t pop_agent_key(const pop_table *table, uint32_t slot) {
    return table->view->keys ? ((const uint64_t *)table->view->keys)[slot] : slot;
}

/** The place at which an agent of `table` is a member of the roll's crowd, or POP_NONE. */
static inline uint32_t pop_roll_place_of(const pop_roll *roll, const pop_table *table,
                                         uint32_t slot) {
    bool member = roll->table == table &&
                  (((const uint64_t *)roll->chosen->bits.data)[slot / 64] >> slot % 64 & 1);
    return member ? ((const uint32_t *)table->view->lanes[roll->place.index])[slot] : POP_NONE;
}

#endif
