#include "study/fingerprint.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/files/file_hash.h"
#include "io/files/json.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include <xxhash.h>

static uint64_t hash_text(const char *text, uint64_t hash) {
    return XXH3_64bits_withSeed(text ? text : "", text ? strlen(text) : 0, hash);
}

uint64_t pop_fingerprint_model(const char *source, uint64_t headers_hash, const char *model_text) {
    return hash_text(model_text, hash_text(source, headers_hash));
}

static pop_status add_input(json_t *inputs, const pop_scenario_entry *entry, pop_error *error) {
    struct stat file;
    uint64_t hash = 0;
    if (stat(entry->file, &file) == 0 && !S_ISREG(file.st_mode))
        return pop_error_set(error, POP_EINPUT,
                             "%s is not a plain file, which a study needs since it reads it again",
                             entry->file);
    if (!pop_file_hash(entry->file, &hash))
        return errno == ENOMEM ? pop_error_no_memory(error)
                               : pop_error_set(error, POP_EINPUT, "cannot read %s: %s", entry->file,
                                               strerror(errno));
    json_t *input = json_pack("{ss ss so}", "key", entry->key->name, "file", entry->file, "hash",
                              pop_json_hash(hash));
    return json_array_append_new(inputs, input) ? pop_error_no_memory(error) : POP_OK;
}

pop_status pop_fingerprint_take(const pop_study *study, const char *model_text,
                                json_t **fingerprint, pop_error *error) {
    const pop_study_outline *outline = pop_study_describe(study);
    const pop_model *model = outline->model;
    uint64_t hash = pop_fingerprint_model(model->source, model->headers_hash,
                                          model->text ? model->text : model_text);
    *fingerprint = json_pack("{ss s{ss so} s[]}", "version", pop_version(), "model", "id",
                             model->def.id, "hash", pop_json_hash(hash), "inputs");
    pop_status status = *fingerprint ? POP_OK : pop_error_no_memory(error);
    const pop_scenario_entry *entry;
    for (size_t i = 0; !status && (entry = pop_scenario_entry_at(outline->scenario, i)); i++)
        if (entry->file)
            status = add_input(json_object_get(*fingerprint, "inputs"), entry, error);
    if (status) {
        json_decref(*fingerprint);
        *fingerprint = NULL;
    }
    return status;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool differ(const json_t *a, const json_t *b, const char *key) {
    return strcmp(text_at(a, key), text_at(b, key)) != 0;
}

pop_status pop_fingerprint_compare(const json_t *earlier, const json_t *later, pop_error *error) {
    if (differ(earlier, later, "version"))
        return pop_error_set(error, POP_EINPUT, "Populace was version %s and is now %s",
                             text_at(earlier, "version"), text_at(later, "version"));
    const json_t *was = json_object_get(earlier, "model"), *is = json_object_get(later, "model");
    if (differ(was, is, "id"))
        return pop_error_set(error, POP_EINPUT, "the model was %s and is now %s",
                             text_at(was, "id"), text_at(is, "id"));
    if (differ(was, is, "hash"))
        return pop_error_set(error, POP_EINPUT, "the model %s has changed", text_at(is, "id"));
    was = json_object_get(earlier, "inputs"), is = json_object_get(later, "inputs");
    if (json_array_size(was) != json_array_size(is))
        return pop_error_set(error, POP_EINPUT, "the number of input files was %zu and is now %zu",
                             json_array_size(was), json_array_size(is));
    for (size_t i = 0; i < json_array_size(is); i++)
        if (differ(json_array_get(was, i), json_array_get(is, i), "hash"))
            return pop_error_set(error, POP_EINPUT, "the input %s has changed",
                                 text_at(json_array_get(is, i), "file"));
    return POP_OK;
}

uint64_t pop_fingerprint_stamp(const json_t *fingerprint, const pop_study *study) {
    uint64_t stamp = hash_text(pop_study_json(study), 0);
    stamp = hash_text(text_at(fingerprint, "version"), stamp);
    stamp = hash_text(text_at(json_object_get(fingerprint, "model"), "hash"), stamp);
    const json_t *inputs = json_object_get(fingerprint, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        stamp = hash_text(text_at(json_array_get(inputs, i), "hash"), stamp);
    return stamp;
}
