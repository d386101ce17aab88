/* A stored study at a glance: the levels that its factors take, and a measure against one or two
 * of them. Neither needs more memory for more runs. */
#ifndef POP_STUDY_SURVEY_H
#define POP_STUDY_SURVEY_H

#include <populace/results.h>

enum { POP_MOST_SURVEYED_LEVELS = 1024 };

typedef struct {
    double value;
    char *text;
} pop_surveyed_level;

typedef struct {
    pop_surveyed_level levels[POP_MOST_SURVEYED_LEVELS]; /**< rising; the first that were met */
    uint32_t count;
    bool has_more, has_never;
    bool is_listed;    /**< its levels recur, so that each is worth looking at alone */
    bool logarithmic;  /**< its values are more evenly spread in the logarithm */
    const char *first; /**< its level at the first point */
    double low, high;  /**< leaving out "never" */
} pop_factor_survey;

/** Starts zeroed. */
typedef struct {
    uint64_t points;
    bool is_grid; /**< the design changes each factor while the others stay as at the first point */
    uint32_t factor_count;
    pop_factor_survey *factors;
} pop_survey;

/** Replaces what it held. */
pop_status pop_survey_take(pop_survey *survey, pop_results *results, pop_error *error);
void pop_survey_free(pop_survey *survey);

/** For each factor, the level that a point must have, or NULL for any. */
typedef struct {
    const char *levels[POP_MAX_FACTORS];
} pop_slice;

bool pop_slice_holds(const pop_slice *slice, uint32_t factor_count, const pop_results_point *point);

/** Visits the slice's points that have a series, each once: `most` of them after `skip`. */
pop_status pop_slice_points(pop_results *results, const pop_slice *slice, uint64_t skip,
                            uint32_t most,
                            void (*visit)(void *context, const pop_results_point *point),
                            void *context, pop_error *error);

/* ---- response.c ---- */

enum { POP_MOST_AXIS_PARTS = 201 };

/** One level of a factor, or a range of them. */
typedef struct {
    double low, high, middle;
    const char *level; /**< the survey's, or NULL for a range */
} pop_axis_part;

typedef struct {
    uint32_t factor, count;
    pop_axis_part parts[POP_MOST_AXIS_PARTS];
} pop_response_axis;

/** Cuts a factor into at most `most` parts, and one more for "never". `dimensions` is the number
 *  of axes that will share the points. */
void pop_response_axis_cut(pop_response_axis *axis, const pop_survey *survey, uint32_t factor,
                           uint32_t most, uint32_t dimensions);

typedef struct {
    uint32_t x, y;
    uint64_t points, runs, values; /**< the last are the runs that have the measure */
    const char *point;             /**< the name of the first */
    /** Over the replicates of one point, as in summary.csv. Of several points, over their means,
     *  since runs that share a point or a seed are not independent. */
    pop_summary summary;
} pop_response_cell;

typedef struct {
    uint32_t measure;
    const pop_response_axis *x, *y; /**< the second may be NULL */
    pop_slice slice;
} pop_response_query;

/** Visits the cells that have runs, row by row. */
pop_status pop_results_response(pop_results *results, const pop_response_query *query,
                                void (*visit)(void *context, const pop_response_cell *cell),
                                void *context, pop_error *error);

#endif
