/* Runs to do and runs done, as the bytes that pass between processes. Every piece is a multiple of
 * 8 bytes long. Both ends are the same release. */
#ifndef POP_STUDY_JOB_H
#define POP_STUDY_JOB_H

#include "base/bytes.h"

#include <populace/crew.h>

enum {
    POP_JOB_SERIES = 1,  /**< keep the series */
    POP_JOB_SUSPECT = 2, /**< a worker died with it, so it goes alone */
    POP_JOB_TRIAL = 4    /**< cut a long run short, and estimate its time */
};

/** The point's values follow it. */
typedef struct {
    uint64_t point; /**< the giver's own number */
    uint64_t seed;
    uint64_t rows; /**< of the tables, where a plan may have a point more than once */
    uint32_t replicate, flags;
} pop_job;

/** The measures, the reason with its terminator, and the coded series follow it. */
typedef struct {
    pop_job job;
    uint64_t tick, state_hash, heap_bytes;
    double seconds;
    uint32_t status, reason_size;
    uint64_t series_size;
} pop_job_record;

typedef struct {
    const pop_job_record *head;
    const double *measures;
    const char *reason;
    const void *series;
} pop_job_record_view;

/** Jobs or their records follow it. */
typedef struct {
    uint64_t study;  /**< a pop_fingerprint_stamp */
    uint64_t ticket; /**< says whose point numbers these are */
} pop_chunk_header;

static inline size_t pop_job_size(const pop_study_outline *outline) {
    return sizeof(pop_job) + outline->factor_count * sizeof(double);
}

/** Gives the job its seed. False if memory is short, here and below. */
bool pop_job_append(pop_bytes *jobs, const pop_study *study, pop_job job, const double *values);

/** Fills in the two sizes. */
bool pop_job_record_append(pop_bytes *records, const pop_study_outline *outline,
                           pop_job_record record, const pop_run_result *result);
bool pop_job_record_append_failure(pop_bytes *records, const pop_study_outline *outline,
                                   const pop_job *job, pop_run_status status, const char *reason);

/** Reads the record at `*at` and moves past it. False at the end, and at one that is not whole. */
bool pop_job_record_next(const char **at, const char *end, uint32_t measure_count,
                         pop_job_record_view *record);

/** The reason of a run that passed the time limit, however it was ended. */
void pop_explain_time_limit(const pop_study_outline *outline, pop_error *reason);

#endif
