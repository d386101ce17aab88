#include "check/trial.h"

#include "base/error.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A small move keeps the model in the regime that its defaults chose. */
static double nearby(const pop_param_def *param, double value) {
    if (param->kind == POP_BOOL || param->kind == POP_CHOICE)
        return value < param->max ? value + 1 : 0;
    double move = param->kind == POP_INT ? 1
                  : value != 0           ? fabs(value) / 8
                                         : fmin(1, param->max - param->min) / 16;
    return value + move <= param->max ? value + move : fmax(value - move, param->min);
}

char *pop_trial_nearby_value(const pop_sim *sim, uint32_t index) {
    const pop_param_def *param = &pop_model_describe(pop_sim_model(sim))->params[index];
    if (param->kind == POP_CHOICE)
        return strdup(param->choices[(uint32_t)nearby(param, pop_sim_param(sim, index, 0))]);
    uint32_t cells = param->kind == POP_TABLE ? param->rows * param->columns : 1;
    char *text = calloc(cells, sizeof(pop_number_text) + 1), *end = text;
    for (uint32_t cell = 0; text && cell < cells; cell++) {
        double value = nearby(param, pop_sim_param(sim, index, cell)), shorter;
        pop_number_text number = pop_number_format(value, param->kind != POP_INT);
        if (!pop_number_parse(number.text, &shorter) || shorter < param->min ||
            shorter > param->max)
            number = pop_number_format(value, false);
        end += sprintf(end, "%s%s", cell ? "," : "", number.text);
    }
    return text;
}

bool pop_trial_options_with(const pop_trial *trial, pop_setting setting, pop_options *options,
                            pop_finding *finding) {
    *options = trial->options.run;
    pop_setting *settings = calloc(options->setting_count + 1, sizeof *settings);
    if (!settings)
        return pop_finding_no_memory(finding);
    for (size_t i = 0; i < options->setting_count; i++)
        settings[i] = options->settings[i];
    settings[options->setting_count++] = setting;
    options->settings = settings;
    return true;
}

pop_status pop_trial_sample(pop_sim *sim, pop_error *error) {
    double *columns = calloc(pop_model_column_count(pop_sim_model(sim)) + 1, sizeof *columns);
    pop_status status = columns ? pop_sim_stats(sim, columns, error) : pop_error_no_memory(error);
    free(columns);
    return status ? status : pop_sim_prepare_view(sim, error);
}

static void announce(pop_trial_run *run, uint64_t tick) {
    pop_finding_doing(run->finding, "at tick %" PRIu64 "%s%s%s", tick, run->variation ? " " : "",
                      run->variation ? run->variation : "", run->last_event);
    /* A device's driver may compile a kernel when it is first launched. */
    if (pop_sim_device(run->sim))
        pop_finding_compiling(run->finding);
}

bool pop_trial_expect_ok(pop_trial_run *run, pop_status status, const pop_error *cause) {
    if (!status)
        return true;
    pop_finding_set(run->finding, POP_FAILED, "run-time error%s%s%s: %s", run->variation ? " " : "",
                    run->variation ? run->variation : "", run->last_event, cause->message);
    /* The model may be sound, on a larger machine. */
    if (status == POP_ENOMEM)
        run->finding->error.status = status;
    return false;
}

/* The events of a kind come on successive ticks, from some eighths of the way through the run. */
static bool is_due(const pop_trial_run *run, uint64_t eighths, uint32_t nth) {
    uint64_t steps = run->trial->options.steps;
    return (steps * eighths / 8 + nth) % steps == pop_tick(run->sim);
}

static pop_status apply_events(pop_trial_run *run, pop_error *error) {
    const pop_model *model = pop_sim_model(run->sim);
    const pop_model_def *def = pop_model_describe(model);
    pop_status status = POP_OK;
    uint64_t tick = pop_tick(run->sim);
    for (uint32_t nth = 0, part; !run->without_actions && !status &&
                                 (part = pop_model_part(model, POP_ACTION_PART, nth)) != POP_NONE;
         nth++) {
        if (!is_due(run, 1, nth) && !is_due(run, 5, nth))
            continue;
        snprintf(run->last_event, sizeof run->last_event, " (after --act %s@%" PRIu64 ")",
                 def->parts[part]->id, tick);
        announce(run, tick);
        status = pop_sim_act(run->sim, nth, error);
    }
    for (uint32_t i = 0; !run->without_edits && !status && i < def->param_count; i++) {
        if (def->params[i].reload || !is_due(run, 2, i))
            continue;
        char *value = pop_trial_nearby_value(run->sim, i);
        if (!value)
            return pop_error_no_memory(error);
        snprintf(run->last_event, sizeof run->last_event, " (after --set %s=%.60s@%" PRIu64 ")",
                 def->params[i].id, value, tick);
        status = pop_sim_set(run->sim, def->params[i].id, value, error);
        free(value);
    }
    return status;
}

bool pop_trial_visit(pop_trial_run *run) {
    pop_error cause;
    uint64_t tick = pop_tick(run->sim), hash = 0;
    pop_status status = apply_events(run, &cause);
    announce(run, tick);
    if (!status && run->observe)
        status = run->observe(run->sim, &cause);
    if (!status && (run->record || run->expected))
        status = pop_sim_hash(run->sim, &hash, &cause);
    if (!pop_trial_expect_ok(run, status, &cause))
        return false;
    if (run->record)
        run->record[tick] = hash;
    return !run->expected || run->expected[tick] == hash ||
           pop_finding_set(run->finding, POP_FAILED,
                           "the state first differs at tick %" PRIu64 " %s%s\n%s", tick,
                           run->variation, run->last_event, run->advice);
}

bool pop_trial_begin(pop_trial_run *run, const pop_model *model, const pop_options *options) {
    pop_error cause;
    pop_sim_free(run->sim);
    run->last_event[0] = '\0';
    pop_finding_doing(run->finding, "in set-up%s%s", run->variation ? " " : "",
                      run->variation ? run->variation : "");
    if ((options ? options : &run->trial->options.run)->device)
        pop_finding_compiling(run->finding);
    pop_status status =
        pop_sim_create(model ? model : run->trial->model,
                       options ? options : &run->trial->options.run, &run->sim, &cause);
    if (!model && !options && (status == POP_EINPUT || status == POP_ENOMEM))
        return pop_finding_give_up(run->finding, &cause);
    return pop_trial_expect_ok(run, status, &cause) && pop_trial_visit(run);
}

bool pop_trial_continue(pop_trial_run *run, uint64_t tick) {
    pop_error cause;
    while (pop_tick(run->sim) < tick)
        if (!pop_trial_expect_ok(run, pop_sim_step(run->sim, 1, &cause), &cause) ||
            !pop_trial_visit(run))
            return false;
    return true;
}

bool pop_trial_whole(pop_trial_run *run, const pop_model *model, const pop_options *options) {
    return pop_trial_begin(run, model, options) &&
           pop_trial_continue(run, run->trial->options.steps);
}
