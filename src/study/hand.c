#include "study/hand.h"

#include "base/error.h"
#include "base/parallel.h"

#define TRIAL_SECONDS 0.3

enum { MOST_RECORD_BYTES = 1 << 20 };

typedef struct {
    const pop_hand *hand;
    bool is_trial, abandoned;
    volatile sig_atomic_t stop;
    /* Of a trial. Timing from the first report leaves the building out of the pace. */
    double first_report_at, seconds_left;
    uint64_t first_report_tick;
} watch;

static void on_progress(void *context, uint64_t tick) {
    watch *run = context;
    if (!run->hand->beat(run->hand->context))
        run->stop = run->abandoned = true;
    if (!run->is_trial || run->stop)
        return;
    double now = pop_seconds();
    if (!run->first_report_at) {
        run->first_report_at = now;
        run->first_report_tick = tick;
    } else if (now - run->first_report_at > TRIAL_SECONDS && tick > run->first_report_tick) {
        run->seconds_left = (double)(pop_study_describe(run->hand->study)->steps - tick) *
                            (now - run->first_report_at) / (double)(tick - run->first_report_tick);
        run->stop = true;
    }
}

static pop_status accept_terms(pop_hand *hand, pop_terms terms, pop_error *error) {
    bool same = terms.threads == hand->terms.threads && terms.memory == hand->terms.memory;
    hand->terms = terms;
    if (hand->runner && same)
        return POP_OK;
    pop_runner_free(hand->runner);
    hand->runner = NULL;
    pop_options options = pop_options_default();
    options.threads = terms.threads;
    options.memory_limit = terms.memory;
    options.device = hand->device;
    options.device_number = hand->device_number;
    return pop_runner_create(hand->study, &options, &hand->runner, error);
}

static pop_status do_job(pop_hand *hand, const pop_job *job, pop_bytes *records, bool *crowded,
                         pop_error *error) {
    const pop_study_outline *outline = pop_study_describe(hand->study);
    watch run = {.hand = hand, .is_trial = job->flags & POP_JOB_TRIAL};
    pop_run_request request = {.values = (const double *)(job + 1),
                               .seed = job->seed,
                               .keep_series = job->flags & POP_JOB_SERIES,
                               .stop = &run.stop,
                               .progress = on_progress,
                               .context = &run};
    pop_run_result result;
    pop_error reason;
    double start = pop_seconds();
    pop_status status = pop_runner_run(hand->runner, &request, &result, &reason);
    if (run.abandoned)
        return pop_error_set(error, POP_ESTOPPED, "stopped");
    /* The machine is at fault, and the run would succeed elsewhere. */
    if (status == POP_EIO)
        return pop_error_set(error, status, "%s", reason.message);
    if ((*crowded = status == POP_ENOMEM && hand->terms.sharers > 1))
        return POP_OK;
    if (result.timed_out)
        pop_explain_time_limit(outline, &reason);
    pop_job_record record = {.job = *job,
                             .tick = result.tick,
                             .state_hash = result.state_hash,
                             .heap_bytes = result.heap_bytes,
                             .seconds = pop_seconds() - start + run.seconds_left};
    bool fits = !status || run.stop
                    ? pop_job_record_append(records, outline, record, &result)
                    : pop_job_record_append_failure(
                          records, outline, job,
                          result.timed_out ? POP_RUN_TIMED_OUT : POP_RUN_FAILED, reason.message);
    return fits ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_hand_work(pop_hand *hand, pop_terms terms, const char *jobs, size_t size,
                         pop_bytes *records, bool *crowded, pop_error *error) {
    records->size = 0;
    *crowded = false;
    pop_status status = accept_terms(hand, terms, error);
    size_t job_size = pop_job_size(pop_study_describe(hand->study));
    double until = pop_seconds() + POP_HAND_BACK_SECONDS;
    for (size_t at = 0; !status && at + job_size <= size; at += job_size) {
        status = do_job(hand, (const pop_job *)(jobs + at), records, crowded, error);
        if (*crowded || records->size > MOST_RECORD_BYTES || pop_seconds() > until)
            break;
    }
    return status;
}
