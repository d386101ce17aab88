/* Many seeds of one setting: each worker has one simulation, and resets it between runs. */
#include <populace/study.h>

#include "base/error.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PROGRESS_SECONDS 0.1

/* A run's memory is only known at tick 0, and may grow. */
enum { ROOM_TO_GROW = 3 };

typedef struct {
    pop_sim *sim;
    pop_reducer *reducers;
    uint32_t columns;
    uint32_t failed_run;
    pop_error failure;
} worker;

typedef struct {
    const pop_model *model;
    const pop_replicates *replicates;
    uint64_t first;
    double *measures;
    uint64_t *hashes;
    uint32_t threads_per_run;
    worker *workers;
    _Atomic uint32_t done;
    _Atomic uint64_t needed; /**< runs after one that failed are not needed */
    double reported_at;
} batch;

uint64_t pop_replicate_seed(uint64_t seed, uint64_t replicate) {
    /* Each step permutes 48 bits and keeps 0. Plain addition would have seeds 1 and 2 share all
     * their replicates but one. */
    const uint64_t mask = ((uint64_t)1 << 48) - 1;
    for (int round = 0; round < 3; round++) {
        replicate = replicate * 0x9E3779B97F4Bu & mask;
        replicate ^= replicate >> 24;
    }
    return seed ^ replicate;
}

size_t pop_model_measure_count(const pop_model *model) {
    return (size_t)pop_model_column_count(model) * POP_REDUCTION_COUNT;
}

static pop_status reduce_sample(void *context, uint64_t tick, const double *columns,
                                POP_UNUSED pop_error *error) {
    worker *self = context;
    for (uint32_t column = 0; tick && column < self->columns; column++)
        pop_reducer_add(&self->reducers[column], tick, columns[column]);
    return POP_OK;
}

static uint64_t seed_of(const batch *job, uint32_t run) {
    return pop_replicate_seed(job->replicates->options.seed, job->first + run);
}

static pop_status build(const batch *job, worker *self, uint32_t run, pop_error *error) {
    if (self->sim)
        return pop_sim_reset(self->sim, seed_of(job, run), error);
    self->columns = pop_model_column_count(job->model);
    if (!self->reducers && !(self->reducers = calloc(self->columns + 1, sizeof(pop_reducer))))
        return pop_error_no_memory(error);
    pop_options options = job->replicates->options;
    options.seed = seed_of(job, run);
    options.threads = job->threads_per_run;
    options.reseed = true;
    const pop_scenario *scenario = job->replicates->scenario;
    return scenario ? pop_scenario_build(scenario, &options, &self->sim, error)
                    : pop_sim_create(job->model, &options, &self->sim, error);
}

static pop_status measure(const batch *job, worker *self, uint32_t run, pop_error *error) {
    const pop_replicates *replicates = job->replicates;
    pop_plan plan = {.until = replicates->steps,
                     .events = replicates->events,
                     .event_count = replicates->event_count,
                     .stop_when = replicates->stop_when,
                     .sample = reduce_sample,
                     .every = 1,
                     .context = self,
                     .stop = replicates->stop};
    memset(self->reducers, 0, self->columns * sizeof(pop_reducer));
    pop_status status = pop_sim_run(self->sim, &plan, NULL, error);
    double *measures = job->measures + run * pop_model_measure_count(job->model);
    for (uint32_t column = 0; column < self->columns; column++)
        for (pop_reduction reduction = 0; reduction < POP_REDUCTION_COUNT; reduction++)
            *measures++ = pop_reducer_result(&self->reducers[column], reduction);
    return status || !job->hashes ? status : pop_sim_hash(self->sim, &job->hashes[run], error);
}

static void note_failure(batch *job, worker *self, uint32_t run, const pop_error *cause) {
    self->failed_run = run;
    self->failure = *cause;
    if (cause->status == POP_EMODEL)
        pop_error_append(&self->failure, " (in the run with seed %" PRIu64 ")", seed_of(job, run));
    pop_lower_to(&job->needed, run);
}

static void report_progress(batch *job) {
    double now = pop_seconds();
    if (now - job->reported_at < PROGRESS_SECONDS)
        return;
    job->reported_at = now;
    job->replicates->progress(job->replicates->context, job->done);
}

static void run_some(void *context, uint32_t first, uint32_t end, uint32_t index) {
    batch *job = context;
    worker *self = &job->workers[index];
    for (uint32_t run = first; run < end && run < job->needed; run++) {
        pop_error cause;
        if (build(job, self, run, &cause) || measure(job, self, run, &cause))
            note_failure(job, self, run, &cause);
        job->done++;
        if (index == 0 && job->replicates->progress)
            report_progress(job);
    }
}

/* Builds one run to see how many fit. If that fails, so will the run itself, which reports it. */
static uint32_t workers_that_fit(batch *job, uint32_t wanted) {
    if (build(job, job->workers, 0, NULL))
        return 1;
    size_t each = ROOM_TO_GROW * pop_sim_heap_bytes(job->workers->sim);
    size_t fit = pop_memory_available() / each + 1;
    return (uint32_t)MIN(wanted, fit);
}

pop_status pop_replicates_run(const pop_model *model, const pop_replicates *replicates,
                              uint64_t first, uint32_t count, double *measures, uint64_t *hashes,
                              pop_error *error) {
    uint32_t threads = pop_threads_chosen(replicates->options.threads);
    uint32_t workers = MIN(threads, count);
    batch job = {.model = model,
                 .replicates = replicates,
                 .first = first,
                 .measures = measures,
                 .hashes = hashes,
                 .threads_per_run = workers > 1 ? 1 : threads,
                 .workers = calloc(workers + 1, sizeof(worker)),
                 .needed = count,
                 .reported_at = pop_seconds()};
    if (!job.workers)
        return pop_error_no_memory(error);
    pop_parallel_for(workers > 1 ? workers_that_fit(&job, workers) : 1, count, 1, run_some, &job);
    pop_status status = POP_OK;
    for (worker *self = job.workers; self < job.workers + workers; self++) {
        if (self->failure.status && self->failed_run == job.needed)
            status = pop_error_set(error, self->failure.status, "%s", self->failure.message);
        pop_sim_free(self->sim);
        free(self->reducers);
    }
    free(job.workers);
    return status;
}
