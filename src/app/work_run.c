/* The simulation's thread: orders between ticks, and ticks at the chosen pace. */
#include "app/painter.h"

#include "app/edit.h"
#include "base/error.h"
#include "base/parallel.h"
#include "engine/hooks.h"
#include "io/scenario/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REPORT_SECONDS 0.1
#define HEARTBEAT_SECONDS 0.5
/* A run that has fallen further behind its target rate does not rush to catch up. */
#define MOST_LAG_SECONDS 0.25
/* Timing costs a short tick too much, and a device a wait. The period is prime, so that it is
 * unlikely to fall in with one of the model's. */
#define ALWAYS_TIMED_SECONDS 0.002
enum { TIMING_PERIOD = 17 };

static void log_event(pop_work *work, const char *id, const char *value) {
    pop_desk_send_json(&work->desk, POP_APP_HAPPENED,
                       json_pack("{sI ss so}", "tick", (json_int_t)pop_tick(work->sim), "id", id,
                                 "value", value ? pop_json_text(value) : json_null()));
}

static void on_scheduled_event(void *context, const pop_event *event, uint64_t tick) {
    (void)tick;
    pop_work *work = context;
    work->params_changed |= event->value != NULL;
    /* A replay reads the series again, and is told every other event. */
    if (event >= work->plan.events + pop_scenario_series_event_count(work->scenario))
        log_event(work, event->id, event->value);
}

/* A stop condition pauses the run once, after which it may go on. */
static pop_status arrive(pop_work *work, pop_error *error) {
    bool ended;
    pop_status status = pop_schedule_arrive(&work->schedule, &ended, error);
    if (ended) {
        work->schedule.stop.count = 0;
        work->stopped = true;
    }
    work->playing &= !ended && pop_tick(work->sim) < work->until;
    return status ? status : pop_work_sample(work, error);
}

static pop_status step(pop_work *work, pop_error *error) {
    bool timed = pop_tick(work->sim) % TIMING_PERIOD == 0 ||
                 (!work->sim->device && work->tick_seconds > ALWAYS_TIMED_SECONDS);
    pop_sim_time_phases(work->sim, timed);
    pop_status status = pop_sim_step(work->sim, 1, error);
    if (!status)
        status = arrive(work, error);
    if (timed)
        pop_work_note_phases(work);
    return status;
}

/* It is logged first, so that the log also holds an action that crashes. */
static pop_status edit(pop_work *work, const json_t *order, bool is_action, pop_error *error) {
    const char *id = pop_json_text_at(order, "id");
    char *value = NULL;
    pop_status status =
        is_action ? POP_OK : pop_edit_text(json_object_get(order, "value"), &value, error);
    if (status)
        return status;
    log_event(work, id, value);
    status =
        value ? pop_sim_set(work->sim, id, value, error) : pop_sim_act_named(work->sim, id, error);
    free(value);
    work->params_changed |= !is_action;
    work->schedule.columns_current = false;
    return status ? status : pop_work_sample(work, error);
}

static void play(pop_work *work, const json_t *order) {
    const json_t *until = json_object_get(order, "until");
    work->until = until ? (uint64_t)json_integer_value(until) : UINT64_MAX;
    if (!work->playing) {
        work->meter.ticks = work->meter.seconds = 0;
        work->meter.read_tick = pop_tick(work->sim);
        work->meter.read_at = work->due_at = pop_seconds();
    }
    work->playing = pop_tick(work->sim) < work->until;
}

static void pace(pop_work *work, const json_t *order) {
    work->pacing = (pop_pacing){json_number_value(json_object_get(order, "rate")),
                                json_is_true(json_object_get(order, "layout")),
                                json_is_true(json_object_get(order, "layoutWhilePaused")),
                                json_number_value(json_object_get(order, "layoutBudgetMs")) / 1000};
    work->due_at = work->paint_at = pop_seconds();
}

static pop_status obey(pop_work *work, const json_t *order, pop_error *error) {
    const char *type = pop_json_text_at(order, "type");
    work->unreported = true;
    if (strcmp(type, "set") == 0 || strcmp(type, "act") == 0)
        return edit(work, order, type[0] == 'a', error);
    if (strcmp(type, "step") == 0 || strcmp(type, "pause") == 0) {
        work->playing = false;
        return type[0] == 's' ? step(work, error) : POP_OK;
    }
    if (strcmp(type, "play") == 0) {
        play(work, order);
    } else if (strcmp(type, "pace") == 0) {
        pace(work, order);
    } else if (strcmp(type, "replay") == 0) {
        work->wants_replay = true;
    } else {
        work->selection =
            strcmp(type, "pick") == 0
                ? pop_selection_pick(work->sim, pop_painter_snapshot(work->painter), order)
                : pop_selection_find(work->sim, order);
        work->unpainted = true;
    }
    return POP_OK;
}

static pop_status obey_all(pop_work *work, pop_error *error) {
    pthread_mutex_lock(&work->desk.lock);
    json_t *orders = work->desk.orders;
    work->desk.orders = NULL;
    work->desk.has_news = false;
    pthread_mutex_unlock(&work->desk.lock);
    pop_status status = POP_OK;
    for (size_t i = 0; i < json_array_size(orders) && !status; i++)
        status = obey(work, json_array_get(orders, i), error);
    json_decref(orders);
    return status;
}

/* Steps if a tick is due, and otherwise lowers `wake_at` to when one will be. */
static pop_status keep_pace(pop_work *work, double *now, double *wake_at, pop_error *error) {
    if (work->pacing.rate > 0) {
        if (*now < work->due_at) {
            *wake_at = fmin(*wake_at, work->due_at);
            return POP_OK;
        }
        work->due_at = fmax(work->due_at, *now - MOST_LAG_SECONDS) + 1 / work->pacing.rate;
    }
    double start = *wake_at = *now;
    pop_status status = step(work, error);
    *now = pop_seconds();
    work->tick_seconds = *now - start;
    return status;
}

static pop_status serve(pop_work *work, pop_error *error) {
    pop_status status = POP_OK;
    double now = pop_seconds(), spoke_at = now;
    while (!work->desk.ended) {
        if (work->desk.has_news) {
            if ((status = obey_all(work, error)))
                break;
            now = pop_seconds();
        }
        double wake_at = now + REPORT_SECONDS;
        if (work->playing && (status = keep_pace(work, &now, &wake_at, error)))
            break;
        if (work->unreported && (!work->playing || now - spoke_at >= REPORT_SECONDS)) {
            if ((status = pop_work_report(work, error)))
                break;
            spoke_at = now = pop_seconds();
        } else if (now - spoke_at >= HEARTBEAT_SECONDS) {
            pop_desk_send(&work->desk, POP_APP_ALIVE, "", 0);
            spoke_at = now;
        }
        if ((status = pop_work_show(work, &now, &wake_at, error)))
            break;
        if (wake_at > now) {
            pop_desk_wait(&work->desk, wake_at);
            now = pop_seconds();
        }
    }
    return status;
}

pop_status pop_work_run(pop_work *work, pop_error *error) {
    work->plan.happened = on_scheduled_event;
    work->plan.context = work;
    work->params_changed = true;
    pop_status status = pop_schedule_start(&work->schedule, work->sim, &work->plan, error);
    return status || (status = arrive(work, error)) ? status : serve(work, error);
}
