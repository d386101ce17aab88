/* What becomes of the jobs that were handed out (see crew.h). */
#include "study/shift.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define BATCH_SECONDS 0.025
#define GRACE_SECONDS 0.5
#define CALM_SECONDS 2.0

static pop_status put_back(pop_shift *work, const pop_seat *seat, size_t first, pop_error *error) {
    return pop_bytes_append(&work->crew->backlog, pop_shift_job(work, seat, first),
                            (pop_shift_job_count(work, seat) - first) * work->job_size)
               ? POP_OK
               : pop_error_no_memory(error);
}

static void make_room(pop_crew *crew, const pop_seat *seat) {
    crew->allowed = (uint32_t)MIN(crew->allowed, seat->terms.sharers / 2);
    crew->calm_seconds = 0;
}

static void adapt(pop_crew *crew, size_t runs, double seconds, uint64_t peak_bytes) {
    double fitting = BATCH_SECONDS * (double)runs / fmax(seconds, 1e-9);
    crew->batch = (uint32_t)fmax(1, fmin(fitting, fmin(4.0 * crew->batch, crew->most_batch)));
    crew->calm_seconds =
        peak_bytes < pop_crew_memory_share(crew) / 4 ? crew->calm_seconds + seconds : 0;
    if (crew->calm_seconds > CALM_SECONDS) {
        crew->allowed = (uint32_t)MIN(2 * (uint64_t)crew->allowed, crew->most);
        crew->calm_seconds = 0;
    }
}

pop_status pop_shift_take_records(pop_shift *work, pop_seat *seat, const char *records, size_t size,
                                  bool crowded, pop_error *error) {
    pop_crew *crew = work->crew;
    size_t runs = 0;
    uint64_t peak_bytes = 0;
    double seconds = 0;
    const char *at = records;
    for (pop_job_record_view record;
         size && pop_job_record_next(&at, records + size, crew->outline->measure_count, &record);
         runs++) {
        seconds += record.head->seconds;
        peak_bytes = record.head->heap_bytes > peak_bytes ? record.head->heap_bytes : peak_bytes;
    }
    if (runs > pop_shift_job_count(work, seat) || (!runs && !crowded))
        return pop_error_set(error, POP_EIO, "a worker's results do not match its runs");
    seat->state = POP_SEAT_IDLE;
    if (crowded)
        make_room(crew, seat);
    else
        adapt(crew, runs, seconds, peak_bytes);
    pop_status status = put_back(work, seat, runs, error);
    return status || !runs ? status : work->feed->give(work->feed->context, records, size, error);
}

static pop_status blame(pop_shift *work, const pop_seat *seat, pop_run_status status,
                        const char *reason, pop_error *error) {
    pop_bytes *records = &work->crew->records;
    records->size = 0;
    if (!pop_job_record_append_failure(records, work->crew->outline, pop_shift_job(work, seat, 0),
                                       status, reason))
        return pop_error_no_memory(error);
    return work->feed->give(work->feed->context, records->data, records->size, error);
}

static pop_status suspect_all(pop_shift *work, const pop_seat *seat, pop_error *error) {
    for (size_t i = 0; i < pop_shift_job_count(work, seat); i++)
        pop_shift_job(work, seat, i)->flags |= POP_JOB_SUSPECT;
    return put_back(work, seat, 0, error);
}

static pop_status mourn(pop_shift *work, pop_seat *seat, pop_error *error) {
    pop_error how, reason;
    pop_seat_vacate(seat, &how);
    if (!(pop_shift_job(work, seat, 0)->flags & POP_JOB_SUSPECT))
        return suspect_all(work, seat, error);
    if (seat->terms.sharers > 1 && strstr(how.message, "memory")) {
        make_room(work->crew, seat);
        return put_back(work, seat, 0, error);
    }
    pop_error_set(&reason, POP_EMODEL, "the model %s", how.message);
    return blame(work, seat, POP_RUN_CRASHED, reason.message, error);
}

static pop_status hear(pop_shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    const pop_message *message = &crew->message;
    if (seat->state == POP_SEAT_STARTING)
        return pop_seat_greet(crew, seat, error);
    if (seat->state == POP_SEAT_IDLE) {
        pop_seat_vacate(seat, NULL);
        return POP_OK;
    }
    if (!pop_message_receive(seat->worker.channel, &crew->message))
        return errno == ENOMEM ? pop_error_no_memory(error) : mourn(work, seat, error);
    seat->heard_at = crew->clock;
    if (message->kind == POP_CREW_DONE || message->kind == POP_CREW_CROWDED)
        return pop_shift_take_records(work, seat, message->data, message->size,
                                      message->kind == POP_CREW_CROWDED, error);
    return message->kind == POP_CREW_ALIVE ? POP_OK : pop_crew_pass_refusal(crew, error);
}

static pop_status end_if_overdue(pop_shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    double limit = crew->outline->time_limit, slack = POP_HAND_BACK_SECONDS + GRACE_SECONDS;
    bool late = limit > 0 && crew->clock - seat->sent_at > limit + slack;
    if (!late && crew->clock - seat->heard_at <
                     crew->options.hang_seconds + seat->terms.beat_seconds + slack)
        return POP_OK;
    pop_seat_vacate(seat, NULL);
    /* Finding the guilty job of a batch means waiting twice, so there are no more batches. */
    crew->batch = crew->most_batch = 1;
    if (pop_shift_job_count(work, seat) > 1)
        return suspect_all(work, seat, error);
    pop_error reason;
    if (late)
        pop_explain_time_limit(crew->outline, &reason);
    else
        pop_error_set(&reason, POP_ESTOPPED, "no tick ended for %s s",
                      pop_number_format(crew->options.hang_seconds, false).text);
    return blame(work, seat, late ? POP_RUN_TIMED_OUT : POP_RUN_HUNG, reason.message, error);
}

pop_status pop_shift_collect(pop_shift *work, int patience_ms, pop_error *error) {
    pop_crew *crew = work->crew;
    for (uint32_t i = 0; i < crew->most; i++) {
        const pop_worker *worker = &crew->seats[i].worker;
        crew->polls[i] = (struct pollfd){worker->pid ? worker->channel : -1, POLLIN, 0};
    }
    bool interrupted = poll(crew->polls, crew->most, patience_ms) < 0;
    double now = pop_seconds();
    crew->clock += fmin(now - crew->looked_at, 1);
    crew->looked_at = now;
    /* First, since a signal that stops us may also have ended the workers. */
    if (!pop_crew_goes_on(crew))
        return pop_error_set(error, POP_ESTOPPED, "stopped");
    pop_status status = POP_OK;
    for (uint32_t i = 0; i < crew->most && !status && !interrupted; i++)
        if (crew->polls[i].revents)
            status = hear(work, &crew->seats[i], error);
        else if (crew->seats[i].state == POP_SEAT_BUSY)
            status = end_if_overdue(work, &crew->seats[i], error);
    return status;
}
