/* What the operations on cohorts share. */
#ifndef POP_PHASE_COHORTS_H
#define POP_PHASE_COHORTS_H

#include "store/lanes.h"

static inline int64_t *pop_cohort_counts(const pop_table *table) {
    return table->view->lanes[POP_COUNT_LANE];
}

/** How many more members a model's cohorts can hold. */
int64_t pop_cohorts_room(const pop_sim *sim);

/** A bit for each lane that is part of a row's state. */
uint32_t pop_cohort_state_lanes(const pop_table *table);

/** The table of a part, with its lanes at home. NULL if the part is not cohorts, and then the
 *  simulation has failed, or if it had failed before. */
pop_table *pop_cohort_table(pop_sim *sim, uint32_t part);

/** Each row's state in `words` words. Word w of a row is at [w * rows + row], and states compare as
 *  their words do, from the first. */
typedef struct {
    const uint64_t *packed;
    uint32_t words, rows;
} pop_cohort_states;

static inline bool pop_cohort_precedes(pop_cohort_states states, uint32_t a, uint32_t b) {
    if (__builtin_expect(states.words == 1, 1))
        return states.packed[a] < states.packed[b];
    for (const uint64_t *word = states.packed; states.words--; word += states.rows)
        if (word[a] != word[b])
            return word[a] < word[b];
    return false;
}

/** Good until the next call. False if memory is short. */
bool pop_cohort_pack(pop_sim *sim, const pop_table *table, pop_cohort_states *states);

#endif
