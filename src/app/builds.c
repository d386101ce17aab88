/* Builds, from the user's choice to the end of its run, however that comes. */
#include "app/server.h"

#include "base/error.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* How long a worker may be quiet before the user is told. It is never ended for that. */
enum { TICK_PATIENCE_SECONDS = 3, BUILD_PATIENCE_SECONDS = 15 };

/* A worker that dies before it has read its order is found out by its channel, like any other. */
static pop_status start_worker(pop_app *app, pop_worker *worker, pop_app_message kind,
                               const pop_bytes *order, pop_error *error) {
    pop_status status = pop_app_start_worker(app, worker, error);
    if (!status && !pop_message_send(worker->channel, kind, order->data, order->size))
        shutdown(worker->channel, SHUT_RDWR);
    return status;
}

void pop_app_find_devices(pop_app *app) {
    start_worker(app, &app->scout, POP_APP_FIND_DEVICES, &(pop_bytes){0}, NULL);
}

static void note_life(pop_app *app) {
    app->heard_at = pop_seconds();
    if (app->silence)
        pop_app_announce(app, POP_LACKS_STATE);
    json_decref(app->silence);
    app->silence = NULL;
}

void pop_app_build(pop_app *app) {
    pop_app_end_worker(app, &app->loader, NULL);
    if (app->wanted.model == app->first_model)
        pop_app_require(app, pop_watch_renew(&app->watch));
    /* An edit made just before counts too. The new worker judges it. */
    if (app->runner.pid && app->wanted.edits == app->chosen.edits)
        pop_app_require(app, !json_object_update(app->wanted.edits, app->run.unjudged));
    pop_bytes order = {0};
    pop_error error;
    pop_status status = pop_app_write_order(app, &app->wanted, &order)
                            ? start_worker(app, &app->loader, POP_APP_BUILD, &order, &error)
                            : pop_error_no_memory(&error);
    free(order.data);
    note_life(app);
    pop_app_set_problem(app, status ? "build" : NULL, error.message);
}

static void promote_loader(pop_app *app, json_t *loaded) {
    pop_app_end_worker(app, &app->runner, NULL);
    app->runner = app->loader;
    app->loader = (pop_worker){.channel = -1};
    pop_choice_copy(&app->chosen, &app->wanted);
    json_t *model = json_object_get(loaded, "model"), *why;
    json_t *entry = json_array_get(app->models, app->chosen.model);
    bool renamed =
        !json_equal(json_object_get(entry, "title"), json_object_get(model, "title")) ||
        !json_equal(json_object_get(entry, "description"), json_object_get(model, "description"));
    pop_json_update(entry, model);
    if (renamed)
        pop_app_announce(app, POP_LACKS_HELLO);
    pop_app_start_run(app, json_incref(model));
    pop_app_set_problem(app, NULL, NULL);
    const char *id;
    json_object_foreach(json_object_get(loaded, "dropped"), id, why) {
        pop_app_note(app, "Your edit was dropped: %s\n", json_string_value(why));
        json_object_del(app->chosen.edits, id);
        json_object_del(app->run.pending, id);
    }
    pop_app_require(app, pop_series_start(&app->run.series, json_object_get(model, "stats")));
}

static void fail(pop_app *app, pop_worker *worker, bool crashed, const char *message) {
    pop_app_end_worker(app, worker, NULL);
    const char *kind = worker == &app->loader ? (app->wanted.opened ? "study" : "compile")
                       : crashed              ? "crash"
                       : app->run.built       ? "model"
                                              : "build";
    pop_app_set_problem(app, kind, message);
    if (worker == &app->loader && app->wanted.opened)
        pop_choice_copy(&app->wanted, &app->chosen);
    if (worker == &app->runner)
        pop_app_end_run(app);
}

static void hear_scout(pop_app *app) {
    json_t *kinds;
    if (pop_app_receive(app, &app->scout, &kinds, NULL) && kinds) {
        json_decref(app->devices);
        app->devices = kinds;
        pop_app_announce(app, POP_LACKS_STATE);
    }
    pop_app_end_worker(app, &app->scout, NULL);
}

void pop_app_hear(pop_app *app, int channel) {
    if (channel == app->scout.channel) {
        hear_scout(app);
        return;
    }
    pop_worker *worker = channel == app->runner.channel ? &app->runner : &app->loader;
    bool is_awaited = worker == &app->loader || !app->loader.pid;
    const pop_message *message = &app->message;
    json_t *value;
    pop_error how, text;
    bool heard = pop_app_receive(app, worker, &value, &how);
    /* Answers and frames come from threads that go on when the model hangs. */
    if (is_awaited &&
        (!heard || (message->kind != POP_APP_ANSWER && message->kind != POP_APP_FRAME)))
        note_life(app);
    if (!heard) {
        pop_error_set(&text, POP_EMODEL, "The model %s.", how.message);
        if (strncmp(how.message, "crashed", strlen("crashed")) == 0)
            pop_error_append(&text, " \"populace check\" looks for the cause.");
        fail(app, worker, true, text.message);
    } else if (message->kind == POP_APP_FAILED) {
        fail(app, worker, false, message->data);
    } else if (worker == &app->loader) {
        promote_loader(app, value);
    } else {
        pop_app_follow_run(app, message, value);
    }
    json_decref(value);
}

void pop_app_look_around(pop_app *app) {
    if (app->wanted.model == app->first_model && pop_watch_has_changed(&app->watch))
        pop_app_build(app);
    pop_app_look_at_reader(app);
    pop_app_pass_waiting(app);
    bool building = pop_app_is_building(app);
    int patience = building ? BUILD_PATIENCE_SECONDS : TICK_PATIENCE_SECONDS;
    if (app->silence || !(building || app->runner.pid) || pop_seconds() - app->heard_at < patience)
        return;
    app->silence = json_pack("{ss so}", "kind", "hang", "message",
                             json_sprintf("The model has been %s for over %d seconds. It may be "
                                          "slow, or stuck. Wait, or build it again.",
                                          building ? "building" : "busy with one tick", patience));
    pop_app_announce(app, POP_LACKS_STATE);
}
