/* One run of a study after another, in one simulation for as long as the point stays the same. */
#include "study/measuring.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct pop_runner {
    const pop_study *study;
    pop_options options;
    pop_sim *sim;
    double values[POP_MAX_FACTORS]; /**< that `sim` was built with */
    pop_event *events;              /**< the scenario's, with room for the point's */
    size_t scenario_event_count;
    double *columns;
    pop_measuring measuring;

    pop_plan plan;
    const pop_run_request *request;
    double started_at;
    bool timed_out;
    volatile sig_atomic_t stop;
};

void pop_runner_free(pop_runner *runner) {
    if (!runner)
        return;
    pop_sim_free(runner->sim);
    pop_measuring_free(&runner->measuring);
    free(runner->events);
    free(runner->columns);
    free(runner);
}

/* The next multiple of a later tick is that tick. */
static pop_status take_sample(void *context, uint64_t tick, const double *columns,
                              pop_error *error) {
    pop_runner *runner = context;
    pop_status status = pop_measuring_add(&runner->measuring, tick, columns, error);
    runner->plan.every = pop_measuring_next(&runner->measuring, tick + 1);
    return status;
}

static void watch(void *context, uint64_t tick) {
    pop_runner *runner = context;
    const pop_run_request *request = runner->request;
    double limit = runner->study->outline.time_limit;
    if (request->progress)
        request->progress(request->context, tick);
    runner->timed_out = limit > 0 && pop_seconds() - runner->started_at > limit;
    runner->stop = runner->timed_out || (request->stop && *request->stop);
}

static pop_status prepare(pop_runner *runner, pop_error *error) {
    const pop_study_outline *outline = &runner->study->outline;
    pop_plan *plan = &runner->plan;
    *plan = (pop_plan){
        .until = outline->steps, .progress = watch, .context = runner, .stop = &runner->stop};
    pop_scenario_fill_plan(outline->scenario, plan);
    runner->scenario_event_count = plan->event_count;
    runner->events = calloc(plan->event_count + POP_MAX_FACTORS, sizeof(pop_event));
    runner->columns = calloc(pop_model_column_count(outline->model) + 1, sizeof(double));
    if (!runner->events || !runner->columns)
        return pop_error_no_memory(error);
    for (size_t i = 0; i < plan->event_count; i++)
        runner->events[i] = plan->events[i];
    plan->events = runner->events;
    return pop_measuring_init(&runner->measuring, runner->study, error);
}

pop_status pop_runner_create(const pop_study *study, const pop_options *options,
                             pop_runner **result, pop_error *error) {
    *result = NULL;
    pop_status status = pop_scenario_read(study->outline.scenario, error);
    if (status)
        return status;
    pop_runner *runner = calloc(1, sizeof *runner);
    if (!runner)
        return pop_error_no_memory(error);
    *runner = (pop_runner){.study = study, .options = *options};
    if ((status = prepare(runner, error)))
        pop_runner_free(runner);
    else
        *result = runner;
    return status;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const pop_event *)a)->id, ((const pop_event *)b)->id);
}

/* Actions that share a tick go by name, since the order of the factors must change no result. */
static void schedule_actions(pop_runner *runner, const double *values) {
    const pop_study *study = runner->study;
    pop_event *events = runner->events + runner->scenario_event_count;
    size_t count = 0;
    for (uint32_t i = 0; i < study->outline.factor_count; i++)
        if (!study->factors[i].param && !isinf(values[i]))
            events[count++] = (pop_event){.tick = (uint64_t)values[i],
                                          .id = study->factor_names[i] + strlen(POP_ACTION_PREFIX)};
    qsort(events, count, sizeof *events, compare_ids);
    runner->plan.event_count = runner->scenario_event_count + count;
}

static pop_status build(pop_runner *runner, const pop_run_request *request, pop_error *error) {
    const pop_study *study = runner->study;
    pop_setting settings[POP_MAX_FACTORS];
    pop_level_text texts[POP_MAX_FACTORS];
    pop_options options = runner->options;
    bool same = runner->sim;
    for (uint32_t i = 0; i < study->outline.factor_count; i++) {
        same &= !study->factors[i].param || runner->values[i] == request->values[i];
        runner->values[i] = request->values[i];
    }
    if (same)
        return pop_sim_reset(runner->sim, request->seed, error);
    options.seed = request->seed;
    options.reseed = true;
    options.settings = settings;
    options.setting_count = 0;
    for (uint32_t i = 0; i < study->outline.factor_count; i++)
        if (study->factors[i].param)
            settings[options.setting_count++] = (pop_setting){
                study->factor_names[i], pop_study_level(study, i, request->values[i], &texts[i])};
    pop_sim_free(runner->sim);
    return pop_scenario_build(study->outline.scenario, &options, &runner->sim, error);
}

static pop_status run_and_measure(pop_runner *runner, uint64_t *hash, pop_error *error) {
    pop_measuring *measuring = &runner->measuring;
    bool only_the_end = pop_measuring_next(measuring, 0) >= runner->plan.until;
    runner->plan.sample = only_the_end ? NULL : take_sample;
    pop_status status = pop_sim_run(runner->sim, &runner->plan, NULL, error);
    if (!status && only_the_end && !(status = pop_sim_stats(runner->sim, runner->columns, error)))
        status = pop_measuring_add(measuring, pop_tick(runner->sim), runner->columns, error);
    if (!status)
        status = pop_measuring_finish(measuring, error);
    return status ? status : pop_sim_hash(runner->sim, hash, error);
}

pop_status pop_runner_run(pop_runner *runner, const pop_run_request *request,
                          pop_run_result *result, pop_error *error) {
    pop_measuring *measuring = &runner->measuring;
    runner->request = request;
    runner->started_at = pop_seconds();
    runner->timed_out = false;
    runner->stop = request->stop && *request->stop;
    *result = (pop_run_result){.measures = measuring->measures};
    pop_measuring_start(measuring, request->keep_series);
    schedule_actions(runner, request->values);
    pop_status status = build(runner, request, error);
    if (status)
        return status;
    if ((status = run_and_measure(runner, &result->state_hash, error)))
        pop_measuring_start(measuring, false);
    result->tick = pop_tick(runner->sim);
    result->heap_bytes = pop_sim_heap_bytes(runner->sim);
    result->series = measuring->series;
    result->sample_count = measuring->rows;
    result->timed_out = status == POP_ESTOPPED && runner->timed_out;
    if (result->timed_out)
        pop_error_set(error, status, "the time limit of %s s ran out at tick %" PRIu64,
                      pop_number_format(runner->study->outline.time_limit, false).text,
                      result->tick);
    return status;
}
