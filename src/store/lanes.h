#ifndef POP_STORE_LANES_H
#define POP_STORE_LANES_H

#include "store/table.h"

static inline const pop_lane_def *pop_sim_lane_def(const pop_sim *sim, pop_lane lane) {
    return &pop_sim_part(sim, lane.part)->lanes[lane.index];
}

/** The two arguments for "%s_%s" in a message. */
#define POP_LANE_NAME(sim, lane) pop_sim_part(sim, (lane).part)->id, pop_sim_lane_def(sim, lane)->id

/** The bits that a lane stores for `value`. False if its type or its states do not allow it. */
bool pop_lane_encode(pop_lane lane, double value, int64_t *bits);

static inline void pop_lane_bring_home(pop_sim *sim, pop_lane lane) {
    pop_table_bring_home(sim, pop_sim_table(sim, lane.part), 1u << lane.index);
}

/** A row of any lane that is at home, unchecked. */
static inline double pop_lane_read(const pop_sim *sim, pop_lane lane, uint32_t row) {
    const void *values = sim->head.views[lane.part].lanes[lane.index];
    return lane.type == POP_F32 ? (double)((const float *)values)[row]
                                : (double)pop__load(values, lane.type, row);
}

/* If one of these is false, the simulation has failed. "Writable" is "allowed", and also brings the
 * lane home. "Value" is pop_lane_encode, and also refuses a place that does not exist. */
bool pop_lane_expect_value(pop_sim *sim, pop_lane lane, double value, int64_t *bits);
bool pop_lane_expect_allowed(pop_sim *sim, pop_lane lane);
bool pop_lane_expect_writable(pop_sim *sim, pop_lane lane);
bool pop_lane_expect_matchable(pop_sim *sim, pop_lane lane, int64_t value);
bool pop_lane_expect_individuals(pop_sim *sim, pop_lane lane);
bool pop_sim_expect_no_borrows(pop_sim *sim, const char *doing);

/** Fails the simulation, since the lane cannot hold `value`. Returns false. */
bool pop_lane_refuse_value(pop_sim *sim, pop_lane lane, double value);

/** The living rows of a block that hold `value`, as POP_BLOCK_WORDS words. Returns their number. */
uint32_t pop_lane_match_block(const pop_sim *sim, pop_lane lane, int64_t value, uint32_t block,
                              uint64_t *bits);

/** The same for all of its living rows. */
uint32_t pop_table_living_bits(const pop_sim *sim, const pop_table *table, uint32_t block,
                               uint64_t *bits);

/** Copies in a block of a lane that is at home, and stamps it, unless it holds `values` already. */
void pop_lane_replace_block(const pop_sim *sim, pop_lane lane, uint32_t block, const void *values);

void pop_sim_release_all(pop_sim *sim);

/** The part of the population that a REF lane refers to, or else POP_NONE. */
uint32_t pop_lane_target(const pop_model_def *def, const pop_lane_def *lane);

/** The handle of a lane, from its descriptor. */
pop_lane pop_lane_handle(const pop_model_def *def, uint32_t part, uint32_t index);

/** The lane that has this pop_lane_key. */
static inline pop_lane pop_lane_of_key(const pop_sim *sim, uint64_t key) {
    return pop_lane_handle(sim->def, (uint32_t)(key >> 8), key & 0xFF);
}

bool pop_sim_find_real_lane(const pop_sim *sim, uint32_t part, const char *id, pop_lane *lane);

/** Why serial code may not write this lane just now, to follow its name; or NULL. */
const char *pop_lane_obstacle(const pop_sim *sim, pop_lane lane);

/** Whether an array of the lane's type has a value that the lane cannot hold, and which. */
bool pop_lane_find_unfit(pop_lane lane, const void *values, uint32_t rows, double *unfit);

/** The same for a place that does not exist, if it is a PLACE lane. */
bool pop_lane_find_astray(const pop_sim *sim, pop_lane lane, const void *values, uint32_t rows,
                          double *astray);

#endif
