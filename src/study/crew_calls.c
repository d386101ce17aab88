/* A crew's work with no folder: a table of points, or a chunk of another process's sweep. */
#include "study/crew.h"

#include "base/error.h"
#include "base/text.h"
#include "study/plan.h"
#include "study/series_code.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pop_crew *crew;
    uint64_t count, taken, done;
    const char *jobs;                 /**< either these */
    const pop_evaluation *evaluation; /**< or this */
    pop_bytes series;
} call;

static pop_status look(void *context, pop_outlook *outlook, POP_UNUSED pop_error *error) {
    const call *self = context;
    *outlook = (pop_outlook){self->count - self->taken, self->done == self->count};
    return POP_OK;
}

static pop_status take_listed(void *context, uint32_t most, pop_bytes *jobs, pop_error *error) {
    call *self = context;
    size_t size = pop_job_size(self->crew->outline);
    for (; most && self->taken < self->count; most--)
        if (!pop_bytes_append(jobs, self->jobs + self->taken++ * size, size))
            return pop_error_no_memory(error);
    return POP_OK;
}

static pop_status keep_records(void *context, const char *records, size_t size, pop_error *error) {
    call *self = context;
    pop_job_record_view record;
    for (const char *at = records;
         pop_job_record_next(&at, records + size, self->crew->outline->measure_count, &record);)
        self->done++;
    return pop_bytes_append(&self->crew->results, records, size) ? POP_OK
                                                                 : pop_error_no_memory(error);
}

pop_status pop_crew_do_jobs(pop_crew *crew, const char *jobs, size_t size, size_t offset,
                            pop_error *error) {
    call self = {.crew = crew, .count = size / pop_job_size(crew->outline), .jobs = jobs};
    crew->results.size = 0;
    if (!pop_bytes_extend(&crew->results, offset))
        return pop_error_no_memory(error);
    return pop_crew_work(
        crew, &(pop_feed){look, take_listed, keep_records, &self, POP_FEED_PATIENCE_MS}, error);
}

pop_status pop_crew_run_chunk(pop_crew *crew, const void *chunk, size_t size, const void **results,
                              size_t *results_size, pop_error *error) {
    pop_chunk_header header = {0};
    if (size >= sizeof header)
        memcpy(&header, chunk, sizeof header);
    if (header.study != crew->stamp || (size - sizeof header) % pop_job_size(crew->outline))
        return pop_error_set(error, POP_EINPUT,
                             "these runs are of another plan, model, input or version of Populace "
                             "than this process has");
    pop_status status = pop_crew_do_jobs(crew, (const char *)chunk + sizeof header,
                                         size - sizeof header, sizeof header, error);
    if (status)
        return status;
    *results = memcpy(crew->results.data, &header, sizeof header);
    *results_size = crew->results.size;
    return POP_OK;
}

static pop_status take_points(void *context, uint32_t most, pop_bytes *jobs, pop_error *error) {
    call *self = context;
    const pop_evaluation *table = self->evaluation;
    uint32_t factors = self->crew->outline->factor_count;
    for (; most && self->taken < self->count; most--, self->taken++) {
        pop_job job = {.point = self->taken / table->replicates,
                       .replicate =
                           table->first_replicate + (uint32_t)(self->taken % table->replicates),
                       .flags = table->keep_series ? POP_JOB_SERIES : 0};
        if (!pop_job_append(jobs, self->crew->study, job,
                            factors ? table->values + job.point * factors : NULL))
            return pop_error_no_memory(error);
    }
    return POP_OK;
}

static pop_status deliver(call *self, const pop_job_record_view *record, pop_error *error) {
    const pop_evaluation *table = self->evaluation;
    const pop_study_outline *outline = self->crew->outline;
    const pop_job_record *head = record->head;
    pop_evaluated_run run = {.point = head->job.point,
                             .replicate = head->job.replicate - table->first_replicate,
                             .seed = head->job.seed,
                             .tick = head->tick,
                             .state_hash = head->state_hash,
                             .status = (pop_run_status)head->status,
                             .reason = record->reason,
                             .measures = record->measures};
    if (run.status && !table->statuses)
        return pop_error_set(error, POP_EMODEL, "%s (at point %" PRIu64 ", with seed %" PRIu64 ")",
                             run.reason, run.point, run.seed);
    size_t index = run.point * table->replicates + run.replicate;
    if (table->statuses)
        table->statuses[index] = run.status;
    if (table->measures)
        memcpy(table->measures + index * outline->measure_count, run.measures,
               outline->measure_count * sizeof(double));
    self->done++;
    if (!table->each)
        return POP_OK;
    pop_status status =
        pop_series_decode(record->series, head->series_size, outline->series_count + 1,
                          &self->series, &run.sample_count, error);
    run.series = (const double *)self->series.data;
    if (!status)
        table->each(table->context, &run);
    return status;
}

static pop_status deliver_all(void *context, const char *records, size_t size, pop_error *error) {
    call *self = context;
    pop_status status = POP_OK;
    pop_job_record_view record;
    for (const char *at = records;
         !status &&
         pop_job_record_next(&at, records + size, self->crew->outline->measure_count, &record);)
        status = deliver(self, &record, error);
    return status;
}

/* A label's value picks a text, and a tick becomes a count. The engine judges the other values. */
static pop_status check_values(const pop_study *study, const pop_evaluation *table,
                               pop_error *error) {
    uint32_t factors = study->outline.factor_count;
    for (uint64_t i = 0; i < table->point_count * factors; i++) {
        const pop_factor *factor = &study->factors[i % factors];
        const pop_param_def *param = factor->param;
        double value = table->values[i];
        if (param ? !pop_factor_has_labels(factor) : value == (double)INFINITY)
            continue;
        double most = !param                    ? (double)study->outline.steps
                      : param->kind == POP_BOOL ? 1
                      : factor->tables          ? factor->table_count - 1
                                                : param->choice_count - 1;
        double least = param ? 0 : (double)study->first_tick;
        if (!(value >= least && value <= most && value == floor(value)))
            return pop_error_set(
                error, POP_EINPUT,
                "%s is %s at point %" PRIu64 "; it takes a whole number from %.0f to %.0f",
                factor->name, pop_number_format(value, false).text, i / factors, least, most);
    }
    return POP_OK;
}

pop_status pop_crew_evaluate(pop_crew *crew, const pop_evaluation *evaluation, pop_error *error) {
    call self = {.crew = crew, .evaluation = evaluation};
    if (evaluation->replicates > UINT32_MAX - evaluation->first_replicate ||
        __builtin_mul_overflow(evaluation->point_count, evaluation->replicates, &self.count))
        return pop_error_set(error, POP_EINPUT, "that is too many runs");
    if (check_values(crew->study, evaluation, error))
        return POP_EINPUT;
    pop_status status = pop_crew_work(
        crew, &(pop_feed){look, take_points, deliver_all, &self, POP_FEED_PATIENCE_MS}, error);
    free(self.series.data);
    return status;
}
