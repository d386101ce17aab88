/* The run as the server knows it from the worker. */
#include "app/server.h"

#include "app/replay.h"
#include "app/tray.h"
#include "base/error.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pop_app_free_run(pop_app_run *run) {
    json_t *values[] = {run->model,  run->built,  run->params, run->pending, run->log,
                        run->status, run->replay, run->until,  run->unjudged};
    for (size_t i = 0; i < sizeof values / sizeof(json_t *); i++)
        json_decref(values[i]);
    pop_series_free(&run->series);
    free(run->notice.data);
    if (run->tray >= 0)
        close(run->tray);
}

void pop_app_start_run(pop_app *app, json_t *model) {
    pop_app_run *run = &app->run;
    pop_app_free_run(run);
    *run = (pop_app_run){.number = run->number + 1,
                         .model = model,
                         .params = json_object(),
                         .pending = json_deep_copy(app->chosen.edits),
                         .log = json_array(),
                         .unjudged = json_object(),
                         .tray = -1};
    const json_t *params = json_object_get(model, "params"), *param;
    for (size_t i = 0; (param = json_array_get(params, i)); i++)
        run->params = pop_json_set(run->params, pop_json_text_at(param, "id"),
                                   json_incref(json_object_get(param, "default")));
    pop_app_require(app, run->params && run->pending && run->log && run->unjudged);
    app->pacing_passed = false;
    for (size_t i = 0; i < POP_MAX_VIEWERS; i++)
        if (app->clients[i]) {
            app->clients[i]->series = (pop_series_cursor){0};
            app->clients[i]->log_seen = 0;
            app->clients[i]->request_passed = false;
        }
    pop_app_announce(app, POP_LACKS_STATE);
}

/* A run begins with its first report, so that no page sees one with no parameters or samples. */
bool pop_app_is_running(const pop_app *app) {
    return app->runner.pid && app->run.status;
}

bool pop_app_is_building(const pop_app *app) {
    return app->loader.pid || (app->runner.pid && !app->run.status);
}

void pop_app_note(pop_app *app, const char *format, ...) {
    pop_error lines;
    va_list values;
    va_start(values, format);
    pop_error_vset(&lines, POP_OK, format, values);
    va_end(values);
    pop_app_require(app, pop_bytes_append(&app->run.notice, lines.message, strlen(lines.message)));
    pop_app_announce(app, POP_LACKS_STATE);
}

void pop_app_set_problem(pop_app *app, const char *kind, const char *message) {
    json_decref(app->problem);
    app->problem =
        kind ? json_pack("{ss so}", "kind", kind, "message", pop_json_text(message)) : NULL;
    pop_app_require(app, app->problem || !kind);
    pop_app_announce(app, POP_LACKS_STATE);
}

/* Returns whether it differs. */
static bool replace(json_t **place, json_t *value) {
    bool differs = !json_equal(*place, value);
    json_decref(*place);
    *place = json_incref(value);
    return differs;
}

static json_int_t tick_of(const json_t *entry) {
    return json_integer_value(json_object_get(entry, "tick"));
}

static void update_replay(pop_app *app, json_t *hash) {
    pop_app_run *run = &app->run;
    json_int_t tick = run->series.has_latest ? (json_int_t)run->series.latest[0] : 0;
    json_int_t logged = tick_of(json_array_get(run->log, json_array_size(run->log) - 1));
    tick = logged > tick ? logged : tick;
    json_decref(run->replay);
    run->replay =
        json_pack("{ss sI sO so}", "type", "replay", "tick", tick, "hash", hash, "command",
                  pop_replay_command(app->program, json_object_get(run->built, "replay"), run->log,
                                     (uint64_t)tick));
    pop_app_require(app, run->replay);
    pop_app_announce(app, POP_LACKS_REPLAY);
}

/* Of edits to one parameter with nothing between them, only the last counts. */
static void log_event(pop_app *app, json_t *entry) {
    json_t *log = app->run.log;
    size_t at = json_array_size(log);
    const json_t *last = json_array_get(log, at - 1);
    if (last && tick_of(last) == tick_of(entry) && json_is_string(json_object_get(last, "value")) &&
        json_is_string(json_object_get(entry, "value")) &&
        json_equal(json_object_get(last, "id"), json_object_get(entry, "id")))
        json_array_remove(log, --at);
    pop_app_require(app, !json_array_append(log, entry));
    for (size_t i = 0; i < POP_MAX_VIEWERS; i++)
        if (app->clients[i] && app->clients[i]->log_seen > at)
            app->clients[i]->log_seen = at;
    pop_app_announce(app, POP_LACKS_LOG);
}

static void take_report(pop_app *app, json_t *report) {
    pop_app_run *run = &app->run;
    json_t *params = json_object_get(report, "params"), *hash = json_object_get(report, "hash");
    bool playing = json_is_true(json_object_get(report, "playing")), first = !run->status;
    bool changed = replace(&run->until, json_object_get(report, "until"));
    changed |= json_is_object(params) && replace(&run->params, params);
    changed |= first || playing != run->playing;
    run->playing = playing;
    replace(&run->status, json_object_get(report, "status"));
    if (json_is_string(json_object_get(report, "stopped")))
        pop_app_note(app, "The stop condition held at tick %lld: %s\n", tick_of(run->status),
                     pop_json_text_at(report, "stopped"));
    if (json_is_string(hash))
        update_replay(app, hash);
    if (first) {
        json_object_clear(run->pending);
        pop_app_pass_waiting(app);
    }
    pop_app_announce(app, POP_LACKS_STATUS | POP_LACKS_SERIES | (changed ? POP_LACKS_STATE : 0));
}

static void take_samples(pop_app *app, const void *rows, size_t bytes) {
    pop_series *series = &app->run.series;
    int lost = series->spool.lost;
    pop_series_add(series, rows, bytes);
    if (series->spool.lost != lost)
        pop_app_note(app,
                     "The samples can no longer be kept (%s). The charts go on; for a CSV "
                     "file, add --stats FILE to the replay command.\n",
                     strerror(series->spool.lost));
}

static void take_frame(pop_app *app, const pop_message *message) {
    pop_client *client = pop_app_find_client(app, *(const uint64_t *)message->data);
    if (!client)
        return;
    if (client->request_passed)
        replace(&client->frame_request, NULL);
    pop_client_send_frame(client, message->data + sizeof(uint64_t),
                          message->size - sizeof(uint64_t));
}

void pop_app_follow_run(pop_app *app, const pop_message *message, json_t *value) {
    switch (message->kind) {
    case POP_APP_BUILT:
        replace(&app->run.built, value);
        app->run.tray = open(pop_json_text_at(value, "tray"), O_RDONLY | O_CLOEXEC);
        pop_count_parse("", pop_json_text_at(value, "seed"), 0, UINT64_MAX, &app->chosen.seed,
                        NULL);
        pop_app_note(app, "%s", pop_json_text_at(value, "notice"));
        break;
    case POP_APP_ANSWER:
        pop_app_answered(app, value);
        break;
    case POP_APP_HAPPENED:
        log_event(app, value);
        break;
    case POP_APP_SAMPLES:
        take_samples(app, message->data, message->size);
        break;
    case POP_APP_REPORT:
        take_report(app, value);
        break;
    case POP_APP_FRAME:
        take_frame(app, message);
        break;
    default:
        break;
    }
}

void pop_app_end_run(pop_app *app) {
    pop_app_run *run = &app->run;
    if (!run->built)
        return;
    pop_bytes rows = {0};
    pop_app_require(app, pop_tray_recover(run->tray, &rows));
    take_samples(app, rows.data, rows.size);
    free(rows.data);
    if (run->status) {
        const double *row = run->series.latest;
        json_t *last = json_pack("{sI so}", "tick", (json_int_t)row[0], "columns",
                                 pop_json_numbers(row + 1, run->series.columns));
        pop_app_require(app, last);
        pop_json_update(run->status, last);
        json_decref(last);
    }
    update_replay(app, json_null());
    pop_app_announce(app, POP_LACKS_SERIES | POP_LACKS_STATUS);
}
