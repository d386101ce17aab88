/* A run with a schedule: steps in stretches, between events, samples and progress reports. */
#include "base/error.h"
#include "base/parallel.h"
#include "engine/hooks.h"
#include "engine/schedule.h"

#include <inttypes.h>
#include <sys/param.h>

#define PROGRESS_SECONDS 0.1

typedef struct {
    pop_sim *sim;
    const pop_plan *plan;
    pop_schedule schedule;
    uint64_t next_visit;
    uint64_t stretch; /**< the most ticks between two looks at the clock */
    double step_seconds, reported_at;
} run;

static pop_status sample(run *job, pop_error *error) {
    pop_status status = pop_schedule_measure(&job->schedule, error);
    return status ? status
                  : job->plan->sample(job->plan->context, pop_tick(job->sim), job->schedule.columns,
                                      error);
}

static void advance(run *job) {
    const pop_plan *plan = job->plan;
    uint64_t tick = pop_tick(job->sim), ticks = MIN(plan->until - tick, job->stretch);
    uint64_t clear = pop_schedule_clear_ticks(&job->schedule);
    ticks = MIN(ticks, clear);
    if (plan->sample && plan->every)
        ticks = MIN(ticks, plan->every - tick % plan->every);
    if (job->next_visit > tick)
        ticks = MIN(ticks, job->next_visit - tick);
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

static pop_status visit(run *job, bool last, pop_error *error) {
    const pop_plan *plan = job->plan;
    uint64_t tick = pop_tick(job->sim);
    if (!plan->visit || (!last && tick < job->next_visit))
        return POP_OK;
    job->next_visit = UINT64_MAX;
    return plan->visit(plan->context, tick, last ? NULL : &job->next_visit, error);
}

static pop_status follow_plan(run *job, pop_error *error) {
    const pop_plan *plan = job->plan;
    uint64_t first = pop_tick(job->sim), sampled = UINT64_MAX;
    for (;;) {
        bool ended;
        pop_status status = pop_sim_status(job->sim, error);
        if (status || (status = pop_schedule_arrive(&job->schedule, &ended, error)))
            return status;
        uint64_t tick = pop_tick(job->sim);
        bool done = ended || tick >= plan->until, stopped = !done && plan->stop && *plan->stop;
        bool due = tick == first || done || stopped || (plan->every && tick % plan->every == 0);
        if (plan->sample && due && tick != sampled) {
            if ((status = sample(job, error)))
                return status;
            sampled = tick;
        }
        if ((status = visit(job, done || stopped, error)))
            return status;
        if (done || stopped)
            return done ? POP_OK
                        : pop_error_set(error, POP_ESTOPPED, "stopped at tick %" PRIu64, tick);
        advance(job);
    }
}

pop_status pop_sim_run(pop_sim *sim, const pop_plan *plan, double *step_seconds, pop_error *error) {
    run job = {.sim = sim, .plan = plan, .stretch = 1, .reported_at = pop_seconds()};
    pop_status status = pop_schedule_start(&job.schedule, sim, plan, error);
    if (!status)
        status = follow_plan(&job, error);
    if (step_seconds)
        *step_seconds = job.step_seconds;
    pop_schedule_free(&job.schedule);
    return status;
}
