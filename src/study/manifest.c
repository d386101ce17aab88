/* All that a reader of a study needs and would otherwise have to ask the model. */
#include "study/store.h"

#include "io/files/json.h"

static json_t *list_names(const char *const *names, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        list = pop_json_append(list, json_string(names[i]));
    return list;
}

static json_t *list_labelled(const pop_study *study) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < pop_study_describe(study)->factor_count; i++)
        list = pop_json_append(list, json_boolean(pop_study_factor_has_labels(study, i)));
    return list;
}

static json_t *list_entries(const pop_scenario *scenario) {
    json_t *list = json_array();
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++)
        list = pop_json_append(list, json_pack("[ss]", entry->key->name, entry->value));
    return list;
}

static json_t *describe_goal(const pop_study_outline *outline, const pop_search_goal *goal) {
    json_t *outputs = json_array();
    for (uint32_t i = 0; i < goal->output_count; i++) {
        const char *measure = outline->measures[goal->outputs[i].measure];
        outputs = pop_json_append(outputs, goal->output_count == 1
                                               ? json_pack("{ss}", "measure", measure)
                                               : json_pack("{ss sf sf si}", "measure", measure,
                                                           "low", goal->outputs[i].low, "high",
                                                           goal->outputs[i].high, "cells",
                                                           (int)goal->outputs[i].cells));
    }
    return json_pack("{ss sb so}", "method", goal->method, "maximizes", goal->maximizes, "outputs",
                     outputs);
}

json_t *pop_manifest_make(const pop_study *study, const pop_search *search, json_t *fingerprint) {
    const pop_study_outline *outline = pop_study_describe(study);
    json_t *manifest = json_deep_copy(fingerprint), *plan;
    pop_json_parse(pop_study_json(study), &plan, NULL);
    json_t *rest = json_pack(
        "{sI sI sI sI so so so so so so so}", "steps", (json_int_t)outline->steps, "points",
        (json_int_t)outline->point_count, "replicates", (json_int_t)outline->replicates, "runs",
        (json_int_t)outline->run_count, "factors",
        list_names(outline->factors, outline->factor_count), "factor_has_labels",
        list_labelled(study), "measures", list_names(outline->measures, outline->measure_count),
        "series", list_names(outline->series, outline->series_count), "scenario",
        list_entries(outline->scenario), "goal",
        search ? describe_goal(outline, pop_search_describe(search)) : json_null(), "plan", plan);
    if (json_object_update_new(manifest, rest) == 0)
        return manifest;
    json_decref(manifest);
    return NULL;
}
