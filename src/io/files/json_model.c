#include "io/files/json.h"

#include "engine/model.h"

static const char *const stat_kinds[] = {
    [POP_SCALAR] = "scalar", [POP_VECTOR] = "vector", [POP_HISTOGRAM] = "histogram"};

static json_t *entry(const char *id, const char *label) {
    return json_pack("{ss so}", "id", id, "label", pop_json_text(label));
}

static json_t *param_as_json(const pop_model *model, uint32_t index) {
    const pop_param_def *param = &pop_model_describe(model)->params[index];
    json_t *object = entry(param->id, param->label);
    object = pop_json_set(object, "kind", json_string(pop_param_noun(param->kind)));
    object = pop_json_set(object, "default", pop_json_param(model, NULL, index));
    if (param->kind == POP_CHOICE) {
        json_t *choices = json_array();
        for (uint32_t i = 0; i < param->choice_count; i++)
            choices = pop_json_append(choices, pop_json_text(param->choices[i]));
        object = pop_json_set(object, "choices", choices);
    } else if (param->kind != POP_BOOL) {
        object = pop_json_set(object, "min", pop_json_number(param->min));
        object = pop_json_set(object, "max", pop_json_number(param->max));
        object = pop_json_set(object, "step",
                              param->step != 0 ? pop_json_number(param->step) : json_null());
        object = pop_json_set(object, "percent", json_boolean(param->percent));
    }
    return pop_json_set(object, "apply", json_string(param->reload ? "reload" : "live"));
}

static json_t *stat_as_json(const pop_stat_def *stat) {
    json_t *object = entry(stat->id, stat->label);
    object = pop_json_set(object, "kind", json_string(stat_kinds[stat->kind]));
    if (stat->kind != POP_HISTOGRAM)
        return object;
    object = pop_json_set(object, "bins", json_integer(stat->bins));
    object = pop_json_set(object, "low", pop_json_number(stat->low));
    return pop_json_set(object, "high", pop_json_number(stat->high));
}

json_t *pop_json_model(const pop_model *model) {
    const pop_model_def *def = pop_model_describe(model);
    json_t *params = json_array(), *actions = json_array(), *stats = json_array();
    for (uint32_t i = 0; i < def->param_count; i++)
        params = pop_json_append(params, param_as_json(model, i));
    const pop_part *part;
    for (uint32_t i = 0; (part = pop_model_nth(model, POP_ACTION_PART, i)); i++)
        actions = pop_json_append(actions, entry(part->id, part->label));
    part = pop_model_nth(model, POP_STATS_PART, 0);
    for (uint32_t i = 0; part && i < part->stat_count; i++)
        stats = pop_json_append(stats, stat_as_json(&part->stats[i]));
    // clang-format off
    return json_pack("{ss so so so so so}",
        "model", def->id,
        "title", pop_json_text(def->title),
        "description", pop_json_text(def->description),
        "params", params,
        "actions", actions,
        "stats", stats);
    // clang-format on
}
