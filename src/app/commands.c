/* What a page may ask. It names models by their entries, and never a file. */
#include "app/server.h"

#include "app/viewport.h"
#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* About what one command line can hold. */
enum { MOST_LOG_ENTRIES = 20000 };

/* What a channel that can be written to is sure to take at once. */
enum { LONGEST_PASSED = 128 << 10 };

/* The worker may be waiting for us to read, so waiting for it in turn could never end. */
static pop_status pass(pop_app *app, const json_t *command, pop_error *error) {
    char *text = pop_json_print(command, JSON_COMPACT);
    if (!text)
        return pop_error_no_memory(error);
    bool sent = strlen(text) <= LONGEST_PASSED &&
                poll(&(struct pollfd){app->runner.channel, POLLOUT, 0}, 1, 0) == 1 &&
                pop_message_send(app->runner.channel, POP_APP_COMMAND, text, strlen(text));
    free(text);
    return sent ? POP_OK
                : pop_error_set(error, POP_EINPUT, "the run is busy, or the command is too long");
}

void pop_app_pass_waiting(pop_app *app) {
    if (!pop_app_is_running(app))
        return;
    if (!app->pacing_passed) {
        json_t *command = pop_json_set(json_deep_copy(app->pacing), "type", json_string("pace"));
        app->pacing_passed = !pass(app, command, NULL);
        json_decref(command);
    }
    for (size_t i = 0; i < POP_MAX_VIEWERS; i++) {
        pop_client *client = app->clients[i];
        if (client && client->frame_request && !client->request_passed && !client->frame_count)
            client->request_passed = json_object_set_new(client->frame_request, "run",
                                                         json_integer(app->run.number)) == 0 &&
                                     !pass(app, client->frame_request, NULL);
    }
}

/* Each handler answers at once by its result, unless it sets `passed`. */
typedef struct {
    pop_app *app;
    pop_client *client;
    json_t *command;
    bool passed;
} request;

static pop_status to_worker(request *asked, pop_error *error) {
    if (pop_app_is_building(asked->app))
        return pop_error_set(error, POP_EINPUT, "wait for the build to end");
    if (!pop_app_is_running(asked->app))
        return pop_error_set(error, POP_EINPUT, "there is no run; build the model first");
    pop_app_pass_waiting(asked->app);
    pop_status status = pass(asked->app, asked->command, error);
    asked->passed = !status;
    return status;
}

static pop_status take_event(request *asked, pop_error *error) {
    if (json_array_size(asked->app->run.log) >= MOST_LOG_ENTRIES)
        return pop_error_set(error, POP_EINPUT,
                             "a run with over %d edits could not be replayed; build it again",
                             MOST_LOG_ENTRIES);
    return to_worker(asked, error);
}

static const json_t *find_by(const json_t *array, const char *key, const char *text,
                             size_t *index) {
    for (*index = 0; *index < json_array_size(array); ++*index)
        if (strcmp(pop_json_text_at(json_array_get(array, *index), key), text) == 0)
            return json_array_get(array, *index);
    return NULL;
}

static const json_t *find_param(const pop_app *app, const char *id) {
    return find_by(json_object_get(app->run.model, "params"), "id", id, &(size_t){0});
}

static void keep_edit(pop_app *app, json_t *command) {
    const char *id = pop_json_text_at(command, "id");
    json_t *value = json_object_get(command, "value");
    bool is_live = strcmp(pop_json_text_at(find_param(app, id), "apply"), "live") == 0;
    pop_app_require(app, !json_object_set(app->chosen.edits, id, value));
    if (pop_app_is_running(app) &&
        (is_live || json_equal(value, json_object_get(app->run.params, id))))
        json_object_del(app->run.pending, id);
    else
        pop_app_require(app, !json_object_set(app->run.pending, id, value));
    pop_app_announce(app, POP_LACKS_STATE);
}

/* With no worker to judge the value, the next build does. */
static pop_status take_setting(request *asked, pop_error *error) {
    const char *id = pop_json_text_at(asked->command, "id");
    json_t *value = json_object_get(asked->command, "value");
    if (!value)
        return pop_error_set(error, POP_EINPUT, "\"set\" needs a value");
    if (pop_app_is_running(asked->app) || pop_app_is_building(asked->app)) {
        pop_status status = take_event(asked, error);
        if (!status)
            pop_app_require(asked->app, !json_object_set(asked->app->run.unjudged, id, value));
        return status;
    }
    if (!find_param(asked->app, id))
        return pop_error_set(error, POP_EINPUT, "there is no parameter \"%.100s\"", id);
    keep_edit(asked->app, asked->command);
    return POP_OK;
}

static bool find_device(const char *name, pop_device_kind *kind) {
    for (*kind = POP_DEVICE_CPU; *kind <= POP_DEVICE_OPENCL; ++*kind)
        if (strcmp(name, pop_device_names[*kind]) == 0)
            return true;
    return false;
}

static pop_status take_build(request *asked, pop_error *error) {
    pop_app *app = asked->app;
    const char *model = NULL, *seed = NULL, *device = NULL;
    int defaults = false;
    errno = 0;
    if (json_unpack(asked->command, "{s?s s?s s?s s?b}", "model", &model, "seed", &seed, "device",
                    &device, "defaults", &defaults))
        return errno == ENOMEM
                   ? pop_error_no_memory(error)
                   : pop_error_set(error, POP_EINPUT,
                                   "\"build\" takes a model, a seed and a device as text");
    pop_choice choice = *pop_app_choice(app);
    size_t index = choice.model;
    if (model && !find_by(app->models, "name", model, &index))
        return pop_error_set(error, POP_EINPUT, "\"%.100s\" is not one of the app's models", model);
    if (seed && pop_count_parse("the seed", seed, 0, UINT64_MAX, &choice.seed, error))
        return POP_EINPUT;
    choice.seed_given |= seed != NULL;
    if (device && !find_device(device, &choice.device))
        return pop_error_set(error, POP_EINPUT, "the device is cpu, gpu or opencl");
    choice.edits = defaults || index != choice.model ? json_object() : json_incref(choice.edits);
    if (!choice.edits)
        return pop_error_no_memory(error);
    choice.model = (uint32_t)index;
    choice.opened = model ? NULL : json_incref(choice.opened);
    pop_choice_replace(&app->wanted, choice);
    pop_app_build(app);
    return POP_OK;
}

static bool is_within(const json_t *value, double least, double most) {
    return json_is_number(value) && json_number_value(value) >= least &&
           json_number_value(value) <= most;
}

static pop_status take_pacing(request *asked, pop_error *error) {
    pop_app *app = asked->app;
    json_t *pacing = json_deep_copy(app->pacing);
    if (!pacing)
        return pop_error_no_memory(error);
    pop_json_update(pacing, asked->command);
    const json_t *rate = json_object_get(pacing, "rate");
    if (!(json_is_null(rate) || is_within(rate, 0.001, 1e9)) ||
        !is_within(json_object_get(pacing, "layoutBudgetMs"), 0.1, 1000) ||
        !json_is_boolean(json_object_get(pacing, "layout")) ||
        !json_is_boolean(json_object_get(pacing, "layoutWhilePaused"))) {
        json_decref(pacing);
        return pop_error_set(error, POP_EINPUT,
                             "a rate is from 0.001 to 1e9 ticks a second, and the layout's budget "
                             "from 0.1 to 1000 ms");
    }
    json_decref(app->pacing);
    app->pacing = pacing;
    app->pacing_passed = false;
    pop_app_announce(app, POP_LACKS_STATE);
    pop_app_pass_waiting(app);
    return POP_OK;
}

static pop_status take_frame_request(request *asked, pop_error *error) {
    pop_client *client = asked->client;
    pop_viewport viewport;
    if (pop_viewport_read(asked->command, &viewport, error))
        return POP_EINPUT;
    json_decref(client->frame_request);
    client->frame_request = json_incref(asked->command);
    client->request_passed = false;
    pop_app_pass_waiting(asked->app);
    return POP_OK;
}

static pop_status take_study_command(request *asked, pop_error *error) {
    pop_status status = pop_app_study_command(asked->app, asked->command, error);
    asked->passed = !status;
    return status;
}

/* A type that ends in a dot stands for all that start with it. */
static const struct {
    const char *type;
    pop_status (*take)(request *asked, pop_error *error);
} commands[] = {
    {"build", take_build}, {"set", take_setting},         {"act", take_event},
    {"play", to_worker},   {"pause", to_worker},          {"step", to_worker},
    {"pace", take_pacing}, {"pick", to_worker},           {"select", to_worker},
    {"replay", to_worker}, {"frame", take_frame_request}, {"study.", take_study_command}};

static pop_status dispatch(request *asked, pop_error *error) {
    json_t *command = asked->command;
    const char *type = pop_json_text_at(command, "type");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strncmp(type, commands[i].type, strcspn(type, ".") + 1) != 0)
            continue;
        json_object_del(command, "error");
        if (json_object_set_new(command, "client", json_integer((json_int_t)asked->client->id)) ||
            json_object_set_new(command, "viewer", json_integer(asked->client->slot)))
            return pop_error_no_memory(error);
        return commands[i].take(asked, error);
    }
    return pop_error_set(error, POP_EINPUT, "a command is a JSON object with a known \"type\"");
}

void pop_app_command(pop_app *app, pop_client *client, json_t *command) {
    request asked = {app, client, command, false};
    pop_error error;
    pop_status status = dispatch(&asked, &error);
    if (!asked.passed)
        pop_client_ack(client, command, status ? error.message : NULL);
}

void pop_app_answered(pop_app *app, json_t *command) {
    const char *type = pop_json_text_at(command, "type");
    const char *error = json_string_value(json_object_get(command, "error"));
    if (strcmp(type, "set") == 0) {
        const char *id = pop_json_text_at(command, "id");
        if (json_equal(json_object_get(app->run.unjudged, id), json_object_get(command, "value")))
            json_object_del(app->run.unjudged, id);
        if (!error)
            keep_edit(app, command);
    }
    pop_client *client = pop_app_sender_of(app, command);
    if (client && strcmp(type, "frame") != 0)
        pop_client_ack(client, command, error);
    pop_app_pass_waiting(app);
}
