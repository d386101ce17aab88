/* The run as the server knows it from the worker, and as pages are told it. */
#include "app/server.h"

#include "app/replay.h"
#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void pop_app_free_run(pop_app_run *run) {
    json_t *values[] = {run->model,  run->built,  run->params, run->pending, run->log,
                        run->status, run->replay, run->until,  run->unjudged};
    for (size_t i = 0; i < sizeof values / sizeof(json_t *); i++)
        json_decref(values[i]);
    pop_series_free(&run->series);
    free(run->notice.data);
    *run = (pop_app_run){.number = run->number};
}

void pop_app_start_run(pop_app *app, json_t *model) {
    pop_app_run *run = &app->run;
    pop_app_free_run(run);
    *run = (pop_app_run){.number = run->number + 1,
                         .model = model,
                         .params = json_object(),
                         .pending = json_copy(app->chosen.edits),
                         .log = json_array(),
                         .unjudged = json_object()};
    const json_t *params = json_object_get(model, "params"), *param;
    for (size_t i = 0; (param = json_array_get(params, i)); i++)
        json_object_set(run->params, pop_json_text_at(param, "id"),
                        json_object_get(param, "default"));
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
    if (*lines.message)
        pop_bytes_append(&app->run.notice, lines.message, strlen(lines.message));
    pop_app_announce(app, POP_LACKS_STATE);
}

void pop_app_set_problem(pop_app *app, const char *kind, const char *message) {
    json_decref(app->problem);
    app->problem =
        kind ? json_pack("{ss so}", "kind", kind, "message", pop_json_text(message)) : NULL;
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

void pop_app_update_replay(pop_app *app, json_t *hash) {
    pop_app_run *run = &app->run;
    if (!run->built)
        return;
    json_int_t tick = run->series.has_latest ? (json_int_t)run->series.latest[0] : 0;
    json_int_t logged = tick_of(json_array_get(run->log, json_array_size(run->log) - 1));
    tick = logged > tick ? logged : tick;
    json_decref(run->replay);
    run->replay =
        json_pack("{ss sI sO so}", "type", "replay", "tick", tick, "hash", hash, "command",
                  pop_replay_command(app->program, json_object_get(run->built, "replay"), run->log,
                                     (uint64_t)tick));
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
    json_array_append(log, entry);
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
        pop_app_update_replay(app, hash);
    if (first) {
        json_object_clear(run->pending);
        pop_app_pass_waiting(app);
    }
    pop_app_announce(app, POP_LACKS_STATUS | POP_LACKS_SERIES | (changed ? POP_LACKS_STATE : 0));
}

static void take_samples(pop_app *app, const pop_message *message) {
    pop_series *series = &app->run.series;
    int lost = series->spool.lost;
    pop_series_add(series, (const double *)message->data, message->size);
    if (series->spool.lost != lost)
        pop_app_note(app,
                     "The samples no longer fit on the disk (%s). The charts go on; for a CSV "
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
        take_samples(app, message);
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

static json_t *state_message(pop_app *app) {
    const pop_app_run *run = &app->run;
    const char *phase = pop_app_is_building(app)   ? "building"
                        : !pop_app_is_running(app) ? "failed"
                        : run->playing             ? "playing"
                                                   : "paused";
    const pop_choice *choice = app->loader.pid ? &app->wanted : &app->chosen;
    const json_t *entry =
        choice->opened ? choice->opened : json_array_get(app->models, choice->model);
    char *notice = strndup(run->notice.size ? run->notice.data : "", run->notice.size);
    // clang-format off
    json_t *state = json_pack("{ss sO sO? sO? so ss sO ss sO? sO? so sO sO sb sO}",
        "type", "state",
        "name", json_object_get(entry, "name"),
        "opened", json_object_get(choice->opened, "run"),
        "model", run->model,
        "seed", pop_json_seed(choice->seed),
        "device", pop_device_names[choice->device],
        "devices", app->devices,
        "phase", phase,
        "until", pop_app_is_running(app) ? run->until : NULL,
        "problem", app->silence ? app->silence : app->problem,
        "notice", pop_json_text(notice),
        "params", run->params,
        "pending", run->pending,
        "hasLayout", json_is_true(json_object_get(run->built, "hasLayout")),
        "pacing", app->pacing);
    // clang-format on
    free(notice);
    return state;
}

static json_t *log_message(const json_t *log, pop_client *client) {
    json_t *entries = json_array();
    json_int_t first = (json_int_t)client->log_seen;
    while (client->log_seen < json_array_size(log))
        entries = pop_json_append(entries, json_incref(json_array_get(log, client->log_seen++)));
    return json_pack("{ss sI so}", "type", "log", "first", first, "entries", entries);
}

json_t *pop_app_message_for(pop_app *app, pop_client *client, unsigned part) {
    const pop_app_run *run = &app->run;
    json_t *message;
    if (part == POP_LACKS_HELLO)
        return json_pack("{ss si ss sO}", "type", "hello", "protocol", 1, "version", pop_version(),
                         "models", app->models);
    if (part == POP_LACKS_STUDIES)
        return pop_studies_message(&app->studies);
    if (part == POP_LACKS_STATE)
        message = state_message(app);
    else if (part == POP_LACKS_LOG)
        message = log_message(run->log, client);
    else if (part == POP_LACKS_SERIES && run->series.has_latest)
        message = pop_series_message(&run->series, &client->series);
    else if (part == POP_LACKS_STATUS && run->status)
        message = json_copy(run->status);
    else if (part == POP_LACKS_REPLAY && run->replay)
        message = json_copy(run->replay);
    else
        return json_null();
    return pop_json_set(message, "run", json_integer(run->number));
}
