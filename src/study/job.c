#include "study/job.h"

#include "base/error.h"
#include "base/text.h"
#include "study/series_code.h"

#include <math.h>
#include <string.h>

const char *pop_run_status_name(pop_run_status status) {
    static const char *const names[] = {"ok", "failed", "crashed", "timed_out", "hung"};
    return (unsigned)status <= POP_RUN_HUNG ? names[status] : "unknown";
}

bool pop_job_append(pop_bytes *jobs, const pop_study *study, pop_job job, const double *values) {
    job.seed = pop_study_seed(study, values, job.replicate);
    return pop_bytes_append(jobs, &job, sizeof job) &&
           pop_bytes_append(jobs, values, pop_study_describe(study)->factor_count * sizeof *values);
}

static size_t padding(size_t size) {
    return -size % 8;
}

static bool pad(pop_bytes *records) {
    return pop_bytes_append(records, &(uint64_t){0}, padding(records->size));
}

bool pop_job_record_append(pop_bytes *records, const pop_study_outline *outline,
                           pop_job_record record, const pop_run_result *result) {
    size_t start = records->size;
    if (!pop_bytes_extend(records, sizeof record) ||
        !pop_bytes_append(records, result->measures, outline->measure_count * sizeof(double)))
        return false;
    size_t series_start = records->size;
    if (record.job.flags & POP_JOB_SERIES && outline->series_count &&
        !pop_series_encode(records, result->series, result->sample_count,
                           outline->series_count + 1))
        return false;
    record.reason_size = 0;
    record.series_size = records->size - series_start;
    memcpy(records->data + start, &record, sizeof record);
    return pad(records);
}

bool pop_job_record_append_failure(pop_bytes *records, const pop_study_outline *outline,
                                   const pop_job *job, pop_run_status status, const char *reason) {
    pop_job_record record = {.job = *job, .status = status, .reason_size = strlen(reason) + 1};
    bool fits = pop_bytes_append(records, &record, sizeof record);
    for (uint32_t i = 0; fits && i < outline->measure_count; i++)
        fits = pop_bytes_append(records, &(double){NAN}, sizeof(double));
    return fits && pop_bytes_append(records, reason, record.reason_size) && pad(records);
}

bool pop_job_record_next(const char **at, const char *end, uint32_t measure_count,
                         pop_job_record_view *record) {
    size_t left = (size_t)(end - *at),
           fixed = sizeof(pop_job_record) + measure_count * sizeof(double);
    const pop_job_record *head = (const pop_job_record *)*at;
    if (left < fixed || head->series_size > left)
        return false;
    size_t size = fixed + head->reason_size + head->series_size;
    size += padding(size);
    const char *reason = *at + fixed;
    if (size > left || head->status > POP_RUN_HUNG ||
        (head->reason_size && reason[head->reason_size - 1]))
        return false;
    *record = (pop_job_record_view){head, (const double *)(head + 1),
                                    head->reason_size ? reason : "", reason + head->reason_size};
    *at += size;
    return true;
}

void pop_explain_time_limit(const pop_study_outline *outline, pop_error *reason) {
    pop_error_set(reason, POP_ESTOPPED, "the run passed the time limit of %s s",
                  pop_number_format(outline->time_limit, false).text);
}
