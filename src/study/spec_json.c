/* A specification from JSON. */
#include "study/spec_tree.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/json.h"

static pop_status add_children(pop_spec *spec, pop_node *parent, json_t *value, int depth,
                               pop_error *error);

static pop_status add_value(pop_spec *spec, pop_node *parent, const char *key, json_t *value,
                            int depth, pop_error *error) {
    pop_number_text number = json_is_integer(value)
                                 ? pop_whole_format(json_integer_value(value))
                                 : pop_number_format(json_real_value(value), false);
    pop_node shape = {.kind = json_is_object(value)  ? POP_NODE_MAP
                              : json_is_array(value) ? POP_NODE_LIST
                                                     : POP_NODE_TEXT,
                      .key = key,
                      .text = json_is_number(value)  ? number.text
                              : json_is_true(value)  ? "true"
                              : json_is_false(value) ? "false"
                                                     : json_string_value(value),
                      .folder = parent->folder};
    pop_node *node;
    pop_status status = pop_node_add(spec, parent, shape, &node, error);
    return status || shape.kind == POP_NODE_TEXT
               ? status
               : add_children(spec, node, value, depth + 1, error);
}

static pop_status add_children(pop_spec *spec, pop_node *parent, json_t *value, int depth,
                               pop_error *error) {
    if (depth > POP_SPEC_MAX_DEPTH)
        return pop_node_fail(parent, error, "%s is nested more than %d deep", parent->key,
                             POP_SPEC_MAX_DEPTH);
    pop_status status = POP_OK;
    for (size_t i = 0; i < json_array_size(value) && !status; i++)
        status = add_value(spec, parent, NULL, json_array_get(value, i), depth, error);
    for (void *at = json_object_iter(value); at && !status; at = json_object_iter_next(value, at))
        if (!json_is_null(json_object_iter_value(at)))
            status = add_value(spec, parent, json_object_iter_key(at), json_object_iter_value(at),
                               depth, error);
    return status;
}

pop_status pop_spec_parse(const char *json, pop_spec **spec, pop_error *error) {
    pop_status status = pop_spec_create(spec, error);
    if (status)
        return status;
    pop_error fault;
    json_t *value;
    if ((status = pop_json_parse(json, &value, &fault)))
        pop_error_set(error, status, "%s%s", status == POP_EINPUT ? "the study is not JSON: " : "",
                      fault.message);
    else if (!json_is_object(value))
        status = pop_error_set(error, POP_EINPUT, "a study in JSON is an object, not an array");
    else
        status = add_children(*spec, &(*spec)->root, value, 1, error);
    json_decref(value);
    return pop_spec_finish(spec, status, error);
}
