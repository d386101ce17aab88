/* What a study will cost, from trial runs at points spread over it. */
#include "study/crew.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "study/plan.h"
#include "study/series_code.h"

#include <populace/search.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUICK_SECONDS 0.01
enum { FEW_TRIALS = 4, MANY_TRIALS = 64 };

/* What the store and the tables add to the numbers themselves, as `make bench` measures it. */
#define RUN_OVERHEAD_SECONDS 10e-6
#define VALUE_SECONDS 40e-9
#define STORE_MEMORY 20e6
enum { RUN_BYTES = 110, POINT_BYTES = 100, NAME_BYTES = 16, VALUE_BYTES = 8 };

typedef struct {
    double seconds, values, measure_bytes, series_bytes, peak_bytes;
} totals;

/* The first and the last point, which are often the extremes, and then an even scatter. */
static uint64_t trial_point(uint32_t trial, uint64_t points) {
    return trial == 1 ? points - 1 : (uint64_t)(fmod(trial * 0.6180339887, 1) * (double)points);
}

static pop_status list_trials(const pop_crew *crew, uint32_t count, pop_bytes *jobs,
                              pop_error *error) {
    const pop_study_outline *outline = crew->outline;
    pop_search *search = NULL;
    pop_status status =
        outline->is_search ? pop_search_create(crew->study, &search, error) : POP_OK;
    const pop_search_batch *batch = search ? pop_search_ask(search) : NULL;
    jobs->size = 0;
    for (uint32_t i = 0; i < count && !status; i++) {
        double values[POP_MAX_FACTORS];
        uint64_t point = trial_point(i, batch ? batch->point_count : outline->point_count);
        if (!batch)
            pop_study_point(crew->study, point, values);
        pop_job job = {.replicate = i, .flags = POP_JOB_TRIAL | (batch ? 0 : POP_JOB_SERIES)};
        if (!pop_job_append(jobs, crew->study, job,
                            batch ? batch->values + point * outline->factor_count : values))
            status = pop_error_no_memory(error);
    }
    pop_search_free(search);
    return status;
}

static double text_bytes(const double *values, size_t count) {
    size_t bytes = count;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(pop_number_format(values[i], false).text);
    return (double)bytes;
}

static pop_status add_up(const pop_crew *crew, totals *sum, pop_estimate *estimate,
                         pop_error *error) {
    const pop_study_outline *outline = crew->outline;
    const char *at = crew->results.data, *end = at + crew->results.size;
    pop_bytes series = {0};
    pop_status status = POP_OK;
    size_t columns = outline->series_count + 1, rows = 0;
    for (pop_job_record_view record;
         pop_job_record_next(&at, end, outline->measure_count, &record) &&
         !(status = pop_series_decode(record.series, record.head->series_size, columns, &series,
                                      &rows, error));) {
        const pop_job_record *head = record.head;
        estimate->trials++;
        if (head->status && !estimate->failures++)
            snprintf(estimate->failure, sizeof estimate->failure, "%s", record.reason);
        sum->seconds += head->status == POP_RUN_TIMED_OUT ? outline->time_limit : head->seconds;
        sum->measure_bytes += text_bytes(record.measures, outline->measure_count);
        /* A trial that was cut short has no series to measure. */
        bool guess = !head->status && !rows && head->job.flags & POP_JOB_SERIES && columns > 1;
        double samples = (double)(guess ? outline->sample_count : rows);
        sum->values += samples * (double)columns;
        sum->series_bytes += samples * NAME_BYTES +
                             (guess ? samples * (double)columns * VALUE_BYTES
                                    : text_bytes((const double *)series.data, rows * columns) +
                                          (double)head->series_size);
        sum->peak_bytes = fmax(sum->peak_bytes, (double)head->heap_bytes);
    }
    free(series.data);
    return status;
}

static pop_status try_runs(pop_crew *crew, uint32_t count, totals *sum, pop_estimate *estimate,
                           pop_error *error) {
    *sum = (totals){0};
    *estimate = (pop_estimate){0};
    pop_bytes jobs = {0};
    uint32_t cores = crew->options.cores;
    crew->options.cores = 1;
    pop_status status = list_trials(crew, count, &jobs, error);
    if (!status && !(status = pop_crew_do_jobs(crew, jobs.data, jobs.size, 0, error)))
        status = add_up(crew, sum, estimate, error);
    crew->options.cores = cores;
    free(jobs.data);
    return status;
}

pop_status pop_crew_estimate_shard(pop_crew *crew, uint32_t shard_count, pop_estimate *estimate,
                                   pop_error *error) {
    const pop_study_outline *outline = crew->outline;
    double runs = ceil((double)outline->run_count / fmax(shard_count, 1));
    double points = (double)outline->point_count;
    totals sum;
    pop_status status = pop_study_check_shards(crew->study, shard_count, error);
    if (!status)
        status = try_runs(crew, (uint32_t)fmin(runs, FEW_TRIALS), &sum, estimate, error);
    if (!status && runs > MANY_TRIALS && !estimate->failures &&
        sum.seconds < QUICK_SECONDS * FEW_TRIALS)
        status = try_runs(crew, MANY_TRIALS, &sum, estimate, error);
    if (status)
        return status;
    double trials = estimate->trials, each = sum.peak_bytes + (double)crew->worker_bytes;
    double fit = fmax(1, (double)crew->options.memory / (each + 1));
    estimate->runs = (uint64_t)runs;
    estimate->workers = (uint32_t)fmin(fmin(crew->most, fit), runs);
    estimate->threads = (uint32_t)fmax(1, (double)crew->options.cores / estimate->workers);
    estimate->run_seconds = sum.seconds / trials;
    estimate->seconds =
        ceil(runs / fmin(estimate->workers, crew->options.cores)) * estimate->run_seconds +
        runs * (RUN_OVERHEAD_SECONDS + VALUE_SECONDS * sum.values / trials);
    estimate->memory_bytes = STORE_MEMORY + each * estimate->workers;
    /* A summary has the mean of each measure, and six more numbers if there are replicates. */
    double measure_bytes = sum.measure_bytes / trials, measures = outline->measure_count;
    double level_bytes = 10.0 * outline->factor_count;
    double summary_bytes =
        outline->replicates > 1 ? 7 * 16 * measures : 2 * measure_bytes + 8 * measures;
    estimate->disk_bytes = runs * (RUN_BYTES + level_bytes + measure_bytes + 8 * measures +
                                   sum.series_bytes / trials) +
                           points * (POINT_BYTES + 2 * level_bytes) +
                           fmin(points, runs) * (level_bytes + summary_bytes);
    return POP_OK;
}

pop_status pop_crew_estimate(pop_crew *crew, pop_estimate *estimate, pop_error *error) {
    return pop_crew_estimate_shard(crew, 1, estimate, error);
}
