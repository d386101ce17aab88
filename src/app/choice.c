/* What the user has chosen to build, and the order for it that a worker gets. */
#include "app/server.h"

#include <stdlib.h>
#include <string.h>

void pop_choice_replace(pop_choice *choice, pop_choice with) {
    json_decref(choice->edits);
    json_decref(choice->opened);
    *choice = with;
}

void pop_choice_copy(pop_choice *to, const pop_choice *from) {
    json_incref(from->edits);
    json_incref(from->opened);
    pop_choice_replace(to, *from);
}

const pop_choice *pop_app_choice(const pop_app *app) {
    return app->loader.pid ? &app->wanted : &app->chosen;
}

const char *pop_choice_name(const pop_app *app, const pop_choice *choice) {
    return pop_json_text_at(
        choice->opened ? choice->opened : json_array_get(app->models, choice->model), "name");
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
    const char *name = is_first ? app->first_name : pop_choice_name(app, choice);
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
