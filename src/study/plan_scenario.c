/* A study's scenario, from the scenario's keys in its specification. */
#include "study/plan.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/scenario/scenario.h"

#include <populace/checkpoint.h>

#include <string.h>

/* Binding would refuse the same, but could not tell the line. */
static pop_status check_newest(const pop_study *study, pop_error *error) {
    const pop_model *model = study->outline.model;
    pop_options options = {0};
    pop_plan plan = {0};
    pop_condition condition;
    pop_scenario_fill_options(study->outline.scenario, &options);
    pop_scenario_fill_plan(study->outline.scenario, &plan);
    pop_status status = POP_OK;
    if (options.setting_count)
        status =
            pop_params_set(model, NULL, options.settings[options.setting_count - 1], false, error);
    if (!status && plan.event_count)
        status = pop_model_check_events(model, &plan.events[plan.event_count - 1], 1, error);
    return status || !plan.stop_when
               ? status
               : pop_condition_parse(model, plan.stop_when, &condition, error);
}

static pop_status add_entry(pop_study *study, const pop_scenario_key *key, const pop_node *node,
                            const char *value, pop_error *error) {
    if (value && key->names_file) {
        const char *equals = strchr(key->form, '=') ? strchr(value, '=') : NULL;
        const char *file = equals ? equals + 1 : value;
        const char *path = pop_node_path(node, file, &study->arena);
        value = path ? pop_arena_print(&study->arena, "%.*s%s", (int)(file - value), value, path)
                     : NULL;
    }
    if (!value)
        return pop_error_no_memory(error);
    if (!key->form && strcmp(value, "false") == 0)
        return POP_OK;
    if (!key->form && strcmp(value, "true") == 0)
        value = "";
    pop_status status = pop_scenario_add(study->outline.scenario, key->name, value, error);
    return pop_node_blame(node, status ? status : check_newest(study, error), error);
}

static size_t joined_size(const pop_node *node) {
    size_t size = strlen(node->text) + 1;
    for (const pop_node *item = node->first; item; item = item->next)
        size += joined_size(item);
    return size;
}

static char *join_into(char *end, const pop_node *node) {
    end = stpcpy(end, node->text);
    for (const pop_node *item = node->first; item; item = item->next)
        end = join_into(item == node->first ? end : stpcpy(end, ","), item);
    return end;
}

/* Lists, such as a table's rows, become values between commas. NULL if memory runs out. */
static const char *joined(pop_study *study, const pop_node *node) {
    char *text = pop_arena_take(&study->arena, joined_size(node), 1);
    if (text)
        join_into(text, node);
    return text;
}

static pop_status add_pairs(pop_study *study, const pop_scenario_key *key, const pop_node *map,
                            pop_error *error) {
    const char *sign = key->form ? strpbrk(key->form, "=@") : NULL;
    pop_status status = sign ? POP_OK : pop_node_expect(map, POP_NODE_TEXT, error);
    for (const pop_node *pair = map->first; sign && pair && !status; pair = pair->next) {
        if (pair->kind == POP_NODE_MAP)
            return pop_node_expect(pair, POP_NODE_TEXT, error);
        const char *value = joined(study, pair);
        if (value)
            value = pop_arena_print(&study->arena, "%s%c%s", pair->key, *sign, value);
        status = add_entry(study, key, pair, value, error);
    }
    return status;
}

static pop_status add_entries(pop_study *study, const pop_scenario_key *key, const pop_node *node,
                              pop_error *error) {
    if (node->kind == POP_NODE_MAP)
        return add_pairs(study, key, node, error);
    if (node->kind == POP_NODE_TEXT || !key->repeats)
        return add_entry(study, key, node, joined(study, node), error);
    pop_status status = POP_OK;
    for (const pop_node *item = node->first; item && !status; item = item->next)
        status = add_entries(study, key, item, error);
    return status;
}

/* "scenario" lists entries in an order that crosses keys, as the resolved plan must. */
static pop_status add_listed(pop_study *study, const pop_node *list, pop_error *error) {
    pop_status status = pop_node_expect(list, POP_NODE_LIST, error);
    for (const pop_node *map = list->first; map && !status; map = map->next) {
        status = pop_node_expect(map, POP_NODE_MAP, error);
        for (const pop_node *node = map->first; node && !status; node = node->next) {
            const pop_scenario_key *key = pop_scenario_key_named(node->key);
            status =
                key ? add_entries(study, key, node, error)
                    : pop_node_fail(node, error, "a scenario has no key \"%.200s\"", node->key);
        }
    }
    return status;
}

/* A resumed run keeps the saved values of the parameters that nobody sets. */
static pop_status take_saved_params(pop_study *study, pop_error *error) {
    pop_scenario *scenario = study->outline.scenario;
    pop_status status = pop_scenario_read(scenario, error);
    if (status)
        return status;
    const pop_checkpoint_info *saved = pop_checkpoint_describe(scenario->checkpoint);
    study->first_tick = saved->tick;
    for (uint32_t i = 0; i < saved->param_count; i++)
        pop_params_set(study->outline.model, study->params, saved->params[i], false, NULL);
    return POP_OK;
}

static pop_status settle_params(pop_study *study, pop_error *error) {
    const pop_model *model = study->outline.model;
    if (!(study->params = pop_arena_take(&study->arena, model->params_bytes, 1)))
        return pop_error_no_memory(error);
    memcpy(study->params, model->default_params, model->params_bytes);
    bool resumes = pop_scenario_value(study->outline.scenario, "resume");
    pop_status status = resumes ? take_saved_params(study, error) : POP_OK;
    pop_options options = {0};
    pop_scenario_fill_options(study->outline.scenario, &options);
    for (size_t i = 0; i < options.setting_count && !status; i++)
        status = pop_params_set(model, study->params, options.settings[i], false, error);
    return status;
}

pop_status pop_study_read_scenario(pop_study *study, const pop_node *root, pop_error *error) {
    pop_status status = pop_scenario_create(&study->outline.scenario, error);
    for (const pop_node *node = root->first; node && !status; node = node->next) {
        const pop_scenario_key *key = pop_scenario_key_named(node->key);
        if (key)
            status = add_entries(study, key, node, error);
        else if (strcmp(node->key, "scenario") == 0)
            status = add_listed(study, node, error);
    }
    if (!status)
        status = pop_scenario_bind(study->outline.scenario, study->outline.model, error);
    return status ? status : settle_params(study, error);
}
