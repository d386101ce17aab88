/* What the server starts with: its own copy of the options, and the models on offer. */
#include "app/server.h"

#include "base/error.h"
#include "io/load/build.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_RATE = 60, FIRST_LAYOUT_MILLISECONDS = 4 };

static json_t *model_entry(const char *name, const char *title, const char *description, bool own) {
    return json_pack("{so so so sb}", "name", pop_json_text(name), "title", pop_json_text(title),
                     "description", pop_json_text(description), "own", own);
}

/* A user's model is not opened here, where its crash would be the server's. */
static pop_status list_models(pop_app *app, pop_error *error) {
    app->models = json_array();
    app->first_model = POP_NONE;
    const char *id;
    for (uint32_t i = 0; (id = pop_shipped_id(i)); i++) {
        pop_model *model;
        pop_status status = pop_model_open(id, NULL, &model, error);
        if (status)
            return status;
        const pop_model_def *def = pop_model_describe(model);
        app->models =
            pop_json_append(app->models, model_entry(id, def->title, def->description, false));
        pop_model_close(model);
        if (strcmp(id, app->first_name) == 0)
            app->first_model = i;
    }
    if (app->first_model != POP_NONE)
        return app->models ? POP_OK : pop_error_no_memory(error);
    app->first_model = 0;
    return json_array_insert_new(app->models, 0,
                                 model_entry(app->first_name, app->first_name, "", true))
               ? pop_error_no_memory(error)
               : POP_OK;
}

static bool copy_words(char ***copy, const char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    bool copied = (*copy = (char **)calloc(count + 1, sizeof(char *)));
    for (size_t i = 0; i < count && copied; i++)
        copied = ((*copy)[i] = strdup(words[i]));
    return copied;
}

static bool copy_entries(pop_app *app, const pop_scenario *scenario) {
    const pop_scenario_entry *entry;
    for (size_t i = 0; scenario && (entry = pop_scenario_entry_at(scenario, i)); i++)
        if (!pop_bytes_append(&app->entries, entry->key->name, strlen(entry->key->name) + 1) ||
            !pop_bytes_append(&app->entries, entry->value, strlen(entry->value) + 1))
            return false;
    return true;
}

pop_status pop_app_take_options(pop_app *app, const pop_app_options *options, pop_error *error) {
    if (!options->worker_command || !options->worker_command[0])
        return pop_error_set(error, POP_EINPUT, "the app needs a command that starts its worker");
    if (!options->model && options->scenario && pop_scenario_entry_at(options->scenario, 0))
        return pop_error_set(error, POP_EINPUT, "--%s needs a model to apply to",
                             pop_scenario_entry_at(options->scenario, 0)->key->name);
    if (options->device > POP_DEVICE_OPENCL)
        return pop_error_set(error, POP_EINPUT, "there is no such kind of device");
    const char *studied = NULL;
    pop_status status = pop_studies_take_options(&app->studies, options, &studied, error);
    if (status)
        return status;
    const char *name = options->model ? options->model : studied ? studied : pop_shipped_id(0);
    const char *watch = options->watch;
    if (!watch && pop_names_model_file(name))
        watch = name;
    if (!copy_words(&app->worker_command, options->worker_command) ||
        !copy_entries(app, options->scenario) || !(app->first_name = strdup(name)) ||
        (watch && !pop_watch_start(&app->watch, watch)) ||
        !copy_words(&app->program,
                    options->program ? options->program : (const char *const[]){"populace", NULL}))
        return pop_error_no_memory(error);
    status = list_models(app, error);
    app->threads = options->threads;
    app->isa = options->isa;
    app->first_device = options->device;
    app->device_number = options->device_number;
    app->chosen = (pop_choice){app->first_model, options->seed, options->reseed,
                               options->device,  json_object(), NULL};
    app->wanted = app->chosen;
    json_incref(app->wanted.edits);
    app->devices = json_pack("[s]", pop_device_names[POP_DEVICE_CPU]);
    app->pacing = json_pack("{si sb sb si}", "rate", FIRST_RATE, "layout", true,
                            "layoutWhilePaused", true, "layoutBudgetMs", FIRST_LAYOUT_MILLISECONDS);
    return status || (app->chosen.edits && app->devices && app->pacing)
               ? status
               : pop_error_no_memory(error);
}

static void free_words(char **words) {
    for (char **word = words; word && *word; word++)
        free(*word);
    free((void *)words);
}

void pop_app_free_options(pop_app *app) {
    free_words(app->worker_command);
    free_words(app->program);
    free(app->first_name);
    pop_watch_free(&app->watch);
    free(app->entries.data);
    pop_studies_free(&app->studies);
    pop_choice_replace(&app->chosen, (pop_choice){0});
    pop_choice_replace(&app->wanted, (pop_choice){0});
    json_t *values[] = {app->models, app->devices, app->pacing};
    for (size_t i = 0; i < sizeof values / sizeof(json_t *); i++)
        json_decref(values[i]);
}
