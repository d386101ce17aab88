/* The run as pages are told it. web/src/protocol.ts gives the shapes. */
#include "app/server.h"

#include <stdlib.h>
#include <string.h>

static json_t *state_message(pop_app *app) {
    const pop_app_run *run = &app->run;
    const char *phase = pop_app_is_building(app)   ? "building"
                        : !pop_app_is_running(app) ? "failed"
                        : run->playing             ? "playing"
                                                   : "paused";
    const pop_choice *choice = pop_app_choice(app);
    char *notice = strndup(run->notice.size ? run->notice.data : "", run->notice.size);
    // clang-format off
    json_t *state = json_pack("{ss ss sO? sO? so ss sO ss sO? sO? so sO sO sb sO}",
        "type", "state",
        "name", pop_choice_name(app, choice),
        "opened", json_object_get(choice->opened, "run"),
        "model", run->model,
        "seed", pop_json_seed(choice->seed),
        "device", pop_device_names[choice->device],
        "devices", app->devices,
        "phase", phase,
        "until", pop_app_is_running(app) ? run->until : NULL,
        "problem", app->silence ? app->silence : app->problem,
        "notice", notice ? pop_json_text(notice) : NULL,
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
        return json_pack("{ss ss sO}", "type", "hello", "version", pop_version(), "models",
                         app->models);
    if (part == POP_LACKS_STUDIES)
        return pop_studies_message(&app->studies);
    if (part == POP_LACKS_STATE)
        message = state_message(app);
    else if (part == POP_LACKS_LOG)
        message = log_message(run->log, client);
    else if (part == POP_LACKS_SERIES && run->series.has_latest)
        message = pop_series_message(&run->series, &client->series);
    else if (part == POP_LACKS_STATUS && run->status)
        message = json_deep_copy(run->status);
    else if (part == POP_LACKS_REPLAY && run->replay)
        message = json_deep_copy(run->replay);
    else
        return json_null();
    return pop_json_set(message, "run", json_integer(run->number));
}
