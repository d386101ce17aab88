/* A specification resolved against a model: which runs a study has, and what each one yields. */
#ifndef POPULACE_STUDY_PLAN_H
#define POPULACE_STUDY_PLAN_H

#include <populace/spec.h>

enum { POP_MAX_FACTORS = 64, POP_MAX_MEASURES = 1024 };

typedef struct pop_study pop_study;

/** Refuses every key, id and value that would fail later. The model must outlive the study, and the
 *  specification need not. */
POP_API pop_status pop_study_create(const pop_spec *spec, const pop_model *model, pop_study **study,
                                    pop_error *error);

/** Takes NULL. */
POP_API void pop_study_free(pop_study *study);

typedef struct {
    const pop_model *model;
    pop_scenario *scenario; /**< bound, and perhaps not read; its entries' paths are absolute */
    uint64_t steps, seed;
    uint64_t point_count; /**< of a search: the most that it tries */
    uint32_t replicates;
    uint64_t run_count; /**< of a search: the most, with those that confirm its result */
    bool is_search, independent_seeds;
    double time_limit; /**< for one run, in seconds, or 0 */
    uint32_t factor_count, measure_count, series_count;
    const char *const *factors;  /**< what varies: "beta", "action.vaccinate" */
    const char *const *measures; /**< "infected.max" */
    const char *const *series;   /**< the statistics that are kept at each sample */
    uint64_t sample_count;       /**< the most rows that one run's series has */
} pop_study_outline;

/** Its sizes and the names of its columns. Good until the study is freed. */
POP_API const pop_study_outline *pop_study_describe(const pop_study *study);

/* ---- Points: factor_count values each ----
 * A truth or a choice is its index, and an action's value is its tick, or infinity for "never". A
 * factor that a block does not vary has the value that the scenario or the model gives it. */

/** Of a sweep, for an index below point_count, in any order. Returns the point's block, from 0. */
POP_API uint32_t pop_study_point(const pop_study *study, uint64_t index, double *values);

/** Depends only on what the point changes in the scenario, so it stays the same when levels, blocks
 *  or factors are added or reordered. Two indices may have one point, and so one key. */
POP_API uint64_t pop_study_point_key(const pop_study *study, const double *values);

/** The seed of one replicate of the point with these values. */
POP_API uint64_t pop_study_seed(const pop_study *study, const double *values, uint64_t replicate);

/** The point that this one is compared with in paired differences, which may be itself or absent
 *  from the design. It is the first point unless the specification has a baseline. */
POP_API void pop_study_baseline(const pop_study *study, const double *values, double *baseline);

typedef struct {
    char text[32];
} pop_level_text;

/** A value as --set takes it, or a tick or "never". It stays in `room` or in the study. */
POP_API const char *pop_study_level(const pop_study *study, uint32_t factor, double value,
                                    pop_level_text *room);

/** Whether its levels are words: truths, choices or tables. */
POP_API bool pop_study_factor_has_labels(const pop_study *study, uint32_t factor);

/* ---- The plan as text ---- */

/** Canonical JSON with the defaults filled in and any design table or observed series inside it.
 *  Through pop_spec_parse it makes an equal study, in any process. It stays the study's. */
POP_API const char *pop_study_json(const pop_study *study);

/** Succeeds if every run of the plan `earlier_json` is a run of this study with the same results,
 *  and tells whether the plans differ at all. Otherwise fails with POP_EINPUT, naming the change.
 *  The model and the input files may have moved: their contents are for the caller to compare. */
POP_API pop_status pop_study_continues(const pop_study *study, const char *earlier_json,
                                       bool *extended, pop_error *error);

/* ---- One run after another ---- */

typedef struct pop_runner pop_runner;

/** Reads the scenario's files. `options` gives the threads, the device and the memory limit. */
POP_API pop_status pop_runner_create(const pop_study *study, const pop_options *options,
                                     pop_runner **runner, pop_error *error);

/** Takes NULL. */
POP_API void pop_runner_free(pop_runner *runner);

typedef struct {
    const double *values;
    uint64_t seed;
    bool keep_series;
    /** Once it is not 0, the run ends with POP_ESTOPPED within a tenth of a second. May be NULL. */
    const volatile sig_atomic_t *stop;
    void (*progress)(void *context, uint64_t tick); /**< about ten times a second. May be NULL */
    void *context;
} pop_run_request;

/** The arrays stay the runner's, until its next run. */
typedef struct {
    uint64_t tick; /**< the last */
    uint64_t state_hash;
    size_t heap_bytes;
    bool timed_out;         /**< the status is then POP_ESTOPPED */
    const double *measures; /**< NaN is missing, as all are after a failure */
    const double *series;   /**< sample_count rows: the tick, then series_count values */
    size_t sample_count;
} pop_run_result;

/** Always fills in `result`, and can run again after a failure. Runs of one point in a row share
 *  one simulation, and are the quickest. */
POP_API pop_status pop_runner_run(pop_runner *runner, const pop_run_request *request,
                                  pop_run_result *result, pop_error *error);

#endif
