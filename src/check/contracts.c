/* Whether a model does what it declares. */
#include "check/checks.h"

#include "base/error.h"
#include "engine/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void pop_check_definition(const pop_trial *trial, pop_finding *finding) {
    pop_error cause;
    pop_model *opened;
    pop_finding_doing(finding, "while it was compiled and loaded");
    pop_finding_compiling(finding);
    pop_status status = trial->name
                            ? pop_model_open(trial->name, &trial->options.model, &opened, &cause)
                            : pop_model_validate(pop_model_describe(trial->model), &cause);
    if (status == POP_EINPUT)
        pop_finding_set(finding, POP_FAILED, "%s", cause.message);
    else if (status)
        pop_finding_give_up(finding, &cause);
    else
        pop_finding_set(finding, POP_PASSED, "ids are valid and unique, and defaults in range");
}

void pop_check_run(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = {trial, finding, .without_actions = true, .without_edits = true};
    clock_t start = clock();
    bool sound = pop_trial_whole(&run, NULL, NULL);
    finding->run_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (sound)
        pop_finding_set(finding, POP_PASSED,
                        "%" PRIu64 " ticks, in which no lane wrapped or became NaN",
                        trial->options.steps);
}

static bool refuses_action(pop_trial_run *run, uint32_t nth) {
    uint64_t before = 0, after = 0;
    pop_error cause;
    if (!pop_trial_expect_ok(run, pop_sim_hash(run->sim, &before, &cause), &cause))
        return false;
    bool refused = pop_sim_act(run->sim, nth, NULL) == POP_EINPUT;
    return pop_trial_expect_ok(run, pop_sim_hash(run->sim, &after, &cause), &cause) &&
           ((refused && before == after) ||
            pop_finding_set(run->finding, POP_FAILED, "an action past the last was not refused"));
}

void pop_check_actions(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = {trial, finding, .without_actions = true, .without_edits = true};
    pop_error cause;
    uint32_t nth = 0;
    for (uint32_t part; (part = pop_model_part(trial->model, POP_ACTION_PART, nth)) != POP_NONE;
         nth++) {
        char variation[128];
        snprintf(variation, sizeof variation, "with the action %s",
                 pop_model_describe(trial->model)->parts[part]->id);
        run.variation = variation;
        if (!pop_trial_begin(&run, NULL, NULL))
            return;
        for (uint64_t tick = 1; tick <= 2; tick++)
            if (!pop_trial_expect_ok(&run, pop_sim_act(run.sim, nth, &cause), &cause) ||
                !pop_trial_continue(&run, tick))
                return;
    }
    run.variation = NULL;
    if (pop_trial_begin(&run, NULL, NULL) && refuses_action(&run, nth))
        pop_finding_set(finding, POP_PASSED, "%u ran, and one past the last was refused", nth);
}

static void watch_columns(pop_trial_run *run, double *columns, bool *ever_given) {
    const pop_model *model = run->trial->model;
    pop_error cause;
    for (uint64_t tick = 0; tick <= run->trial->options.steps; tick++) {
        if (!pop_trial_continue(run, tick) ||
            !pop_trial_expect_ok(run, pop_sim_stats(run->sim, columns, &cause), &cause))
            return;
        for (uint32_t i = 0; i < pop_model_column_count(model); i++)
            ever_given[i] |= !isnan(columns[i]);
    }
    const bool *missing = memchr(ever_given, false, pop_model_column_count(model));
    if (missing)
        pop_finding_set(run->finding, POP_NOTED, "%s was NaN, which means missing, at every tick",
                        pop_model_column_name(model, (uint32_t)(missing - ever_given)));
    else
        pop_finding_set(run->finding, POP_PASSED, "each was filled at every tick");
}

void pop_check_statistics(const pop_trial *trial, pop_finding *finding) {
    uint32_t count = pop_model_column_count(trial->model);
    double *columns = calloc(count + 1, sizeof *columns);
    bool *ever_given = calloc(count + 1, sizeof *ever_given);
    pop_trial_run run = {trial, finding, .without_actions = true, .without_edits = true};
    if (!columns || !ever_given)
        pop_finding_no_memory(finding);
    else if (!count)
        pop_finding_set(finding, POP_SKIPPED, "it has none");
    else if (pop_trial_begin(&run, NULL, NULL))
        watch_columns(&run, columns, ever_given);
    free(columns);
    free(ever_given);
}

void pop_check_scenario(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = {trial, finding, .record = trial->hashes};
    if (pop_trial_whole(&run, NULL, NULL))
        pop_finding_set(finding, POP_PASSED,
                        "a run with every action and live edit ends in the state %016" PRIx64,
                        trial->hashes[trial->options.steps]);
}
