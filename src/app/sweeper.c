#include "app/sweeper.h"

#include "app/order.h"
#include "app/replay.h"
#include "base/error.h"
#include "base/parallel.h"
#include "study/levels.h"

#include <populace/sweep.h>

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define REPORT_SECONDS 0.5

typedef struct {
    int channel;
    pop_order order;
    pop_message request;
    json_t *asked;
    json_t *words; /**< the command line, which grows with the specification */
    const char **crew_command;
    pop_spec *spec;
    pop_study *study;
    pop_crew *crew;
    pop_sweep *sweep;
    char name[NAME_MAX], folder[PATH_MAX];
    double started_at, spoke_at;
} sweeper;

static void report(sweeper *self, const char *stage) {
    pop_sweep_progress runs = {.total = pop_study_describe(self->study)->run_count};
    if (self->sweep)
        runs = pop_sweep_measure_progress(self->sweep);
    self->spoke_at = pop_seconds();
    double left = runs.done > runs.earlier && !runs.finished
                      ? (self->spoke_at - self->started_at) * (double)(runs.total - runs.done) /
                            (double)(runs.done - runs.earlier)
                      : (double)NAN;
    pop_channel_send_json(self->channel, POP_APP_REPORT,
                          json_pack("{ss sf sf so}", "stage", stage, "done", (double)runs.done,
                                    "total", (double)runs.total, "secondsLeft",
                                    pop_json_number(left)));
}

static void show_progress(void *context) {
    sweeper *self = context;
    if (self->sweep && pop_seconds() - self->spoke_at >= REPORT_SECONDS)
        report(self, "running");
}

/* Takes over `value`, which is JSON's null for a switch. */
static void add_words(sweeper *self, const char *key, json_t *value) {
    self->words = pop_json_append(self->words, json_sprintf("--%s", key));
    if (!json_is_null(value))
        self->words = pop_json_append(self->words, value);
}

static pop_status add_option(sweeper *self, const char *key, const char *value, pop_error *error) {
    add_words(self, key, value ? pop_json_text(value) : json_null());
    return pop_spec_add(self->spec, key, value ? value : "", error);
}

/* None of these names a file. */
static pop_status add_page_option(sweeper *self, json_t *pair, pop_error *error) {
    static const char *const allowed[] = {"vary",  "design",  "samples", "reps",
                                          "steps", "measure", "every",   "keep-series"};
    const char *key = "", *value;
    bool is_pair = json_unpack(pair, "[ss]", &key, &value) == 0;
    for (size_t i = 0; is_pair && i < sizeof allowed / sizeof *allowed; i++)
        if (strcmp(key, allowed[i]) == 0)
            return add_option(self, key, value, error);
    return pop_error_set(error, POP_EINPUT, "a sweep from the page has no option \"%.100s\"", key);
}

/* The page has no other way to take an action out of the scenario. */
static bool is_varied_action(json_t *options, const pop_scenario_entry *entry) {
    size_t length = strcspn(entry->value, "@"), prefix = strlen(POP_ACTION_PREFIX);
    for (size_t i = 0; strcmp(entry->key->name, "act") == 0 && i < json_array_size(options); i++) {
        const char *key, *value;
        if (json_unpack(json_array_get(options, i), "[ss]", &key, &value) == 0 &&
            strcmp(key, "vary") == 0 && strncmp(value, POP_ACTION_PREFIX, prefix) == 0 &&
            strncmp(value + prefix, entry->value, length) == 0 && value[prefix + length] == '=')
            return true;
    }
    return false;
}

static pop_status plan(sweeper *self, pop_error *error) {
    const pop_order *order = &self->order;
    self->words = json_deep_copy(json_object_get(self->asked, "program"));
    self->words = pop_json_append(self->words, json_string("sweep"));
    self->words = pop_json_append(self->words, pop_json_text(order->name));
    pop_status status = pop_spec_create(&self->spec, error);
    if (!status)
        status = pop_spec_add(self->spec, "model", order->name, error);
    json_t *options = json_object_get(self->asked, "options");
    const pop_scenario_entry *entry;
    for (size_t i = 0; !status && (entry = pop_scenario_entry_at(order->scenario, i)); i++)
        if (!is_varied_action(options, entry))
            status =
                add_option(self, entry->key->name, entry->key->form ? entry->value : NULL, error);
    for (size_t i = 0; !status && i < json_array_size(options); i++)
        status = add_page_option(self, json_array_get(options, i), error);
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)order->fixed->seed);
    if (status || (status = add_option(self, "seed", seed, error)))
        return status;
    return pop_study_create(self->spec, order->model, &self->study, error);
}

static pop_status hire(sweeper *self, pop_error *error) {
    const pop_build_order *machine = self->order.fixed;
    const json_t *command = json_object_get(self->asked, "crew");
    self->crew_command = (const char **)calloc(json_array_size(command) + 1, sizeof(char *));
    if (!self->crew_command)
        return pop_error_no_memory(error);
    for (size_t i = 0; i < json_array_size(command); i++)
        self->crew_command[i] = json_string_value(json_array_get(command, i));
    if (machine->threads)
        add_words(self, "threads", json_sprintf("%u", machine->threads));
    if (machine->device)
        add_words(self, "device", json_string(pop_device_names[machine->device]));
    if (machine->device_number)
        add_words(self, "device-number", json_sprintf("%u", machine->device_number));
    pop_crew_options options = {.worker_command = *self->crew_command ? self->crew_command : NULL,
                                .model_text = pop_json_text_at(self->asked, "modelText"),
                                .cores = machine->threads,
                                .device = (pop_device_kind)machine->device,
                                .device_number = machine->device_number,
                                .progress = show_progress,
                                .context = self};
    return pop_crew_create(self->study, &options, &self->crew, error);
}

/* Making the folder is what claims it, so nothing that exists is ever written to. */
static pop_status choose_folder(sweeper *self, bool claims, pop_error *error) {
    const char *parent = self->request.data, *earlier = pop_json_text_at(self->asked, "name");
    if (claims && !*earlier && mkdir(parent, 0777) && errno != EEXIST)
        return pop_error_set(error, POP_EIO, "cannot make %s: %s; start the app with --studies DIR",
                             parent, strerror(errno));
    for (unsigned number = 1;; number++) {
        struct stat file;
        if (*earlier)
            snprintf(self->name, sizeof self->name, "%s", earlier);
        else
            snprintf(self->name, sizeof self->name, "%.200s-%u",
                     pop_model_describe(self->order.model)->id, number);
        snprintf(self->folder, sizeof self->folder, "%s/%s", parent, self->name);
        if (*earlier || (claims ? mkdir(self->folder, 0777) == 0 : lstat(self->folder, &file) != 0))
            break;
        if (claims && errno != EEXIST)
            return pop_error_set(error, POP_EIO,
                                 "cannot make %s: %s; start the app with --studies DIR",
                                 self->folder, strerror(errno));
    }
    add_words(self, "out",
              json_sprintf("%s/%s", pop_json_text_at(self->asked, "shown"), self->name));
    return POP_OK;
}

/* A model that is no C file cannot be named on a command line. */
static json_t *command_line(const sweeper *self) {
    return *pop_json_text_at(self->asked, "modelText") ? json_null()
                                                       : pop_command_line(self->words);
}

static pop_status estimate(sweeper *self, pop_error *error) {
    const pop_study_outline *outline = pop_study_describe(self->study);
    pop_estimate cost;
    pop_status status = pop_crew_estimate(self->crew, &cost, error);
    if (status)
        return status;
    // clang-format off
    pop_channel_send_json(self->channel, POP_APP_ANSWER, json_pack("{sf sf si so so so so so}",
        "points", (double)outline->point_count,
        "runs", (double)outline->run_count,
        "workers", (int)cost.workers,
        "seconds", pop_json_number(cost.seconds),
        "memoryBytes", pop_json_number(cost.memory_bytes),
        "diskBytes", pop_json_number(cost.disk_bytes),
        "failure", pop_json_text(cost.failure),
        "command", command_line(self)));
    // clang-format on
    return POP_OK;
}

static pop_status run(sweeper *self, pop_error *error) {
    pop_channel_send_json(self->channel, POP_APP_ANSWER,
                          json_pack("{ss so}", "name", self->name, "command", command_line(self)));
    report(self, "listing");
    pop_sweep_options options = {.folder = self->folder,
                                 .model_text = pop_json_text_at(self->asked, "modelText")};
    pop_status status = pop_sweep_open(self->study, &options, &self->sweep, error);
    if (status)
        return status;
    self->started_at = pop_seconds();
    report(self, "running");
    if ((status = pop_sweep_run(self->sweep, self->crew, error)))
        return status;
    report(self, "writing");
    return pop_sweep_finish(self->sweep, error);
}

void pop_sweeper_serve(int channel, const pop_message *order, const pop_model *brought) {
    sweeper self = {.channel = channel};
    if (!pop_message_receive(channel, &self.request))
        return;
    pop_error error;
    pop_status status = pop_json_parse(pop_next_string(self.request.data), &self.asked, &error);
    bool starts = json_is_true(json_object_get(self.asked, "starts"));
    if (!status && !(status = pop_order_take(&self.order, order, brought, &error)) &&
        !(status = plan(&self, &error)) && !(status = hire(&self, &error)) &&
        !(status = choose_folder(&self, starts, &error)))
        status = starts ? run(&self, &error) : estimate(&self, &error);
    pop_sweep_close(self.sweep);
    pop_crew_free(self.crew);
    pop_study_free(self.study);
    pop_spec_free(self.spec);
    json_decref(self.asked);
    json_decref(self.words);
    json_decref(self.order.dropped);
    pop_scenario_free(self.order.scenario);
    free((void *)self.crew_command);
    free(self.request.data);
    if (status)
        pop_channel_fail(channel, error.message);
    else if (starts)
        pop_channel_send(channel, POP_APP_ENDED, "", 0);
}
