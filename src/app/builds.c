/* Workers, from their start to their end, however that comes. */
#include "app/server.h"

#include "base/error.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>

/* How long a worker may be quiet before the user is told. It is never ended for that. */
enum { TICK_PATIENCE_SECONDS = 3, BUILD_PATIENCE_SECONDS = 15 };

void pop_app_end_worker(pop_app *app, pop_worker *worker, pop_error *how) {
    if (worker->pid)
        epoll_ctl(app->events, EPOLL_CTL_DEL, worker->channel, NULL);
    pop_worker_end(worker, how);
}

pop_status pop_app_start_worker(pop_app *app, pop_worker *worker, pop_error *error) {
    pop_status status = pop_worker_start((const char *const *)app->worker_command, worker, error);
    if (status)
        return status;
    /* Only a worker that freezes in the middle of a message can keep us waiting. */
    struct timeval patience = {.tv_sec = 10};
    setsockopt(worker->channel, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(worker->channel, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (!pop_app_listen_to(app, worker->channel)) {
        pop_worker_end(worker, NULL);
        return pop_error_no_memory(error);
    }
    return POP_OK;
}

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

void pop_choice_replace(pop_choice *choice, pop_choice with) {
    json_decref(choice->edits);
    json_decref(choice->opened);
    *choice = with;
}

static void copy_choice(pop_choice *to, const pop_choice *from) {
    json_incref(from->edits);
    json_incref(from->opened);
    pop_choice_replace(to, *from);
}

bool pop_choice_is_first(const pop_app *app, const pop_choice *choice) {
    return choice->model == app->first_model ||
           json_is_true(json_object_get(choice->opened, "standsIn"));
}

bool pop_app_write_order(const pop_app *app, const pop_choice *choice, pop_bytes *bytes) {
    pop_build_order *order = pop_bytes_extend(bytes, sizeof *order);
    if (!order)
        return false;
    bool is_first = pop_choice_is_first(app, choice);
    *order = (pop_build_order){.seed = choice->seed,
                               .threads = app->threads,
                               .isa = app->isa,
                               .device = choice->device,
                               .device_number =
                                   choice->device == app->first_device ? app->device_number : 0,
                               .seed_given = choice->seed_given,
                               .is_first_model = is_first};
    const json_t *entry =
        choice->opened ? choice->opened : json_array_get(app->models, choice->model);
    const char *name = is_first ? app->first_name : pop_json_text_at(entry, "name");
    char *edits = pop_json_print(choice->edits, JSON_COMPACT);
    char *opened = choice->opened ? pop_json_print(choice->opened, JSON_COMPACT) : strdup("");
    /* A study's run has its own entries, but may find its files among these. */
    bool has_entries = (is_first || choice->opened) && app->entries.size;
    bool written = edits && opened && pop_bytes_append(bytes, name, strlen(name) + 1) &&
                   pop_bytes_append(bytes, edits, strlen(edits) + 1) &&
                   pop_bytes_append(bytes, opened, strlen(opened) + 1) &&
                   (!has_entries || pop_bytes_append(bytes, app->entries.data, app->entries.size));
    free(edits);
    free(opened);
    return written;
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
    if (app->watch && app->wanted.model == app->first_model)
        stat(app->watch, &app->watched);
    /* An edit made just before counts too. The new worker judges it. */
    if (app->runner.pid && app->wanted.edits == app->chosen.edits)
        json_object_update(app->wanted.edits, app->run.unjudged);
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
    copy_choice(&app->chosen, &app->wanted);
    json_t *model = json_object_get(loaded, "model"), *why;
    json_t *entry = json_array_get(app->models, app->chosen.model);
    bool renamed =
        !json_equal(json_object_get(entry, "title"), json_object_get(model, "title")) ||
        !json_equal(json_object_get(entry, "description"), json_object_get(model, "description"));
    json_object_update_existing(entry, model);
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
    if (!pop_series_start(&app->run.series, json_object_get(model, "stats"))) {
        pop_app_end_worker(app, &app->runner, NULL);
        pop_app_set_problem(app, "build", "out of memory");
    }
}

/* `message` is NULL if the worker went without one. */
static void fail(pop_app *app, pop_worker *worker, const char *message) {
    pop_error how, text;
    pop_app_end_worker(app, worker, &how);
    pop_error_set(&text, POP_EMODEL, "The model %s.", how.message);
    if (strncmp(how.message, "crashed", strlen("crashed")) == 0)
        pop_error_append(&text, " \"populace check\" looks for the cause.");
    const char *kind = worker == &app->loader ? (app->wanted.opened ? "study" : "compile")
                       : !message             ? "crash"
                       : app->run.built       ? "model"
                                              : "build";
    pop_app_set_problem(app, kind, message ? message : text.message);
    if (worker == &app->loader && app->wanted.opened)
        copy_choice(&app->wanted, &app->chosen);
    if (worker == &app->runner) {
        pop_app_update_replay(app, json_null());
        pop_app_announce(app, POP_LACKS_SERIES);
    }
}

void pop_app_hear(pop_app *app, int channel) {
    pop_worker *worker = channel == app->runner.channel   ? &app->runner
                         : channel == app->loader.channel ? &app->loader
                                                          : &app->scout;
    pop_message *message = &app->message;
    bool heard = pop_message_receive(channel, message);
    bool is_json = heard && message->kind != POP_APP_SAMPLES && message->kind != POP_APP_FRAME;
    json_t *value =
        is_json ? json_loadb(message->data, message->size, JSON_DECODE_ANY, NULL) : NULL;
    if (worker == &app->scout) {
        pop_app_end_worker(app, worker, NULL);
        if (json_is_array(value) && !json_array_clear(app->devices))
            json_array_extend(app->devices, value);
        pop_app_announce(app, POP_LACKS_STATE);
    } else {
        /* Answers and frames come from threads that go on when the model hangs. */
        bool from_helper =
            heard && (message->kind == POP_APP_ANSWER || message->kind == POP_APP_FRAME);
        if (!from_helper && (worker == &app->loader || !app->loader.pid))
            note_life(app);
        if (!heard || message->kind == POP_APP_FAILED)
            fail(app, worker, json_string_value(value));
        else if (worker == &app->loader)
            promote_loader(app, value);
        else
            pop_app_follow_run(app, message, value);
    }
    json_decref(value);
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Looking works on a network's file system too. A file must be the same twice, so that it is not
 * built half saved. */
static void look_at_file(pop_app *app) {
    struct stat now;
    if (!app->watch || app->wanted.model != app->first_model || stat(app->watch, &now))
        return;
    if (!same_file(&now, &app->watched) && same_file(&now, &app->watched_before))
        pop_app_build(app);
    app->watched_before = now;
}

void pop_app_look_around(pop_app *app) {
    look_at_file(app);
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
