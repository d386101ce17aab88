/* Does a job again and again, and refuses it another allocation each time. */
#ifndef POP_TESTS_ALLOCATION_TRIALS_H
#define POP_TESTS_ALLOCATION_TRIALS_H

#include "support/failing_allocator.h"
#include "support/testing.h"

#include <limits.h>
#include <stdio.h>

/** For a job's calls. Does nothing after a failure. */
#define THEN(call) (status = status ? status : (call))

typedef struct {
    const char *name;
    /** Frees all that it makes, and writes all that it learns to `told`. */
    pop_status (*run)(const void *given, pop_error *error);
    const void *given;
    /** These may be NULL, and are refused nothing. `after` says whether the files are sound. */
    void (*before)(void);
    bool (*after)(pop_status status);
    bool repeated; /**< after a failure it is run again, and must then give the right result */
    long stride;   /**< above 1, the trials pass over some allocations unless `thorough` */
} allocation_job;

static FILE *told;
static bool thorough;
static uint64_t told_hash;
static const char *job_in_trial;
static long trial_faults;

static ssize_t hear(void *context __attribute__((unused)), const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        told_hash = (told_hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return (ssize_t)size;
}

/** Also returns the file, which must be small. A missing one is empty. */
static const char *tell_file(const char *path) {
    static char contents[1 << 18];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(contents, 1, sizeof contents - 1, file) : 0;
    if (file)
        fclose(file);
    fwrite(contents, 1, size, told);
    contents[size] = '\0';
    return contents;
}

typedef struct {
    pop_status status;
    pop_error error;
    uint64_t hash;
    long asked, leaked;
    bool files_sound, complete;
} trial_outcome;

static trial_outcome run_trial(const allocation_job *job, long first, long last) {
    trial_outcome outcome = {0};
    if (job->before)
        job->before();
    told_hash = 1;
    long live = allocator.live;
    allocator.asked = 0;
    allocator.first = first;
    allocator.last = last;
    job_in_trial = job->name;
    outcome.status = job->run(job->given, &outcome.error);
    job_in_trial = NULL;
    allocator.last = 0;
    outcome.asked = allocator.asked;
    outcome.leaked = allocator.live - live;
    outcome.files_sound = !(outcome.status && job->repeated && job->run(job->given, NULL)) &&
                          (!job->after || job->after(outcome.status));
    outcome.complete = !outcome.status || job->repeated;
    fflush(told);
    outcome.hash = told_hash;
    return outcome;
}

static const char *trial_fault(const trial_outcome *outcome, uint64_t right_hash) {
    if (!outcome->files_sound)
        return "a damaged or stray file";
    if (outcome->complete && outcome->hash != right_hash)
        return "a wrong result";
    if (outcome->status && (outcome->status != POP_ENOMEM || outcome->error.status != POP_ENOMEM))
        return "another status";
    if (outcome->status && !strstr(outcome->error.message, "memory"))
        return "another message";
    return outcome->leaked ? "a leak" : NULL;
}

static void report_trial(const char *job, const char *fault, const char *message) {
    print_error("%s: refusing allocation %ld gives %s: %.200s\n", job, allocator.first, fault,
                message);
    backtrace_symbols_fd(allocator.callers, allocator.depth, STDERR_FILENO);
}

/** Refuses each allocation alone, which shows a failure that is passed over, and then with all
 *  later ones, which shows a clean-up that needs memory. */
static void expect_clean_failures(allocation_job job) {
    run_trial(&job, 0, 0); /* the libraries keep what they load on first use */
    trial_outcome right = run_trial(&job, 0, 0);
    expect_ok(right.status, &right.error);
    assert_true(right.files_sound);
    assert_int_equal(right.leaked, 0);
    long errors = 0, stride = job.stride && !thorough ? job.stride : 1;
    for (long nth = 1; nth <= right.asked; nth += stride)
        for (int all_later = 0; all_later < 2; all_later++) {
            trial_outcome outcome = run_trial(&job, nth, all_later ? LONG_MAX : nth);
            const char *fault = trial_fault(&outcome, right.hash);
            errors += outcome.status != POP_OK;
            if (fault) {
                report_trial(job.name, fault, outcome.error.message);
                trial_faults++;
                break;
            }
        }
    if (thorough)
        print_message("%s: %ld allocations\n", job.name, right.asked);
    assert_true(errors > 0);
}

/** A cmocka tear-down, which fails the test if any trial had a fault. */
static int end_trials(void **state __attribute__((unused))) {
    allocator.last = 0;
    if (job_in_trial)
        report_trial(job_in_trial, "a crash", "");
    job_in_trial = NULL;
    long faults = trial_faults;
    trial_faults = 0;
    return faults ? -1 : 0;
}

static void start_trials(int argc, char **argv) {
    static char buffer[BUFSIZ];
    thorough = argc > 1 && strcmp(argv[1], "--thorough") == 0;
    told = fopencookie(NULL, "w", (cookie_io_functions_t){.write = hear});
    setvbuf(told, buffer, _IOFBF, sizeof buffer);
    backtrace(allocator.callers, 1); /* its first call allocates */
}

#endif
