/* What the checks share: one scenario, and the hashes that it gave on its first run.
 *
 * A check runs in a child that ends with it, so it need not free what it builds. Each function that
 * returns false has written why into the finding. */
#ifndef POP_CHECK_TRIAL_H
#define POP_CHECK_TRIAL_H

#include "check/isolate.h"

typedef struct {
    const char *name; /**< NULL if the caller opened the model */
    const pop_model *model;
    pop_check_options options; /**< set for one thread */
    uint64_t *hashes;          /**< shared: one for each tick from 0 to `steps` */
} pop_trial;

/** One run of a trial. Set `trial` and `finding`, and any of the next group. */
typedef struct pop_trial_run {
    const pop_trial *trial;
    pop_finding *finding;

    bool without_actions, without_edits;
    /** Called at each tick, after its events. */
    pop_status (*observe)(pop_sim *sim, pop_error *error);
    uint64_t *record;         /**< gets each tick's hash */
    const uint64_t *expected; /**< what each tick's hash must be */
    const char *variation;    /**< for messages: "with 7 threads" */
    const char *advice;       /**< the likely cause of a difference */

    pop_sim *sim;
    char last_event[160];
} pop_trial_run;

/** Builds tick 0 of `model`, and visits it. NULL takes the trial's own model or options. */
bool pop_trial_begin(pop_trial_run *run, const pop_model *model, const pop_options *options);

/** Applies the present tick's events, observes, and records or compares the hash. */
bool pop_trial_visit(pop_trial_run *run);

/** Steps until `tick`, visiting each. */
bool pop_trial_continue(pop_trial_run *run, uint64_t tick);

/** pop_trial_begin, and then every step. */
bool pop_trial_whole(pop_trial_run *run, const pop_model *model, const pop_options *options);

/** Fails the check with the engine's message, unless `status` is POP_OK. POP_ENOMEM gives up. */
bool pop_trial_expect_ok(pop_trial_run *run, pop_status status, const pop_error *cause);

/** The trial's options with one more setting, which overrides any other. */
bool pop_trial_options_with(const pop_trial *trial, pop_setting setting, pop_options *options,
                            pop_finding *finding);

/** A valid value near the parameter's present one, as text that the caller frees. */
char *pop_trial_nearby_value(const pop_sim *sim, uint32_t index);

/** An observer that fills the statistics and prepares the view. */
pop_status pop_trial_sample(pop_sim *sim, pop_error *error);

#endif
