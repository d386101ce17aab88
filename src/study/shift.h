/* One call of pop_crew_work: orders go out (crew_orders.c) and answers come in (crew_answers.c). */
#ifndef POP_STUDY_SHIFT_H
#define POP_STUDY_SHIFT_H

#include "study/crew.h"

#include <sys/param.h>

typedef struct {
    pop_crew *crew;
    const pop_feed *feed;
    size_t job_size;
    uint64_t ready;
} pop_shift;

static inline pop_job *pop_shift_job(const pop_shift *work, const pop_seat *seat, size_t index) {
    return (pop_job *)(seat->order.data + sizeof(pop_terms) + index * work->job_size);
}

static inline size_t pop_shift_job_count(const pop_shift *work, const pop_seat *seat) {
    return (seat->order.size - sizeof(pop_terms)) / work->job_size;
}

static inline uint64_t pop_crew_memory_share(const pop_crew *crew) {
    uint64_t each = crew->options.memory / crew->allowed;
    return each > crew->worker_bytes ? each - crew->worker_bytes : 1;
}

/** Passes on the records of the first jobs of a seat's order, and puts the rest in the backlog. */
pop_status pop_shift_take_records(pop_shift *work, pop_seat *seat, const char *records, size_t size,
                                  bool crowded, pop_error *error);

/** Waits until a worker speaks, dies or is overdue, and deals with each that has. */
pop_status pop_shift_collect(pop_shift *work, int patience_ms, pop_error *error);

#endif
