/* A plan's events and conditions, as a run meets them. */
#ifndef POP_ENGINE_SCHEDULE_H
#define POP_ENGINE_SCHEDULE_H

#include "store/state.h"

#include <populace/condition.h>

/** An event that waits for its condition. */
typedef struct {
    const pop_event *event;
    pop_condition condition;
    uint64_t mark; /**< what sim->triggered keeps of it */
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

/** From a tick, through its timed events in turn, it gives what sim->events_applied keeps. */
uint64_t pop_event_hash(const pop_event *event, uint64_t salt);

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
