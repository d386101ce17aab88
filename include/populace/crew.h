/* What does a study's runs on this machine: worker processes that last from one call to the next,
 * and read each input once. A run that fails, crashes or hangs is a result like any other. */
#ifndef POPULACE_CREW_H
#define POPULACE_CREW_H

#include <populace/study_plan.h>

/** Studies store these numbers. */
typedef enum {
    POP_RUN_OK,
    POP_RUN_FAILED, /**< the engine refused it or stopped it */
    POP_RUN_CRASHED,
    POP_RUN_TIMED_OUT,
    POP_RUN_HUNG
} pop_run_status;

/** "ok", "failed", "crashed", "timed_out" or "hung". */
POP_API const char *pop_run_status_name(pop_run_status status);

typedef struct pop_crew pop_crew;

/** Zeroed, it does the runs in this process. All that it points to must outlive the crew. */
typedef struct {
    /** A program that calls pop_crew_serve, and its arguments, ending with NULL. If NULL, the runs
     *  are done here one at a time, and a crash or a hang is the caller's. */
    const char *const *worker_command;
    /** For a model without C source: a text that changes whenever the model does. */
    const char *model_text;
    uint32_t cores;   /**< for all runs together; 0 takes pop_cores_available */
    uint32_t workers; /**< the most runs at once; 0 takes one for each core, or one on a device */
    size_t memory;    /**< for all runs together, in bytes; 0 takes pop_memory_available */
    pop_device_kind device;
    uint32_t device_number;
    /** Without a time limit, a run has hung once a tick takes this long. 0 takes ten minutes. */
    double hang_seconds;
    /** Called on the caller's thread about ten times a second while runs go on. May be NULL. */
    void (*progress)(void *context);
    void *context;
    /** Once it is not 0, the call in progress ends with POP_ESTOPPED. May be NULL. */
    const volatile sig_atomic_t *stop;
} pop_crew_options;

/** Starts the first worker, and fails if it cannot read the inputs. The study must outlive it. */
POP_API pop_status pop_crew_create(const pop_study *study, const pop_crew_options *options,
                                   pop_crew **crew, pop_error *error);

/** Ends the workers. Takes NULL. */
POP_API void pop_crew_free(pop_crew *crew);

/** The pop_scenario_report of the inputs. */
POP_API const char *pop_crew_report(const pop_crew *crew);

/** The whole life of a worker. `model` is NULL to open the one that the plan names, and
 *  `model_text` is as in the options. Returns POP_OK when the crew has gone; whatever goes wrong
 *  with a study has been told to the crew. */
POP_API pop_status pop_crew_serve(const pop_model *model, const char *model_text, pop_error *error);

/* ---- A table of points in, and their measures out, with no folder ---- */

typedef struct {
    uint64_t point, replicate; /**< from 0 within the call */
    uint64_t seed, tick, state_hash;
    pop_run_status status;
    const char *reason;     /**< "" for POP_RUN_OK */
    const double *measures; /**< NaN is missing */
    const double *series;   /**< sample_count rows: the tick, then series_count values */
    size_t sample_count;
} pop_evaluated_run;

typedef struct {
    const double *values; /**< factor_count for each point, whether or not the design has it */
    uint64_t point_count;
    uint32_t first_replicate, replicates;
    /** Out: point by point, replicate by replicate, measure by measure. May be NULL. */
    double *measures;
    /** Out: one for each run. May be NULL, and a run that is not ok then fails the call. */
    pop_run_status *statuses;
    bool keep_series;
    /** Called for each run, in any order, on the caller's thread. May be NULL. */
    void (*each)(void *context, const pop_evaluated_run *run);
    void *context;
} pop_evaluation;

/** Runs each point's replicates, and returns when all have ended. */
POP_API pop_status pop_crew_evaluate(pop_crew *crew, const pop_evaluation *evaluation,
                                     pop_error *error);

/* ---- A chunk from pop_sweep_take in, and bytes for pop_sweep_store out ---- */

/** The crew may be on any machine, for a study made from the same pop_study_json; another model or
 *  input is refused. The results stay the crew's until its next call. */
POP_API pop_status pop_crew_run_chunk(pop_crew *crew, const void *chunk, size_t size,
                                      const void **results, size_t *results_size, pop_error *error);

/* ---- What a study will cost ---- */

typedef struct {
    uint64_t runs;             /**< that the rest is for; of a search, the most */
    uint32_t trials, failures; /**< runs that were tried, each for about a second at most */
    uint32_t workers, threads; /**< runs at once, and the threads of each */
    double run_seconds;        /**< on one thread */
    double seconds, memory_bytes, disk_bytes;
    char failure[256]; /**< the reason of the first that failed, or "" */
} pop_estimate;

/** For the whole study on this crew, from a few trial runs. */
POP_API pop_status pop_crew_estimate(pop_crew *crew, pop_estimate *estimate, pop_error *error);

/** For the largest of this many shards. */
POP_API pop_status pop_crew_estimate_shard(pop_crew *crew, uint32_t shard_count,
                                           pop_estimate *estimate, pop_error *error);

#endif
