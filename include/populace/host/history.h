/* A lane's past values, kept for whoever runs the model. A history is outside the state hash, so a
 * step must not read it. */
#ifndef POPULACE_HOST_HISTORY_H
#define POPULACE_HOST_HISTORY_H

#include <populace/host/lanes.h>

/** Adds a record of every living row's value to the lane's history, and drops all but the last
 *  `keep` records. A value takes the fewest bytes (1, 2, 4 or 8) that span the record's range, and
 *  8 more for its id once the population has had a birth or a death. */
POP_API void pop_record(pop_sim *sim, pop_lane lane, uint32_t keep);

/** The number of records kept. */
POP_API uint32_t pop_history_length(const pop_sim *sim, pop_lane lane);

typedef struct {
    uint64_t tick; /**< if it was made in a step, the tick that the step led to */
    uint32_t count;
} pop_record_info;

typedef struct {
    uint64_t id;
    int64_t whole; /**< unless the lane is an f32 */
    float real;    /**< if it is */
} pop_past_value;

/** The `nth` record from the oldest kept, or all zero if there is none. Unless `values` is NULL it
 *  gets the record's `count` values, in order of id. */
POP_API pop_record_info pop_history_read(const pop_sim *sim, pop_lane lane, uint32_t nth,
                                         pop_past_value *values);

#endif
