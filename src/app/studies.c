/* The list of studies, and where each command about one goes. */
#include "app/server.h"

#include "base/error.h"

#include <populace/results.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *list_words(const char *const *words) {
    json_t *list = json_array();
    while (words && *words)
        list = pop_json_append(list, pop_json_text(*words++));
    return list;
}

/* The working folder may change while a Python program serves. */
static char *make_absolute(const char *path) {
    if (*path == '/')
        return strdup(path);
    char here[PATH_MAX], *whole;
    return getcwd(here, sizeof here) && asprintf(&whole, "%s/%s", here, path) >= 0 ? whole : NULL;
}

static const char *find_shipped(const char *name) {
    const char *id;
    for (size_t i = 0; (id = pop_shipped_id(i)) && strcmp(id, name) != 0; i++) {
    }
    return id;
}

static pop_status take_given_study(pop_app_studies *studies, const char *folder,
                                   const char **shipped, pop_error *error) {
    pop_results *results;
    pop_status status = pop_results_open(folder, &results, error);
    if (status)
        return status;
    *shipped = find_shipped(pop_results_describe(results)->model);
    pop_results_close(results);
    pop_app_study *study = &studies->list[studies->count++];
    if (!(study->folder = realpath(folder, NULL)))
        return pop_error_set(error, POP_EIO, "cannot open %s: %s", folder, strerror(errno));
    study->stands_in =
        studies->model_is_own && (!*shipped || *pop_json_text_at(studies->terms, "modelText"));
    study->entry = json_pack("{so so sb}", "name", pop_json_text(basename(study->folder)), "folder",
                             pop_json_text(folder), "given", true);
    return study->entry ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_studies_take_options(pop_app_studies *studies, const pop_app_options *options,
                                    const char **shipped, pop_error *error) {
    const char *parent = options->studies ? options->studies : "studies";
    const char *const *own_crew = options->model_crew_command;
    if (!*parent)
        return pop_error_set(error, POP_EINPUT, "the folder for studies needs a name");
    studies->model_is_own =
        options->model && (options->model_text || !find_shipped(options->model));
    if (!(studies->parent = make_absolute(parent)))
        return pop_error_set(error, POP_EIO, "cannot find %s: %s", parent, strerror(errno));
    studies->questions = json_array();
    // clang-format off
    studies->terms = json_pack("{so so so so so}",
        "shown", pop_json_text(parent),
        "program", options->program ? list_words(options->program) : json_pack("[s]", "populace"),
        "crew", list_words(options->crew_command),
        "modelCrew", list_words(own_crew ? own_crew : options->crew_command),
        "modelText", pop_json_text(options->model_text));
    // clang-format on
    if (!studies->questions || !studies->terms)
        return pop_error_no_memory(error);
    return options->study ? take_given_study(studies, options->study, shipped, error) : POP_OK;
}

void pop_app_study_free(pop_app_study *study) {
    free(study->folder);
    free(study->order.data);
    json_decref(study->entry);
    json_decref(study->trusted);
    json_decref(study->request);
    *study = (pop_app_study){0};
}

void pop_studies_free(pop_app_studies *studies) {
    for (uint32_t i = 0; i < studies->count; i++)
        pop_app_study_free(&studies->list[i]);
    pop_app_study_free(&studies->coming);
    free(studies->parent);
    json_decref(studies->terms);
    json_decref(studies->questions);
    json_decref(studies->unanswered);
}

json_t *pop_studies_message(const pop_app_studies *studies) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < studies->count; i++)
        list = pop_json_append(list, json_incref(studies->list[i].entry));
    return json_pack("{ss so}", "type", "study.list", "studies", list);
}

pop_status pop_app_find_study(pop_app *app, const json_t *command, pop_app_study **study,
                              pop_error *error) {
    const json_t *number = json_object_get(command, "study");
    if (!json_is_integer(number) || (uint64_t)json_integer_value(number) >= app->studies.count)
        return pop_error_set(error, POP_EINPUT, "there is no such study");
    *study = &app->studies.list[json_integer_value(number)];
    return POP_OK;
}

void pop_app_reply(pop_app *app, const json_t *command, json_t *answer, const char *error) {
    pop_client *client = pop_app_sender_of(app, command);
    if (client)
        pop_client_answer(client, command, answer, error);
}

bool pop_send_with_folder(int channel, pop_app_message kind, const char *folder,
                          const json_t *value) {
    pop_bytes bytes = {0};
    char *text = pop_json_print(value, JSON_COMPACT);
    bool sent = text && pop_bytes_append(&bytes, folder, strlen(folder) + 1) &&
                pop_bytes_append(&bytes, text, strlen(text)) &&
                pop_message_send(channel, kind, bytes.data, bytes.size);
    free(text);
    free(bytes.data);
    return sent;
}

pop_status pop_app_study_command(pop_app *app, json_t *command, pop_error *error) {
    const char *type = pop_json_text_at(command, "type");
    bool starts = strcmp(type, "study.start") == 0;
    if (starts || strcmp(type, "study.estimate") == 0)
        return pop_app_plan_sweep(app, command, starts, error);
    if (strcmp(type, "study.stop") == 0)
        return pop_app_stop_sweep(app, command, error);
    if (strcmp(type, "study.resume") == 0)
        return pop_app_resume_sweep(app, command, error);
    return pop_app_ask_reader(app, command, error);
}
