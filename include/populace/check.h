/* The testing kit: whether a model keeps the engine's promises (docs/checking.md).
 *
 * The model runs in forked children, so one that crashes or hangs fails a check and the caller
 * goes on. The caller must not ignore SIGCHLD. */
#ifndef POPULACE_CHECK_H
#define POPULACE_CHECK_H

#include <populace/populace.h>

typedef enum {
    POP_PASSED,
    POP_FAILED,
    POP_SKIPPED, /**< it could not be tried, or does not apply */
    POP_NOTED    /**< worth knowing, and no failure */
} pop_verdict;

/** The strings last until the callback returns. */
typedef struct {
    const char *id;
    pop_verdict verdict;
    const char *message; /**< may have several lines */
} pop_check_result;

typedef struct {
    /** The seed, settings, network and set-up of every run. Each check sets its own threads. */
    pop_options run;
    uint64_t steps;
    /** If a plain run takes longer than this, the checks after it take fewer steps. 0 is no limit.
     */
    double seconds_per_run;
    pop_model_options model; /**< how to build the model */
    const char *only;        /**< ids of checks between commas; NULL runs them all */
    double timeout_seconds;  /**< for one tick, or one compilation */
    /** Called for each chosen check, in the order of pop_check_id, and for any that they need and
     *  that failed. May be NULL. */
    void (*report)(void *context, const pop_check_result *result);
    void *context;
    /** Once it is not 0, checking ends with POP_ESTOPPED. May be NULL. */
    const volatile sig_atomic_t *stop;
} pop_check_options;

/** 300 ticks, 0.4 seconds for a run and a timeout of 30, over pop_options_default. */
POP_API pop_check_options pop_check_options_default(void);

/** The id of a check, or NULL past the last. */
POP_API const char *pop_check_id(size_t index);

/** "passed", "failed", "skipped" or "note". */
POP_API const char *pop_verdict_name(pop_verdict verdict);

/** Checks a shipped model or a ".c" file, and counts the checks that failed. A model that does not
 *  compile or is not sound fails the first check. The status is not POP_OK only if checking could
 *  not be done: no such model, file or check, or a setting that the model refuses. */
POP_API pop_status pop_check(const char *name, const pop_check_options *options, uint32_t *failures,
                             pop_error *error);

/** The same for an open model. A bare descriptor skips the checks that compile its source. */
POP_API pop_status pop_check_model(const pop_model *model, const pop_check_options *options,
                                   uint32_t *failures, pop_error *error);

#endif
