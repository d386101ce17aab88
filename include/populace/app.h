/* The browser app's server (docs/app.md), in a library of its own: populace_app.
 *
 * The simulation lives in a worker process, so a model that crashes or hangs ends that alone. */
#ifndef POPULACE_APP_H
#define POPULACE_APP_H

#include <populace/scenario.h>

typedef struct pop_app pop_app;

typedef struct {
    /** A program that calls pop_app_work, and its arguments. Ends with NULL. */
    const char *const *worker_command;
    /** The first model: a shipped id, a file, or the name of the model that the worker brings. NULL
     *  takes the study's if that is shipped, or else the first shipped one. The page may choose
     * between it and the shipped models. */
    const char *model;
    const char *watch; /**< a file whose change rebuilds `model`; NULL takes a `model` in C */
    /** Settings, schedules and input files for `model`. Only its entries are used. May be NULL. */
    const pop_scenario *scenario;
    uint64_t seed;
    bool reseed; /**< as in pop_options */
    pop_isa isa;
    uint32_t threads; /**< 0 takes pop_cores_available */
    pop_device_kind device;
    uint32_t device_number;
    const char *host; /**< the address to listen on; NULL takes 127.0.0.1 */
    uint16_t port;    /**< 0 takes a free one */
    /** The words before "run" in the replay command, ending with NULL. NULL is "populace". */
    const char *const *program;
    /** A study's folder to show, or NULL. It is only read. A `model` that is not a shipped one
     * stands in for the study's own. */
    const char *study;
    const char *studies; /**< where each sweep from the page gets a new folder; NULL is "studies" */
    /** A sweep's worker_command, as in pop_crew_options. NULL keeps its runs in one process. */
    const char *const *crew_command;
    /** For a `model` that the worker brings: the crew's command, and the text of pop_crew_options.
     */
    const char *const *model_crew_command;
    const char *model_text;
} pop_app_options;

/** Seed 1, and otherwise zeroes. */
POP_API pop_app_options pop_app_options_default(void);

/** Copies the options and starts to listen. It installs no signal handler. */
POP_API pop_status pop_app_create(const pop_app_options *options, pop_app **app, pop_error *error);

/** The page's address, which holds the secret token. */
POP_API const char *pop_app_address(const pop_app *app);

/** An address that leads this user to the page once. It is the one to put on a browser's command
 *  line, which other users of the machine can read. */
POP_API const char *pop_app_launch_address(const pop_app *app);

/** Builds the first model and serves until pop_app_stop. Call it once, on any thread. No worker is
 *  left when it returns. */
POP_API pop_status pop_app_serve(pop_app *app, pop_error *error);

/** Safe from any thread and from a signal handler, also before pop_app_serve has begun. */
POP_API void pop_app_stop(pop_app *app);

/** Not while it serves. Takes NULL. */
POP_API void pop_app_free(pop_app *app);

/** The whole life of a worker process, which must exit when it returns. `model`, if not NULL,
 * stands for the options' `model`; its hooks are called on this thread. */
POP_API pop_status pop_app_work(const pop_model *model, pop_error *error);

/** The same for a worker that could not load the model that it brings. The page shows `why`. */
POP_API pop_status pop_app_refuse(const char *why, pop_error *error);

#endif
