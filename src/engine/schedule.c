#include "engine/schedule.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "store/random.h"

#include <stdlib.h>
#include <string.h>

static pop_status check_event(const pop_model *model, const pop_event *event, pop_error *error) {
    pop_condition condition;
    if (event->when && pop_condition_parse(model, event->when, &condition, error))
        return POP_EINPUT;
    uint32_t part;
    return event->value
               ? pop_params_set(model, NULL, (pop_setting){event->id, event->value}, true, error)
               : pop_model_find_part(model, POP_ACTION_PART, event->id, &part, error);
}

pop_status pop_model_check_events(const pop_model *model, const pop_event *events, size_t count,
                                  pop_error *error) {
    pop_status status = POP_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = check_event(model, &events[i], error);
    return status;
}

static int compare_events(const void *a, const void *b) {
    const pop_event *first = *(const pop_event *const *)a, *second = *(const pop_event *const *)b;
    if (first->tick != second->tick)
        return first->tick > second->tick ? 1 : -1;
    return (first > second) - (first < second);
}

uint64_t pop_event_mark(const pop_event *event) {
    return pop_hash_name(event->value ? event->value : "", pop_hash_name(event->id, event->tick));
}

static bool add_mark(pop_sim *sim, pop_marks *marks, uint64_t mark) {
    if (!pop_sim_reserve(sim, &marks->buffer, (marks->count + 1) * sizeof mark))
        return false;
    ((uint64_t *)marks->buffer.data)[marks->count++] = mark;
    return true;
}

static uint64_t hash_operand(const pop_model *model, const pop_operand *operand, uint64_t salt) {
    return pop_hash_name(operand->kind == POP_OPERAND_COLUMN ? model->column_names[operand->column]
                         : operand->kind == POP_OPERAND_TICK
                             ? "tick"
                             : pop_number_format(operand->number, false).text,
                         salt);
}

/* By meaning and not by spelling, so that a resumed run knows "a>1e3" for "a > 1000". */
static uint64_t mark_of(const pop_model *model, const pop_trigger *trigger) {
    uint64_t mark = pop_event_mark(trigger->event);
    for (uint32_t i = 0; i < trigger->condition.count; i++) {
        const pop_comparison_term *term = &trigger->condition.terms[i];
        mark += term->below + 2u * term->equal + 4u * term->above + 8u * term->after_or;
        mark = hash_operand(model, &term->right, hash_operand(model, &term->left, mark));
    }
    return mark;
}

/* Each mark stands for one event, so that the same event given twice happens twice. */
static void drop_triggered(pop_schedule *schedule) {
    const uint64_t *marks = schedule->sim->triggered.buffer.data;
    for (size_t i = 0; i < schedule->sim->triggered.count; i++)
        for (size_t t = 0; t < schedule->trigger_count; t++)
            if (schedule->triggers[t].event && schedule->triggers[t].mark == marks[i]) {
                schedule->triggers[t].event = NULL;
                break;
            }
}

static void close_gaps(pop_schedule *schedule) {
    size_t kept = 0;
    for (size_t i = 0; i < schedule->trigger_count; i++)
        if (schedule->triggers[i].event)
            schedule->triggers[kept++] = schedule->triggers[i];
    schedule->trigger_count = kept;
}

static void add_to_agenda(pop_sim *sim, const pop_event *event) {
    const pop_number_text tick =
        pop_whole_format(event->tick < INT64_MAX ? (int64_t)event->tick : INT64_MAX);
    const char *texts[POP_AGENDA_TEXTS] = {[POP_AGENDA_ID] = event->id,
                                           [POP_AGENDA_VALUE] = event->value ? event->value : "",
                                           [POP_AGENDA_TICK] = tick.text,
                                           [POP_AGENDA_WHEN] = event->when ? event->when : ""};
    for (size_t i = 0; i < POP_AGENDA_TEXTS; i++) {
        size_t size = strlen(texts[i]) + 1, end = sim->agenda_bytes + size;
        if (end > sim->agenda.bytes && !pop_sim_reserve(sim, &sim->agenda, 2 * end))
            return;
        memcpy((char *)sim->agenda.data + sim->agenda_bytes, texts[i], size);
        sim->agenda_bytes = end;
    }
}

/* A copy, since the simulation may be saved when the plan is gone. */
static void write_agenda(const pop_schedule *schedule) {
    schedule->sim->agenda_bytes = 0;
    for (const pop_event **event = schedule->next; event < schedule->end; event++)
        if ((*event)->tick > pop_tick(schedule->sim))
            add_to_agenda(schedule->sim, *event);
    for (size_t i = 0; i < schedule->trigger_count; i++)
        add_to_agenda(schedule->sim, schedule->triggers[i].event);
}

void pop_schedule_copy_progress(pop_sim *to, const pop_sim *from) {
    pop_sim_copy_buffer(to, &to->triggered.buffer, &from->triggered.buffer);
    pop_sim_copy_buffer(to, &to->applied.buffer, &from->applied.buffer);
    pop_sim_copy_buffer(to, &to->agenda, &from->agenda);
    to->triggered.count = from->triggered.count;
    to->applied.count = from->applied.count;
    to->applied_tick = from->applied_tick;
    to->agenda_bytes = from->agenda_bytes;
}

pop_status pop_schedule_start(pop_schedule *schedule, pop_sim *sim, const pop_plan *plan,
                              pop_error *error) {
    *schedule = (pop_schedule){.sim = sim, .plan = plan};
    const pop_model *model = sim->model;
    pop_status status = pop_model_check_events(model, plan->events, plan->event_count, error);
    if (status || (plan->stop_when &&
                   (status = pop_condition_parse(model, plan->stop_when, &schedule->stop, error))))
        return status;
    size_t waiting = 0;
    for (size_t i = 0; i < plan->event_count; i++)
        waiting += plan->events[i].when != NULL;
    schedule->timed = (const pop_event **)calloc(plan->event_count + 1, sizeof(pop_event *));
    schedule->triggers = calloc(waiting + 1, sizeof(pop_trigger));
    schedule->columns = calloc((size_t)model->column_count + 1, sizeof(double));
    if (!schedule->timed || !schedule->triggers || !schedule->columns)
        return pop_error_no_memory(error);
    schedule->next = schedule->end = schedule->timed;
    for (size_t i = 0; i < plan->event_count; i++) {
        const pop_event *event = &plan->events[i];
        if (!event->when) {
            *schedule->end++ = event;
            continue;
        }
        pop_trigger *trigger = &schedule->triggers[schedule->trigger_count++];
        trigger->event = event;
        pop_condition_parse(model, event->when, &trigger->condition, NULL);
        trigger->mark = mark_of(model, trigger);
    }
    qsort((void *)schedule->timed, plan->event_count - waiting, sizeof(pop_event *),
          compare_events);
    drop_triggered(schedule);
    close_gaps(schedule);
    write_agenda(schedule);
    return POP_OK;
}

void pop_schedule_free(pop_schedule *schedule) {
    free((void *)schedule->timed);
    free(schedule->triggers);
    free(schedule->columns);
}

pop_status pop_schedule_measure(pop_schedule *schedule, pop_error *error) {
    if (schedule->columns_current)
        return POP_OK;
    schedule->columns_current = true;
    return pop_sim_stats(schedule->sim, schedule->columns, error);
}

static pop_status apply(pop_schedule *schedule, const pop_event *event, pop_error *error) {
    const pop_plan *plan = schedule->plan;
    schedule->columns_current = false;
    pop_status status = event->value ? pop_sim_set(schedule->sim, event->id, event->value, error)
                                     : pop_sim_act_named(schedule->sim, event->id, error);
    if (!status && plan->happened)
        plan->happened(plan->context, event, pop_tick(schedule->sim));
    return status;
}

/* Each of the first `*unclaimed` marks stands for one event, and is then moved behind them. */
static bool claim_mark(uint64_t *marks, size_t *unclaimed, uint64_t mark) {
    for (size_t i = 0; i < *unclaimed; i++)
        if (marks[i] == mark) {
            memmove(marks + i, marks + i + 1, (--*unclaimed - i) * sizeof mark);
            marks[*unclaimed] = mark;
            return true;
        }
    return false;
}

/* An earlier run may have ended at this tick, after some of the same events. */
static pop_status apply_timed(pop_schedule *schedule, pop_error *error) {
    pop_sim *sim = schedule->sim;
    size_t unclaimed = sim->applied.count = pop_sim_applied_count(sim);
    sim->applied_tick = pop_tick(sim);
    pop_status status = POP_OK;
    while (schedule->next < schedule->end && (*schedule->next)->tick <= pop_tick(sim) && !status) {
        const pop_event *event = *schedule->next++;
        if (event->tick == pop_tick(sim) &&
            !claim_mark(sim->applied.buffer.data, &unclaimed, pop_event_mark(event)))
            status = add_mark(sim, &sim->applied, pop_event_mark(event))
                         ? apply(schedule, event, error)
                         : pop_sim_status(sim, error);
    }
    return status;
}

/* All are tested on the same statistics, so that one event cannot hide another's threshold. */
static bool find_due(pop_schedule *schedule) {
    uint64_t tick = pop_tick(schedule->sim);
    bool any = false;
    for (size_t i = 0; i < schedule->trigger_count; i++) {
        pop_trigger *trigger = &schedule->triggers[i];
        trigger->due = tick >= trigger->event->tick &&
                       pop_condition_holds(&trigger->condition, tick, schedule->columns);
        any |= trigger->due;
    }
    return any;
}

static pop_status fire(pop_schedule *schedule, pop_trigger *trigger, pop_error *error) {
    pop_sim *sim = schedule->sim;
    if (!add_mark(sim, &sim->triggered, trigger->mark))
        return pop_sim_status(sim, error);
    const pop_event *event = trigger->event;
    trigger->event = NULL;
    return apply(schedule, event, error);
}

/* Goes on until none holds, so that a run which resumes at this tick finds nothing left to do. */
static pop_status apply_triggers(pop_schedule *schedule, pop_error *error) {
    pop_status status = POP_OK;
    while (schedule->trigger_count && !status &&
           !(status = pop_schedule_measure(schedule, error)) && find_due(schedule)) {
        for (size_t i = 0; i < schedule->trigger_count && !status; i++)
            if (schedule->triggers[i].due)
                status = fire(schedule, &schedule->triggers[i], error);
        close_gaps(schedule);
        write_agenda(schedule);
    }
    return status;
}

pop_status pop_schedule_arrive(pop_schedule *schedule, bool *ended, pop_error *error) {
    schedule->columns_current = *ended = false;
    pop_status status = apply_timed(schedule, error);
    if (status || (status = apply_triggers(schedule, error)) || !schedule->stop.count ||
        (status = pop_schedule_measure(schedule, error)))
        return status;
    *ended = pop_condition_holds(&schedule->stop, pop_tick(schedule->sim), schedule->columns);
    return POP_OK;
}

uint64_t pop_schedule_clear_ticks(const pop_schedule *schedule) {
    if (schedule->trigger_count || schedule->stop.count)
        return 1;
    return schedule->next < schedule->end ? (*schedule->next)->tick - pop_tick(schedule->sim)
                                          : UINT64_MAX;
}
