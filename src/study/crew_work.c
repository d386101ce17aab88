/* Handing out jobs, and what becomes of them (see crew.h). */
#include "study/crew.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define BATCH_SECONDS 0.025
#define GRACE_SECONDS 0.5
#define CALM_SECONDS 2.0

typedef struct {
    pop_crew *crew;
    const pop_feed *feed;
    size_t job_size;
    uint64_t ready;
} shift;

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static pop_job *job_at(const shift *work, const pop_seat *seat, size_t index) {
    return (pop_job *)(seat->order.data + sizeof(pop_terms) + index * work->job_size);
}

static size_t job_count(const shift *work, const pop_seat *seat) {
    return (seat->order.size - sizeof(pop_terms)) / work->job_size;
}

static uint64_t jobs_waiting(const shift *work) {
    return work->ready + work->crew->backlog.size / work->job_size;
}

static uint64_t memory_share(const pop_crew *crew) {
    uint64_t each = crew->options.memory / crew->allowed;
    return each > crew->worker_bytes ? each - crew->worker_bytes : 1;
}

/* ---- Answers ---- */

static pop_status put_back(shift *work, const pop_seat *seat, size_t first, pop_error *error) {
    return pop_bytes_append(&work->crew->backlog, job_at(work, seat, first),
                            (job_count(work, seat) - first) * work->job_size)
               ? POP_OK
               : pop_error_no_memory(error);
}

static void make_room(pop_crew *crew, const pop_seat *seat) {
    crew->allowed = (uint32_t)least(crew->allowed, seat->terms.sharers / 2);
    crew->calm_seconds = 0;
}

static void adapt(pop_crew *crew, size_t runs, double seconds, uint64_t peak_bytes) {
    double fitting = BATCH_SECONDS * (double)runs / fmax(seconds, 1e-9);
    crew->batch = (uint32_t)fmax(1, fmin(fitting, fmin(4.0 * crew->batch, crew->most_batch)));
    crew->calm_seconds = peak_bytes < memory_share(crew) / 4 ? crew->calm_seconds + seconds : 0;
    if (crew->calm_seconds > CALM_SECONDS) {
        crew->allowed = (uint32_t)least(2 * (uint64_t)crew->allowed, crew->most);
        crew->calm_seconds = 0;
    }
}

static pop_status take_records(shift *work, pop_seat *seat, const char *records, size_t size,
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
    if (runs > job_count(work, seat) || (!runs && !crowded))
        return pop_error_set(error, POP_EIO, "a worker's results do not match its runs");
    seat->state = POP_SEAT_IDLE;
    if (crowded)
        make_room(crew, seat);
    else
        adapt(crew, runs, seconds, peak_bytes);
    pop_status status = put_back(work, seat, runs, error);
    return status || !runs ? status : work->feed->give(work->feed->context, records, size, error);
}

static pop_status blame(shift *work, const pop_seat *seat, pop_run_status status,
                        const char *reason, pop_error *error) {
    pop_bytes *records = &work->crew->records;
    records->size = 0;
    if (!pop_job_record_append_failure(records, work->crew->outline, job_at(work, seat, 0), status,
                                       reason))
        return pop_error_no_memory(error);
    return work->feed->give(work->feed->context, records->data, records->size, error);
}

static pop_status suspect_all(shift *work, const pop_seat *seat, pop_error *error) {
    for (size_t i = 0; i < job_count(work, seat); i++)
        job_at(work, seat, i)->flags |= POP_JOB_SUSPECT;
    return put_back(work, seat, 0, error);
}

static pop_status mourn(shift *work, pop_seat *seat, pop_error *error) {
    pop_error how, reason;
    pop_seat_vacate(seat, &how);
    if (!(job_at(work, seat, 0)->flags & POP_JOB_SUSPECT))
        return suspect_all(work, seat, error);
    if (seat->terms.sharers > 1 && strstr(how.message, "memory")) {
        make_room(work->crew, seat);
        return put_back(work, seat, 0, error);
    }
    pop_error_set(&reason, POP_EMODEL, "the model %s", how.message);
    return blame(work, seat, POP_RUN_CRASHED, reason.message, error);
}

static pop_status hear(shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    const pop_message *message = &crew->message;
    if (seat->state == POP_SEAT_STARTING)
        return pop_seat_greet(crew, seat, error);
    if (seat->state == POP_SEAT_IDLE) {
        pop_seat_vacate(seat, NULL);
        return POP_OK;
    }
    if (!pop_message_receive(seat->worker.channel, &crew->message))
        return mourn(work, seat, error);
    seat->heard_at = crew->clock;
    if (message->kind == POP_CREW_DONE || message->kind == POP_CREW_CROWDED)
        return take_records(work, seat, message->data, message->size,
                            message->kind == POP_CREW_CROWDED, error);
    return message->kind == POP_CREW_ALIVE ? POP_OK : pop_crew_pass_refusal(crew, error);
}

static pop_status end_if_overdue(shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    double limit = crew->outline->time_limit, slack = POP_HAND_BACK_SECONDS + GRACE_SECONDS;
    bool late = limit > 0 && crew->clock - seat->sent_at > limit + slack;
    if (!late && crew->clock - seat->heard_at <
                     crew->options.hang_seconds + seat->terms.beat_seconds + slack)
        return POP_OK;
    pop_seat_vacate(seat, NULL);
    /* Finding the guilty job of a batch means waiting twice, so there are no more batches. */
    crew->batch = crew->most_batch = 1;
    if (job_count(work, seat) > 1)
        return suspect_all(work, seat, error);
    pop_error reason;
    if (late)
        pop_explain_time_limit(crew->outline, &reason);
    else
        pop_error_set(&reason, POP_ESTOPPED, "no tick ended for %s s",
                      pop_number_format(crew->options.hang_seconds, false).text);
    return blame(work, seat, late ? POP_RUN_TIMED_OUT : POP_RUN_HUNG, reason.message, error);
}

static pop_status collect(shift *work, int patience_ms, pop_error *error) {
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

/* ---- Orders ---- */

/* The last of the backlog, or new jobs. Batches shrink near the end, so that all finish together.
 */
static pop_status gather_jobs(shift *work, pop_bytes *order, pop_error *error) {
    pop_crew *crew = work->crew;
    pop_bytes *backlog = &crew->backlog;
    uint64_t most = least(crew->batch, jobs_waiting(work) / (2 * (uint64_t)crew->allowed) + 1);
    if (!backlog->size) {
        work->ready -= least(most, work->ready);
        return work->feed->take(work->feed->context, (uint32_t)most, order, error);
    }
    for (uint64_t taken = 0; taken < most && backlog->size; taken++) {
        const pop_job *job = (const pop_job *)(backlog->data + backlog->size - work->job_size);
        bool alone = job->flags & POP_JOB_SUSPECT;
        if (alone && taken)
            break;
        if (!pop_bytes_append(order, job, work->job_size))
            return pop_error_no_memory(error);
        backlog->size -= work->job_size;
        most = alone ? 0 : most;
    }
    return POP_OK;
}

static pop_status work_here(shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    bool crowded;
    pop_status status =
        pop_hand_work(&crew->hand, seat->terms, (const char *)job_at(work, seat, 0),
                      seat->order.size - sizeof(pop_terms), &crew->records, &crowded, error);
    return status ? status
                  : take_records(work, seat, crew->records.data, crew->records.size, false, error);
}

/* With fewer runs left than cores, each gets several threads. */
static pop_status give_order(shift *work, pop_seat *seat, uint32_t busy, pop_error *error) {
    pop_crew *crew = work->crew;
    uint64_t threads = crew->options.cores / least(crew->allowed, busy + jobs_waiting(work));
    pop_terms terms = {.memory = memory_share(crew),
                       .beat_seconds = crew->options.hang_seconds / 16,
                       .threads = threads ? (uint32_t)least(threads, POP_MAX_THREADS) : 1,
                       .sharers = crew->allowed};
    seat->order.size = 0;
    pop_status status = pop_bytes_append(&seat->order, &terms, sizeof terms)
                            ? gather_jobs(work, &seat->order, error)
                            : pop_error_no_memory(error);
    if (status || !job_count(work, seat))
        return status;
    seat->terms = terms;
    seat->state = POP_SEAT_BUSY;
    seat->sent_at = seat->heard_at = crew->clock;
    if (!crew->options.worker_command)
        return work_here(work, seat, error);
    /* If it has gone, the next round finds out. */
    pop_message_send(seat->worker.channel, POP_CREW_JOBS, seat->order.data, seat->order.size);
    return POP_OK;
}

static pop_status hand_out(shift *work, pop_error *error) {
    pop_crew *crew = work->crew;
    uint32_t busy = 0, starting = 0;
    uint64_t held = 0;
    for (uint32_t i = 0; i < crew->most; i++) {
        pop_seat *seat = &crew->seats[i];
        if (i >= crew->allowed && seat->state != POP_SEAT_BUSY)
            pop_seat_vacate(seat, NULL);
        busy += seat->state == POP_SEAT_BUSY;
        starting += seat->state == POP_SEAT_STARTING;
        held += seat->terms.memory;
    }
    pop_status status = POP_OK;
    for (pop_seat *seat = crew->seats; seat < crew->seats + crew->allowed && !status; seat++) {
        uint64_t others = held - seat->terms.memory;
        if (!jobs_waiting(work) || others + memory_share(crew) > crew->options.memory)
            continue;
        if (seat->state == POP_SEAT_IDLE || !crew->options.worker_command) {
            status = give_order(work, seat, busy++, error);
            held = others + seat->terms.memory;
        } else if (seat->state == POP_SEAT_EMPTY && starting++ < jobs_waiting(work)) {
            status = pop_seat_fill(crew, seat, error);
        }
    }
    return status;
}

pop_status pop_crew_work(pop_crew *crew, const pop_feed *feed, pop_error *error) {
    shift work = {.crew = crew, .feed = feed, .job_size = pop_job_size(crew->outline)};
    pop_outlook outlook = {0};
    pop_status status = collect(&work, 0, error);
    while (!status && !(status = feed->look(feed->context, &outlook, error)) && !outlook.finished) {
        work.ready = outlook.ready;
        if (!(status = hand_out(&work, error)))
            status = collect(&work, crew->options.worker_command ? feed->patience_ms : 0, error);
    }
    crew->backlog.size = 0;
    for (uint32_t i = 0; i < crew->most; i++)
        if (crew->seats[i].state == POP_SEAT_BUSY)
            pop_seat_vacate(&crew->seats[i], NULL);
    return status;
}
