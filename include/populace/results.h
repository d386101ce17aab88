/* Reading a study's folder, also while it is being written. It needs no model and changes no
 * result. Each call sees the runs stored by then. One thread at a time may use a pop_results. */
#ifndef POPULACE_RESULTS_H
#define POPULACE_RESULTS_H

#include <populace/crew.h>

typedef struct pop_results pop_results;

/** Opens the folder of a sweep or a search, finished or not. */
POP_API pop_status pop_results_open(const char *folder, pop_results **results, pop_error *error);

/** Takes NULL. */
POP_API void pop_results_close(pop_results *results);

typedef struct {
    /** JSON: the version, the model, the inputs, the columns, a search's `goal`, and the `plan`,
     *  which pop_spec_parse takes. */
    const char *manifest;
    const char *model; /**< for pop_model_open */
    uint64_t steps;
    uint32_t replicates;
    uint32_t factor_count, measure_count, series_count;
    const char *const *factors, *const *measures, *const *series;
    const bool *factor_has_labels;
    bool is_search, is_pattern; /**< a pattern is a search that fills a grid */
} pop_results_outline;

/** As it was when the folder was opened. If a writer extends the plan, the calls below fail with
 *  POP_EINPUT, and the folder must be opened again. */
POP_API const pop_results_outline *pop_results_describe(const pop_results *results);

typedef struct {
    uint64_t points;              /**< of a search: so far */
    uint64_t total, done, failed; /**< rows; a search's total is the most that it may have */
    bool finished;                /**< the tables have been written */
} pop_results_counts;

/** How far the study has come. */
POP_API pop_status pop_results_count(pop_results *results, pop_results_counts *counts,
                                     pop_error *error);

/* What a visitor is given lasts until it returns, and it must not call these functions. */

typedef struct {
    uint64_t index;   /**< in the plan, from 0 */
    const char *name; /**< the tables' column `point`, which depends on the levels alone */
    uint32_t block;   /**< from 0 */
    bool repeated;    /**< an earlier index has the same point, and so the same runs */
    const double *values;
    const char *const *levels; /**< the values as text */
} pop_results_point;

/** Gives the index of the point with this name. */
POP_API pop_status pop_results_find_point(pop_results *results, const char *name, uint64_t *index,
                                          pop_error *error);

/* ---- Runs ---- */

typedef struct {
    pop_results_point point;
    uint32_t replicate;
    uint64_t seed, tick, state_hash;
    pop_run_status status;
    const char *reason;
    double seconds;
    const double *measures; /**< NaN is missing */
    const double *series;   /**< if asked for: rows of the tick and series_count values */
    size_t sample_count;
} pop_results_run;

/** Zeroed, it takes every row in the order of runs.csv. */
typedef struct {
    uint64_t skip, most; /**< a page; `most` is 0 for no end */
    bool one_point, one_replicate;
    uint64_t point;
    uint32_t replicate;
    bool only_failed, with_series;
    enum { POP_BY_PLAN, POP_BY_FACTOR, POP_BY_MEASURE } order;
    uint32_t order_column; /**< which factor or measure; missing values come last */
    bool descending;
} pop_results_query;

/** Calls `visit` for each stored run that the query takes. */
POP_API pop_status pop_results_runs(pop_results *results, const pop_results_query *query,
                                    void (*visit)(void *context, const pop_results_run *run),
                                    void *context, pop_error *error);

/** A new scenario, not yet bound, that repeats a run of this point when given its seed and the
 *  outline's model and steps. */
POP_API pop_status pop_results_scenario(pop_results *results, uint64_t point,
                                        pop_scenario **scenario, pop_error *error);

/* ---- Points over their replicates: response curves and heat maps ---- */

/** Of the values that are not missing. What too few of them cannot give is NaN. */
typedef struct {
    uint64_t count;
    double mean, deviation;
    double low, high; /**< the mean's 95% interval, by Student's t */
} pop_summary;

typedef struct {
    pop_results_point point;
    uint64_t runs, failed;
    const pop_summary *measures;
    const char *baseline;           /**< a point's name, or NULL if the design lacks it */
    const pop_summary *differences; /**< each replicate less the same one of the baseline */
} pop_results_summary;

/** Visits the points that have runs, among `most` from `first` on; `most` is 0 for no end. */
POP_API pop_status pop_results_summarize(pop_results *results, uint64_t first, uint64_t most,
                                         void (*visit)(void *context,
                                                       const pop_results_summary *summary),
                                         void *context, pop_error *error);

/* ---- One statistic of one point through time ---- */

enum { POP_MAX_BAND_RUNS = 1000 };

typedef struct {
    uint64_t tick;
    pop_summary summary; /**< of the runs that have a value at this tick */
    double quantiles[5]; /**< 5%, 25%, 50%, 75% and 95% */
} pop_band;

/** Visits the ticks in order, over the point's first POP_MAX_BAND_RUNS runs that have a series. */
POP_API pop_status pop_results_bands(pop_results *results, uint64_t point, uint32_t series,
                                     void (*visit)(void *context, const pop_band *band),
                                     void *context, pop_error *error);

/* ---- A search's progress ---- */

/** The fields are those of pop_search_trial. */
typedef struct {
    pop_results_point point;
    uint32_t batch;
    double outputs[2], best_so_far;
    int64_t cell;
    double confirmed, confirmed_error;
    bool is_best;
} pop_results_trial;

/** Visits `most` from `first` on; `most` is 0 for no end. */
POP_API pop_status pop_results_trials(pop_results *results, uint64_t first, uint64_t most,
                                      void (*visit)(void *context, const pop_results_trial *trial),
                                      void *context, pop_error *error);

#endif
