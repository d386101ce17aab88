/* Many runs of a model, what each comes to, and whether two sets of runs agree (docs/comparing.md).
 */
#ifndef POPULACE_STUDY_H
#define POPULACE_STUDY_H

#include <populace/scenario.h>

/* ---- Reductions: one number from a series ---- */

typedef enum {
    POP_FINAL,
    POP_MEAN,
    POP_MIN,
    POP_MAX,
    POP_SUM,
    POP_PEAK_TICK, /**< the first tick at which the series is at its maximum */
    POP_REDUCTION_COUNT
} pop_reduction;

/** "final", "mean", "min", "max", "sum" or "peak_tick". */
POP_API const char *pop_reduction_name(pop_reduction reduction);

/** What a series has come to so far. A zeroed one is empty. */
typedef struct {
    uint64_t count, peak_tick;
    double last, sum, least, most;
} pop_reducer;

/** Takes one sample. Give them in order of tick. */
POP_API void pop_reducer_add(pop_reducer *reducer, uint64_t tick, double value);

/** Missing values (NaN) are passed over, except that POP_FINAL is missing if the last one is. Every
 *  reduction of a series with no value is missing. */
POP_API double pop_reducer_result(const pop_reducer *reducer, pop_reduction reduction);

/* ---- Replicates: many seeds of one setting ---- */

/** Replicate 0 has `seed` itself, and no two of the first 2^48 share a seed. From a seed below 2^48
 *  they all have at most 15 digits, which a spreadsheet keeps exactly. */
POP_API uint64_t pop_replicate_seed(uint64_t seed, uint64_t replicate);

/** A measure is one reduction of one column of statistics, over ticks 1 to the last. A run's
 *  measures are in the order column * POP_REDUCTION_COUNT + reduction. */
POP_API size_t pop_model_measure_count(const pop_model *model);

typedef struct {
    /** The seed is the one that the replicates' seeds come from. The threads take a run each, so a
     *  set-up hook may be called on several at once. The memory limit is for each run. */
    pop_options options;
    /** If not NULL, runs are built by pop_scenario_build, and so may branch from a checkpoint. */
    const pop_scenario *scenario;
    uint64_t steps;
    const pop_event *events;
    size_t event_count;
    const char *stop_when; /**< as in pop_plan */
    /** Called on the caller's thread, at most ten times a second. May be NULL. */
    void (*progress)(void *context, uint32_t runs_done);
    void *context;
    /** Once it is not 0, the work ends with POP_ESTOPPED. May be NULL. */
    const volatile sig_atomic_t *stop;
} pop_replicates;

/** Runs `count` replicates from number `first`, and writes each one's measures in turn and, unless
 *  `hashes` is NULL, its last state hash. The number of threads changes nothing, and fewer are used
 *  if memory is short. If runs fail, the error is that of the first, and names its seed. */
POP_API pop_status pop_replicates_run(const pop_model *model, const pop_replicates *replicates,
                                      uint64_t first, uint32_t count, double *measures,
                                      uint64_t *hashes, pop_error *error);

/* ---- Welch's test ---- */

/** Of the values that are not missing. A zeroed one is empty. */
typedef struct {
    uint64_t count;
    double mean;
    double squares; /**< the sum of the squared distances from the mean */
} pop_moments;

/** Passes over a value that is not finite. */
POP_API void pop_moments_add(pop_moments *moments, double value);

/** The standard deviation with divisor count - 1, or NaN for fewer than two values. */
POP_API double pop_moments_deviation(const pop_moments *moments);

/** The chance that Student's t is further from 0 than `t`, and the `t` at which that is `p`. */
POP_API double pop_student_p(double t, double freedom);
POP_API double pop_student_t(double p, double freedom);

typedef struct {
    double difference; /**< b's mean less a's */
    double low, high;  /**< its interval */
    double p;          /**< two-sided */
} pop_welch;

/** The interval misses the true difference with chance `alpha`. With fewer than two values on a
 *  side, it and p are NaN. If neither side varies, p is 1 or 0. */
POP_API pop_welch pop_welch_test(const pop_moments *a, const pop_moments *b, double alpha);

/* ---- Tables of runs ---- */

typedef struct {
    char *source; /**< the model's id or the file's path */
    bool from_file;
    size_t run_count, measure_count;
    char **names;   /**< of the measures, such as "infected.final" */
    double *values; /**< run by run; NaN is missing */
    char **others;  /**< the names of a file's columns that are not measures */
    size_t other_count;
} pop_run_table;

/** A table for the model's measures, all missing until it is filled. */
POP_API pop_status pop_run_table_create(const pop_model *model, uint32_t runs,
                                        pop_run_table **table, pop_error *error);

/** Runs the replicates into a table made for this model. Then runs the first again, and fails with
 *  POP_EMODEL if its state or its measures come out differently. */
POP_API pop_status pop_run_table_fill(pop_run_table *table, const pop_model *model,
                                      const pop_replicates *replicates, pop_error *error);

/** Reads a CSV file with a row for each run. */
POP_API pop_status pop_run_table_read(const char *path, pop_run_table **table, pop_error *error);
POP_API void pop_run_table_free(pop_run_table *table);

/* ---- Comparisons ---- */

/** The level of a flag and of an interval, and the chance of a false POP_DIFFER in a comparison. */
#define POP_COMPARISON_ALPHA 0.01

typedef enum { POP_AGREE, POP_DIFFER, POP_CANNOT_TELL } pop_agreement;

/** "agree", "differ" or "cannot tell". */
POP_API const char *pop_agreement_name(pop_agreement agreement);

/** How far apart two means may be and still agree. */
typedef struct {
    double amount;
    bool of_mean; /**< a share of the larger mean, and not a number of standard deviations */
} pop_tolerance;

typedef struct {
    const char *name;
    size_t columns[2]; /**< where the measure is in each table */
    /** The values are 1 for a run that lacks the measure, and 0 for one that has it. */
    bool of_missing;
    pop_moments sides[2];
    pop_welch test;
    double tolerance; /**< in the measure's own units */
    bool identical;   /**< equal run for run, or one and the same constant */
    pop_agreement verdict;
} pop_comparison_row;

typedef struct {
    const pop_run_table *tables[2];
    pop_comparison_row *rows;
    size_t row_count;
    double threshold; /**< the p below which a row differs, corrected for the number of tests */
    pop_agreement verdict;
} pop_comparison;

/** Pairs the measures of two tables, which need not be filled yet and must outlive the comparison.
 *  `chosen` has measures, statistics or reductions between commas. NULL takes all that the sides
 *  share, and then refuses a file's column that seems misspelt, naming the nearest measure. */
POP_API pop_status pop_comparison_create(const pop_run_table *a, const pop_run_table *b,
                                         const char *chosen, pop_comparison **comparison,
                                         pop_error *error);

/** Tests each row and gives the verdicts. Call it once. A measure that some runs lack gains a row
 *  that compares how often, and one that every run lacks has that row alone. */
POP_API void pop_comparison_judge(pop_comparison *comparison, pop_tolerance tolerance);
POP_API void pop_comparison_free(pop_comparison *comparison);

#endif
