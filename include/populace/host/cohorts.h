/* Cohorts: members that share a state are one row with a count (docs/phases.md).
 *
 *   POP_COHORTS(insect, PLAIN(life, stage), PLAIN(u32, age), SCRATCH(f32, chance));
 *
 * A row's state is its lanes other than `count`, SCRATCH and VIEW. Kernels and pop_set change the
 * lanes of a whole row; only the calls below change `count`. A model's cohorts hold at most
 * 2^63 - 1 members together, and one more is an error.
 *
 * Each random call chooses every member independently, and costs O(rows) whatever the counts. A
 * row's draw is keyed by the call's `name` and the row's state, so no other row shifts it. */
#ifndef POPULACE_HOST_COHORTS_H
#define POPULACE_HOST_COHORTS_H

#include <populace/host/lanes.h>

/** Whose members are chosen, and how likely. The two functions below make one. */
typedef struct {
    pop_lane lane; /**< only its part, unless `by_row` */
    bool by_row;
    double chance;
} pop_cohort_chances;

/** One chance for all, from 0 to 1. */
POP_INLINE pop_cohort_chances pop_same_chance(pop_cohorts cohorts, double chance) {
    return (pop_cohort_chances){.lane.part = (uint8_t)cohorts.part, .chance = chance};
}

/** Each row's chance, in an f32 lane. */
POP_INLINE pop_cohort_chances pop_chances_in(pop_lane lane) {
    return (pop_cohort_chances){.lane = lane, .by_row = true};
}

/** The number of rows, empty ones included. */
POP_INLINE uint32_t pop_cohorts_rows(const pop_sim *sim, pop_cohorts cohorts) {
    return pop_failed(sim) ? 0 : pop__view_of(sim, cohorts.part)->rows;
}

/** Appends a row of `count` members with its lanes' initial values, and returns it. */
POP_API uint32_t pop_cohorts_add(pop_sim *sim, pop_cohorts cohorts, int64_t count);

/** The same for `broods` times `size` members, a product that might overflow in a model. */
POP_API uint32_t pop_cohorts_add_broods(pop_sim *sim, pop_cohorts cohorts, int64_t broods,
                                        int64_t size);

/** Keeps the chosen members, and returns how many others were removed. */
POP_API int64_t pop_cohorts_thin(pop_sim *sim, const char *name, pop_cohort_chances chances);

/** Moves each row's chosen members to a new last row, the same but for `value` in `lane`. Returns
 *  how many moved. */
POP_API int64_t pop_cohorts_split(pop_sim *sim, const char *name, pop_cohort_chances chances,
                                  pop_lane lane, double value);

/** Returns how many members were chosen, and changes none. */
POP_API int64_t pop_cohorts_draw(pop_sim *sim, const char *name, pop_cohort_chances chances);

/** The same, and puts each row's number in `chosen`, a SCRATCH lane of type i64. */
POP_API int64_t pop_cohorts_draw_into(pop_sim *sim, const char *name, pop_cohort_chances chances,
                                      pop_lane chosen);

/** Leaves one row for each state that has members, in rising order of the first lane, then of the
 *  second and so on. SCRATCH and VIEW lanes go back to their initial values. Rows move, and no
 *  other call removes any. O(rows log rows), and O(rows) if few are out of order. */
POP_API void pop_cohorts_merge(pop_sim *sim, pop_cohorts cohorts);

/** The members of all rows, or of those whose `lane` holds `value`. In POP_STATS a result past 2^53
 *  is an error, since a statistic is a double and would round it. */
POP_API int64_t pop_cohorts_total(pop_sim *sim, pop_cohorts cohorts);
POP_API int64_t pop_cohorts_count(pop_sim *sim, pop_lane lane, int64_t value);

/** A lane's mean over members, or NaN if there are none. */
POP_API double pop_cohorts_mean(pop_sim *sim, pop_lane lane);

/** pop_binomial for serial code, with up to 2^63 - 1 trials and a chance as small as 1e-18. Its law
 *  is exact but for the rounding of doubles. Expected time is O(1). */
POP_API int64_t pop_binomial64(pop_draw draw, int64_t trials, double chance);

#endif
