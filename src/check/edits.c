/* Whether each parameter is live or reload as declared. */
#include "check/checks.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A range wider than this stands for "no limit", and its end may be hours of work for a tick. */
#define WIDEST_END_TRIED 1e4

typedef struct {
    pop_trial_run run;
    uint32_t index;
    const pop_param_def *param;
    const char *nearby;
} edit;

static bool is_refused(edit *job, const char *value) {
    pop_sim *sim = job->run.sim;
    double before = pop_sim_param(sim, job->index, 0);
    return (pop_sim_set(sim, job->param->id, value, NULL) == POP_EINPUT &&
            pop_sim_param(sim, job->index, 0) == before && !pop_failed(sim)) ||
           pop_finding_set(job->run.finding, POP_FAILED, "%s=%s was not refused in mid-run",
                           job->param->id, value);
}

static bool survives(edit *job, const char *value) {
    pop_error cause;
    pop_trial_run *run = &job->run;
    if (!pop_trial_begin(run, NULL, NULL) || !pop_trial_continue(run, 1))
        return false;
    snprintf(run->last_event, sizeof run->last_event, " (after --set %s=%.60s@1)", job->param->id,
             value);
    return pop_trial_expect_ok(run, pop_sim_set(run->sim, job->param->id, value, &cause), &cause) &&
           pop_trial_continue(run, 3);
}

static bool takes_live_edits(edit *job) {
    const pop_param_def *param = job->param;
    double ends[] = {param->min, param->max};
    for (size_t i = 0; i < 2 && param->kind != POP_TABLE; i++)
        if (fabs(ends[i]) <= WIDEST_END_TRIED &&
            !survives(job, pop_number_format(ends[i], false).text))
            return false;
    return survives(job, job->nearby) && is_refused(job, "1e300");
}

/* Hashes a run that has the actions and no edits but, where they are not NULL, these two. */
static bool hash_run(edit *job, const pop_options *options, const char *edited, uint64_t ticks,
                     uint64_t *hash) {
    pop_finding ignored = {0};
    pop_trial_run run = {job->run.trial, &ignored, .without_edits = true};
    bool sound = pop_trial_begin(&run, NULL, options) &&
                 !(edited && pop_sim_set(run.sim, job->param->id, edited, NULL));
    if (ignored.error.status == POP_ENOMEM)
        pop_finding_give_up(job->run.finding, &ignored.error);
    run.finding = job->run.finding;
    pop_error cause;
    sound = sound && pop_trial_continue(&run, ticks) &&
            pop_trial_expect_ok(&run, pop_sim_hash(run.sim, hash, &cause), &cause);
    pop_sim_free(run.sim);
    return sound;
}

static bool changes_nothing(edit *job, const char *edited, uint64_t usual) {
    uint64_t hash;
    return hash_run(job, NULL, edited, job->run.trial->options.steps, &hash) && hash == usual;
}

/* A limit that the run never reaches shows only at an end of its range. */
static bool is_idle_at(edit *job, double end, uint64_t usual) {
    return job->param->kind == POP_TABLE || fabs(end) > WIDEST_END_TRIED ||
           changes_nothing(job, pop_number_format(end, false).text, usual);
}

/* Whether the parameter changes tick 0, and yet an edit of it changes nothing later. */
static bool acts_only_on_setup(edit *job) {
    const pop_trial *trial = job->run.trial;
    pop_options other;
    uint64_t usual, changed, steps = trial->options.steps;
    return pop_trial_options_with(trial, (pop_setting){job->param->id, job->nearby}, &other,
                                  job->run.finding) &&
           hash_run(job, NULL, NULL, 0, &usual) && hash_run(job, &other, NULL, 0, &changed) &&
           usual != changed && hash_run(job, NULL, NULL, steps, &usual) &&
           changes_nothing(job, job->nearby, usual) && is_idle_at(job, job->param->min, usual) &&
           is_idle_at(job, job->param->max, usual);
}

void pop_check_edits(const pop_trial *trial, pop_finding *finding) {
    const pop_model_def *def = pop_model_describe(trial->model);
    edit job = {.run = {trial, finding, .without_actions = true, .without_edits = true}};
    pop_error idle = {0};
    uint32_t live = 0;
    for (job.index = 0; job.index < def->param_count; job.index++) {
        if (!pop_trial_begin(&job.run, NULL, NULL))
            return;
        char *nearby = pop_trial_nearby_value(job.run.sim, job.index);
        job.param = &def->params[job.index];
        job.nearby = nearby;
        bool sound = !nearby             ? pop_finding_no_memory(finding)
                     : job.param->reload ? is_refused(&job, nearby)
                                         : takes_live_edits(&job);
        if (sound && !job.param->reload && acts_only_on_setup(&job))
            pop_error_append(&idle, "%s%s", idle.message[0] ? ", " : "", job.param->id);
        live += !job.param->reload;
        free(nearby);
        if (!sound)
            return;
    }
    if (idle.message[0])
        pop_finding_set(finding, POP_NOTED,
                        "%s: declared live, but it changes only tick 0; if nothing but POP_INIT "
                        "reads it, add .reload = true",
                        idle.message);
    else
        pop_finding_set(finding, POP_PASSED, "%u live were taken and %u reload were refused", live,
                        def->param_count - live);
}
