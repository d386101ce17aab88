/* A study's folder may come from anyone, and its model and inputs may have changed since. */
#include "app/order.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/files/file_hash.h"
#include "io/load/build.h"
#include "study/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A pipe or a device might never end. */
static bool is_plain_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool is_recorded(const json_t *record, uint64_t hash) {
    const char *text = pop_json_text_at(record, "hash");
    return *text && strtoull(text, NULL, 16) == hash;
}

static pop_status check_source(const json_t *opened, const char *name, const char *source,
                               uint64_t headers_hash, const char *text, pop_error *error) {
    text = text ? text : pop_json_text_at(opened, "modelText");
    if (is_recorded(json_object_get(opened, "model"),
                    pop_fingerprint_model(source, headers_hash, text)))
        return POP_OK;
    pop_error_set(error, POP_EINPUT,
                  "The model %s is not the one that this study ran: it has changed. ", name);
    if (pop_names_model_file(name))
        pop_error_append(error, "Put the earlier source and headers back, or name a copy: populace "
                                "app MODEL.c --open DIR");
    else
        pop_error_append(error, "It needs the model as it was, with Populace %.40s.",
                         pop_json_text_at(opened, "version"));
    return POP_EINPUT;
}

static pop_status vet(const void *opened, const pop_recipe *recipe, uint64_t headers_hash,
                      pop_error *error) {
    return check_source(opened, recipe->name, recipe->text, headers_hash, NULL, error);
}

pop_status pop_opened_check_model(const json_t *opened, const char *name, pop_isa isa,
                                  const pop_model **model, pop_error *error) {
    if (*model)
        return check_source(opened, name, (*model)->source, (*model)->headers_hash, (*model)->text,
                            error);
    bool is_file = pop_names_model_file(name);
    if (is_file && !is_plain_file(name))
        return pop_error_set(error, POP_EINPUT,
                             "The study's model, %s, is missing. If it has moved, name it: "
                             "populace app MODEL.c --open DIR",
                             name);
    pop_model *own = NULL;
    pop_recipe recipe = {.name = name, .options.isa = isa, .vet = vet, .vet_context = opened};
    pop_status status = is_file ? pop_model_open_file(recipe, &own, error)
                                : pop_model_open_shipped(name, isa, &own, error);
    *model = own;
    return own && !is_file ? check_source(opened, name, own->source, own->headers_hash, NULL, error)
                           : status;
}

static bool holds_input(const char *path, const json_t *input) {
    uint64_t hash = 0;
    return path && is_plain_file(path) && pop_file_hash(path, &hash) && is_recorded(input, hash);
}

static const json_t *find_input(const json_t *opened, const char *file) {
    const json_t *inputs = json_object_get(opened, "inputs"), *input;
    for (size_t i = 0; (input = json_array_get(inputs, i)); i++)
        if (strcmp(pop_json_text_at(input, "file"), file) == 0)
            break;
    return input;
}

/* Gives the path, which may be in `room`, or NULL. Python keeps a study's arrays in inputs/. */
static const char *locate(const json_t *opened, const pop_scenario *given, const char *file,
                          char room[PATH_MAX]) {
    const json_t *input = find_input(opened, file);
    if (!input || holds_input(file, input))
        return input ? file : NULL;
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(given, i)); i++)
        if (holds_input(entry->file, input))
            return entry->file;
    const char *const places[] = {"", "inputs/"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        snprintf(room, PATH_MAX, "%s/%s%s", pop_json_text_at(opened, "folder"), places[i],
                 basename(file));
        if (holds_input(room, input))
            return room;
    }
    return NULL;
}

static pop_status add_located(pop_scenario *scenario, const pop_scenario_entry *entry,
                              const json_t *opened, const pop_scenario *given, pop_error *error) {
    const char *key = entry->key->name;
    if (!entry->file)
        return pop_scenario_add(scenario, key, entry->value, error);
    char room[PATH_MAX], *value;
    const char *path = locate(opened, given, entry->file, room);
    if (!path)
        return pop_error_set(error, POP_EINPUT,
                             "The study's input %s %s. Put a copy of the one that it used in the "
                             "study's folder, or name it with --%s when you start the app.",
                             entry->file, is_plain_file(entry->file) ? "has changed" : "is missing",
                             key);
    int prefix = (int)(strlen(entry->value) - strlen(entry->file));
    if (asprintf(&value, "%.*s%s", prefix, entry->value, path) < 0)
        return pop_error_no_memory(error);
    pop_status status = pop_scenario_add(scenario, key, value, error);
    free(value);
    return status;
}

pop_status pop_opened_scenario(const json_t *opened, const pop_scenario *given,
                               pop_scenario **scenario, pop_error *error) {
    pop_scenario *recorded = NULL;
    pop_status status = pop_scenario_create(scenario, error);
    if (!status)
        status = pop_scenario_create(&recorded, error);
    const json_t *entries = json_object_get(opened, "entries"), *entry;
    for (size_t i = 0; !status && (entry = json_array_get(entries, i)); i++)
        if (!(status = pop_scenario_add(recorded, pop_json_text_at(entry, "key"),
                                        pop_json_text_at(entry, "value"), error)))
            status =
                add_located(*scenario, pop_scenario_entry_at(recorded, i), opened, given, error);
    pop_scenario_free(recorded);
    return status;
}
