/* Turns one attribute into the starting values of one lane. */
#ifndef POP_IO_LANE_MATCH_H
#define POP_IO_LANE_MATCH_H

#include <populace/populace.h>

/** Holds every int64_t and every double exactly. NaN is a missing value. */
typedef long double pop_exact;

typedef enum {
    POP_REPEATS_AGREE,
    POP_REPEATS_SUM,
    POP_REPEATS_MEAN,
    POP_REPEATS_MIN,
    POP_REPEATS_MAX,
    POP_REPEATS_FIRST,
    POP_REPEATS_LAST
} pop_repeats;

/** Starts zeroed but for the first group. */
typedef struct {
    const pop_part *part;
    const pop_lane_def *def;
    const pop_attribute *attribute;
    const char *source; /**< what messages call its file */
    uint32_t attribute_rows;
    char *const *names;         /**< of the agents or nodes, or NULL */
    const pop_network *network; /**< for a lane of edges, otherwise NULL */
    pop_repeats repeats;
    bool holds_agents; /**< whether it is a REF lane, or a PLACE lane of a population */
    pop_roster others; /**< then that population */
    pop_error *error;

    pop_given_lane given; /**< the caller sets `lane` and `count` */
    uint32_t missing_count, rounded_count;

    pop_exact *meanings; /**< private: of each label or, if it holds agents, of each row */
} pop_lane_match;

/** For agents: the nth takes row `rows[n]`, or none if that is UINT32_MAX. NULL keeps the order. */
pop_status pop_lane_match_agents(pop_lane_match *match, const uint32_t *rows);
pop_status pop_lane_match_edges(pop_lane_match *match);

void pop_given_lane_free(pop_given_lane *given);

/* ---- Between lane_match.c, lane_meanings.c and lane_repeats.c ---- */

/** Works out `meanings`, and the labels of a lane that numbers its categories. */
pop_status pop_lane_match_interpret(pop_lane_match *match, bool has_gaps);

pop_exact pop_lane_match_value(const pop_lane_match *match, uint32_t row);

/** Checks a value, and makes it the nth of `values`. */
pop_status pop_lane_match_store(pop_lane_match *match, void *values, uint32_t nth, pop_exact value);

/** Stores what the nth gets for want of a value, and marks it. */
pop_status pop_lane_match_leave(pop_lane_match *match, void *values, uint32_t nth);

/** Fails with a message that names the file, the column and, unless it is UINT32_MAX, the nth agent
 *  or edge. */
pop_status pop_lane_match_fail(const pop_lane_match *match, uint32_t nth, const char *format, ...)
    POP_PRINTF(3);

#endif
