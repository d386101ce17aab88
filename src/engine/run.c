/* A run with a schedule: steps in stretches, between events, samples and progress reports. */
#include "base/error.h"
#include "base/parallel.h"
#include "engine/hooks.h"
#include "engine/model.h"
#include "store/random.h"

#include <inttypes.h>
#include <stdlib.h>

#define PROGRESS_SECONDS 0.1

typedef struct {
    pop_sim *sim;
    const pop_plan *plan;
    const pop_event **events, **next, **end; /**< by tick */
    double *columns;
    uint64_t stretch; /**< the most ticks between two looks at the clock */
    double step_seconds, reported_at;
} run;

pop_status pop_model_check_events(const pop_model *model, const pop_event *events, size_t count,
                                  pop_error *error) {
    pop_status status = POP_OK;
    uint32_t part;
    for (const pop_event *event = events; count-- && !status; event++)
        status =
            event->value
                ? pop_params_set(model, NULL, (pop_setting){event->id, event->value}, true, error)
                : pop_model_find_part(model, POP_ACTION_PART, event->id, &part, error);
    return status;
}

static int compare_events(const void *a, const void *b) {
    const pop_event *first = *(const pop_event *const *)a, *second = *(const pop_event *const *)b;
    if (first->tick != second->tick)
        return first->tick > second->tick ? 1 : -1;
    return (first > second) - (first < second);
}

static pop_status apply_events(run *job, pop_error *error) {
    pop_sim *sim = job->sim;
    while (job->next < job->end && (*job->next)->tick < pop_tick(sim))
        job->next++;
    const pop_event **due = job->next;
    uint64_t hash = pop_tick(sim);
    for (; job->next < job->end && (*job->next)->tick == pop_tick(sim); job->next++) {
        const pop_event *event = *job->next;
        hash = pop_hash_name(event->value ? event->value : "", pop_hash_name(event->id, hash));
        /* An earlier run ended at this tick, after the same events. */
        if (hash == sim->events_applied)
            due = job->next + 1;
    }
    pop_status status = POP_OK;
    for (; due < job->next && !status; due++) {
        status = (*due)->value ? pop_sim_set(sim, (*due)->id, (*due)->value, error)
                               : pop_sim_act_named(sim, (*due)->id, error);
        sim->events_applied = hash;
    }
    return status;
}

static pop_status sample(const run *job, pop_error *error) {
    pop_status status = pop_sim_stats(job->sim, job->columns, error);
    return status ? status
                  : job->plan->sample(job->plan->context, pop_tick(job->sim), job->columns, error);
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void advance(run *job) {
    const pop_plan *plan = job->plan;
    uint64_t tick = pop_tick(job->sim), ticks = least(plan->until - tick, job->stretch);
    if (job->next < job->end)
        ticks = least(ticks, (*job->next)->tick - tick);
    if (plan->sample && plan->every)
        ticks = least(ticks, plan->every - tick % plan->every);
    double start = pop_seconds();
    pop_sim_advance(job->sim, ticks, plan->stop);
    double now = pop_seconds();
    job->step_seconds += now - start;
    if (now - start > PROGRESS_SECONDS)
        job->stretch = (job->stretch + 1) / 2;
    else if (ticks == job->stretch && now - start < PROGRESS_SECONDS / 8)
        job->stretch *= 2;
    if (plan->progress && now - job->reported_at >= PROGRESS_SECONDS) {
        plan->progress(plan->context, pop_tick(job->sim));
        job->reported_at = now;
    }
}

static pop_status follow_plan(run *job, pop_error *error) {
    const pop_plan *plan = job->plan;
    uint64_t first = pop_tick(job->sim), sampled = UINT64_MAX;
    for (;;) {
        pop_status status = pop_sim_status(job->sim, error);
        if (status || (status = apply_events(job, error)))
            return status;
        uint64_t tick = pop_tick(job->sim);
        bool done = tick >= plan->until, stopped = !done && plan->stop && *plan->stop;
        bool due = tick == first || done || stopped || (plan->every && tick % plan->every == 0);
        if (plan->sample && due && tick != sampled) {
            if ((status = sample(job, error)))
                return status;
            sampled = tick;
        }
        if (done || stopped)
            return done ? POP_OK
                        : pop_error_set(error, POP_ESTOPPED, "stopped at tick %" PRIu64, tick);
        advance(job);
    }
}

pop_status pop_sim_run(pop_sim *sim, const pop_plan *plan, double *step_seconds, pop_error *error) {
    run job = {.sim = sim, .plan = plan, .stretch = 1, .reported_at = pop_seconds()};
    pop_status status = pop_model_check_events(sim->model, plan->events, plan->event_count, error);
    job.events = (const pop_event **)calloc(plan->event_count + 1, sizeof(pop_event *));
    job.columns = calloc((size_t)sim->model->column_count + 1, sizeof(double));
    if (!status && job.events && job.columns) {
        for (size_t i = 0; i < plan->event_count; i++)
            job.events[i] = &plan->events[i];
        qsort((void *)job.events, plan->event_count, sizeof(pop_event *), compare_events);
        job.next = job.events;
        job.end = job.events + plan->event_count;
        status = follow_plan(&job, error);
    } else if (!status) {
        status = pop_error_no_memory(error);
    }
    if (step_seconds)
        *step_seconds = job.step_seconds;
    free((void *)job.events);
    free(job.columns);
    return status;
}
