/* A specification's life, and its options. */
#include "study/spec_tree.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    pop_scenario_key key;
    const char *within, *name; /**< its place in the tree, if that is not its own name at the top */
} options[] = {
    {.key = {"vary", "ID=LEVELS", "vary a parameter or action.NAME: 1,2,5 or FROM:TO:STEP or all",
             .repeats = true},
     .within = "vary"},
    {.key = {"design", "NAME", "factorial (default), zip, one-at-a-time, latin-hypercube or random",
             .repeats = false}},
    {.key = {"samples", "N", "how many points a latin-hypercube or random design has",
             .repeats = false}},
    {.key = {"points", "FILE", "take the points from a CSV table", .names_file = true}},
    {.key = {"reps", "N", "replicates of each point (default 1; 5 in a search)", .repeats = false}},
    {.key = {"steps", "N", "run until this tick (default 100)", .repeats = false}},
    {.key = {"seed", "S", "the seed, of 64 bits (default 1)", .repeats = false}},
    {.key = {"seeds", "KIND", "common to all points (default), or independent", .repeats = false}},
    {.key = {"warmup", "N", "leave this many ticks out of the measures", .repeats = false}},
    {.key = {"every", "N", "sample every Nth tick (default 1)", .repeats = false}},
    {.key = {"time-limit", "SECONDS", "give up on a run after this long", .repeats = false}},
    {.key = {"measure", "MEASURE", "such as infected.max or 'first(infected > 100)' (default all)",
             .repeats = true},
     .name = "measures"},
    {.key = {"keep-series", "A,B", "the statistics to keep at each sample, all (default) or none",
             .repeats = false}},
    {.key = {"baseline", "ID=VALUE", "what points are compared with (default the first point)",
             .repeats = true},
     .within = "baseline"},
    {.key = {"observed", "FILE", "measure each run's distance to this series", .names_file = true},
     .within = "observed",
     .name = "file"},
    {.key = {"budget", "N", "the most points that a search tries", .repeats = false},
     .within = "search"},
};

enum { OPTION_COUNT = sizeof options / sizeof *options };

const pop_scenario_key *pop_spec_key_at(size_t index) {
    return index < OPTION_COUNT ? &options[index].key : NULL;
}

const pop_scenario_key *pop_scenario_key_named(const char *name) {
    const pop_scenario_key *key;
    for (size_t i = 0; (key = pop_scenario_key_at(i)) && !pop_key_equals(key->name, name); i++) {
    }
    return key;
}

pop_status pop_spec_create(pop_spec **result, pop_error *error) {
    char *folder = getcwd(NULL, 0);
    *result = NULL;
    if (!folder)
        return errno == ENOMEM
                   ? pop_error_no_memory(error)
                   : pop_error_set(error, POP_EIO, "cannot find the working folder: %m");
    pop_spec *spec = calloc(1, sizeof *spec);
    if (spec && (spec->working_folder = pop_arena_print(&spec->arena, "%s", folder))) {
        spec->root = (pop_node){
            .kind = POP_NODE_MAP, .key = "a study", .text = "", .folder = spec->working_folder};
        *result = spec;
    } else {
        free(spec);
    }
    free(folder);
    return *result ? POP_OK : pop_error_no_memory(error);
}

void pop_spec_free(pop_spec *spec) {
    if (spec)
        pop_arena_free(&spec->arena);
    free(spec);
}

const char *pop_spec_model(const pop_spec *spec) {
    return spec->model;
}

static pop_status find_model(pop_spec *spec, pop_error *error) {
    const pop_node *node = pop_node_get(&spec->root, "model");
    if (!node)
        return POP_OK;
    if (pop_node_expect(node, POP_NODE_TEXT, error))
        return POP_EINPUT;
    bool is_file = strpbrk(node->text, "./");
    spec->model = is_file ? pop_node_path(node, node->text, &spec->arena) : node->text;
    return spec->model ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_spec_finish(pop_spec **spec, pop_status status, pop_error *error) {
    /* A study's manifest.json stands for the plan in it. */
    const pop_node *plan = status ? NULL : pop_node_get(&(*spec)->root, "plan");
    if (plan && plan->kind == POP_NODE_MAP && pop_node_get(&(*spec)->root, "inputs"))
        (*spec)->root = *plan;
    if (status || (status = find_model(*spec, error))) {
        pop_spec_free(*spec);
        *spec = NULL;
    }
    return status;
}

/* Takes the place of what a file gave, so that factors keep their order. */
static pop_status replace(pop_spec *spec, pop_node *map, pop_node shape, pop_error *error) {
    pop_node *old = pop_node_get(map, shape.key);
    if (!old)
        return pop_node_add(spec, map, shape, NULL, error);
    if (old->from_option)
        return pop_error_set(error, POP_EINPUT, "%s is given twice; keep one", shape.key);
    shape.key = old->key;
    shape.next = old->next;
    if (!(shape.text = pop_arena_print(&spec->arena, "%s", shape.text)))
        return pop_error_no_memory(error);
    *old = shape;
    return POP_OK;
}

static pop_status add_within(pop_spec *spec, const pop_scenario_key *key, const char *within,
                             pop_node shape, pop_error *error) {
    pop_node *map = pop_node_get(&spec->root, within);
    pop_node empty = {.kind = POP_NODE_MAP, .key = within, .folder = shape.folder};
    pop_status status = map ? POP_OK : pop_node_add(spec, &spec->root, empty, &map, error);
    if (status || (status = pop_node_expect(map, POP_NODE_MAP, error)))
        return status;
    if (strchr(key->form, '=')) {
        const char *equals = strchr(shape.text, '=');
        if (!equals)
            return pop_error_set(error, POP_EINPUT, "--%s takes %s, not \"%s\"", key->name,
                                 key->form, shape.text);
        shape.key = pop_arena_print(&spec->arena, "%.*s", (int)(equals - shape.text), shape.text);
        shape.text = equals + 1;
    }
    return shape.key ? replace(spec, map, shape, error) : pop_error_no_memory(error);
}

pop_status pop_spec_add(pop_spec *spec, const char *name, const char *value, pop_error *error) {
    pop_node shape = {
        .key = name, .text = value, .folder = spec->working_folder, .from_option = true};
    const pop_scenario_key *key = pop_scenario_key_named(name);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!pop_key_equals(options[i].key.name, name))
            continue;
        key = &options[i].key;
        shape.key = options[i].name ? options[i].name : name;
        if (options[i].within)
            return add_within(spec, key, options[i].within, shape, error);
    }
    /* An unknown key is refused with the others, when the study is made. */
    pop_status status = key && key->repeats ? pop_node_add(spec, &spec->root, shape, NULL, error)
                                            : replace(spec, &spec->root, shape, error);
    return status || strcmp(name, "model") != 0 ? status : find_model(spec, error);
}
