/* A plan's events and conditions, as a run meets them. */
#ifndef POP_ENGINE_SCHEDULE_H
#define POP_ENGINE_SCHEDULE_H

#include "store/state.h"

#include <populace/condition.h>

/** An event that waits for its condition. */
typedef struct {
    const pop_event *event;
    pop_condition condition;
    uint64_t mark;
    bool due;
} pop_trigger;

typedef struct {
    pop_sim *sim;
    const pop_plan *plan;
    const pop_event **timed, **next, **end; /**< by tick */
    pop_trigger *triggers;                  /**< those that have not happened */
    size_t trigger_count;
    pop_condition stop;
    double *columns;
    bool columns_current;
} pop_schedule;

/** What sim->applied keeps of a timed event. Checkpoints hold such marks, so it must not change. */
uint64_t pop_event_mark(const pop_event *event);

/** The number of marks in sim->applied that are of the present tick. */
static inline size_t pop_sim_applied_count(const pop_sim *sim) {
    return sim->applied_tick == sim->head.tick ? sim->applied.count : 0;
}

void pop_schedule_copy_progress(pop_sim *to, const pop_sim *from);

/** Free it even if this fails. */
pop_status pop_schedule_start(pop_schedule *schedule, pop_sim *sim, const pop_plan *plan,
                              pop_error *error);
void pop_schedule_free(pop_schedule *schedule);

/** Applies what is due at the present tick, and says whether the stop condition then holds. */
pop_status pop_schedule_arrive(pop_schedule *schedule, bool *ended, pop_error *error);

/** Brings `columns` up to date. */
pop_status pop_schedule_measure(pop_schedule *schedule, pop_error *error);

/** How many ticks may pass before the next arrival. */
uint64_t pop_schedule_clear_ticks(const pop_schedule *schedule);

#endif
