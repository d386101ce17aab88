/* Handing out jobs, cores and memory (see crew.h). */
#include "study/shift.h"

#include "base/error.h"
#include "base/parallel.h"

static uint64_t jobs_waiting(const pop_shift *work) {
    return work->ready + work->crew->backlog.size / work->job_size;
}

/* The last of the backlog, or new jobs. Batches shrink near the end, so that all finish together.
 */
static pop_status gather_jobs(pop_shift *work, pop_bytes *order, pop_error *error) {
    pop_crew *crew = work->crew;
    pop_bytes *backlog = &crew->backlog;
    uint64_t most = MIN(crew->batch, jobs_waiting(work) / (2 * (uint64_t)crew->allowed) + 1);
    if (!backlog->size) {
        work->ready -= MIN(most, work->ready);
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

static pop_status work_here(pop_shift *work, pop_seat *seat, pop_error *error) {
    pop_crew *crew = work->crew;
    bool crowded;
    pop_status status =
        pop_hand_work(&crew->hand, seat->terms, (const char *)pop_shift_job(work, seat, 0),
                      seat->order.size - sizeof(pop_terms), &crew->records, &crowded, error);
    return status ? status
                  : pop_shift_take_records(work, seat, crew->records.data, crew->records.size,
                                           false, error);
}

/* With fewer runs left than cores, each gets several threads. */
static pop_status give_order(pop_shift *work, pop_seat *seat, uint32_t busy, pop_error *error) {
    pop_crew *crew = work->crew;
    uint64_t threads = crew->options.cores / MIN(crew->allowed, busy + jobs_waiting(work));
    pop_terms terms = {.memory = pop_crew_memory_share(crew),
                       .beat_seconds = crew->options.hang_seconds / 16,
                       .threads = threads ? (uint32_t)MIN(threads, POP_MAX_THREADS) : 1,
                       .sharers = crew->allowed};
    seat->order.size = 0;
    pop_status status = pop_bytes_append(&seat->order, &terms, sizeof terms)
                            ? gather_jobs(work, &seat->order, error)
                            : pop_error_no_memory(error);
    if (status || !pop_shift_job_count(work, seat))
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

static pop_status hand_out(pop_shift *work, pop_error *error) {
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
        if (!jobs_waiting(work) || others + pop_crew_memory_share(crew) > crew->options.memory)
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
    pop_shift work = {.crew = crew, .feed = feed, .job_size = pop_job_size(crew->outline)};
    pop_outlook outlook = {0};
    pop_status status = pop_shift_collect(&work, 0, error);
    while (!status && !(status = feed->look(feed->context, &outlook, error)) && !outlook.finished) {
        work.ready = outlook.ready;
        if (!(status = hand_out(&work, error)))
            status = pop_shift_collect(&work, crew->options.worker_command ? feed->patience_ms : 0,
                                       error);
    }
    crew->backlog.size = 0;
    for (uint32_t i = 0; i < crew->most; i++)
        if (crew->seats[i].state == POP_SEAT_BUSY)
            pop_seat_vacate(&crew->seats[i], NULL);
    return status;
}
