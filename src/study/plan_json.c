/* The resolved plan as JSON, which is itself a specification. */
#include "study/plan.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/json.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One text between commas, since a table's million cells would be too many nodes. */
static json_t *numbers_json(const double *values, size_t count, bool as_floats) {
    size_t widest = sizeof(pop_number_text);
    char *text = calloc(count + 1, widest), *end = text;
    for (size_t i = 0; text && i < count; i++) {
        double value = values[i];
        end = stpcpy(end, i ? "," : "");
        if (!isnan(value))
            end = stpcpy(end, isinf(value) ? "never" : pop_number_format(value, as_floats).text);
    }
    json_t *json = json_string(text);
    free(text);
    return json;
}

static json_t *level_json(const pop_study *study, uint32_t factor, double value) {
    pop_level_text room;
    return json_string(pop_study_level(study, factor, value, &room));
}

static json_t *levels_json(const pop_study *study, const pop_axis *axis) {
    const pop_levels *levels = &axis->levels;
    const pop_factor *factor = &study->factors[axis->factor];
    if (!levels->list)
        return json_sprintf("%s%s:%s%s%s", levels->logarithmic ? "log:" : "",
                            pop_number_format(levels->from, false).text,
                            pop_number_format(levels->to, false).text, levels->count ? ":" : "",
                            levels->count ? pop_number_format(levels->step, false).text : "");
    if (!pop_factor_has_labels(factor))
        return numbers_json(levels->list, levels->count, pop_factor_is_real(factor));
    json_t *list = json_array();
    for (uint64_t i = 0; i < levels->count; i++)
        list = pop_json_append(list, level_json(study, axis->factor, levels->list[i]));
    return list;
}

static json_t *vary_json(const pop_study *study, const pop_design_block *block) {
    json_t *vary = json_object();
    for (const pop_axis *axis = block->axes; axis < block->axes + block->axis_count; axis++)
        vary = pop_json_set(vary, study->factor_names[axis->factor], levels_json(study, axis));
    return vary;
}

static json_t *blocks_json(const pop_study *study) {
    json_t *list = json_array();
    for (const pop_design_block *block = study->blocks; block < study->blocks + study->block_count;
         block++) {
        json_t *map = json_pack("{ss so}", "design", pop_design_names[block->design], "vary",
                                vary_json(study, block));
        if (block->design >= POP_LATIN_HYPERCUBE)
            map = pop_json_set(map, "samples", pop_json_count(block->count));
        list = pop_json_append(list, map);
    }
    return list;
}

static json_t *baseline_json(const pop_study *study) {
    json_t *map = json_object();
    for (uint32_t i = 0; study->has_baseline && i < study->outline.factor_count; i++)
        if (!isnan(study->baseline[i]))
            map =
                pop_json_set(map, study->factor_names[i], level_json(study, i, study->baseline[i]));
    return map;
}

static json_t *scenario_json(const pop_scenario *scenario) {
    json_t *list = json_array();
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++)
        list = pop_json_append(list, json_pack("{ss}", entry->key->name, entry->value));
    return list;
}

static json_t *measures_json(const pop_study *study) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < study->outline.measure_count; i++) {
        const char *name = study->measure_names[i], *formula = study->measures[i].formula;
        list = pop_json_append(list, strcmp(name, formula) == 0 ? json_string(name)
                                                                : json_pack("{ss}", name, formula));
    }
    return list;
}

static json_t *series_json(const pop_study_outline *outline) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < outline->series_count; i++)
        list = pop_json_append(list, json_string(outline->series[i]));
    return list;
}

static json_t *observed_json(const pop_study *study) {
    const pop_observed *observed = &study->observed;
    size_t rows = observed->row_count;
    json_t *values = json_object();
    for (uint32_t i = 0; i < observed->column_count; i++)
        values =
            pop_json_set(values, pop_model_column_name(study->outline.model, observed->columns[i]),
                         numbers_json(observed->values + i * rows, rows, false));
    return json_pack("{ss so so}", "distance", pop_distance_names[observed->distance], "ticks",
                     numbers_json(observed->ticks, rows, false), "values", values);
}

static json_t *search_json(const pop_study *study) {
    const pop_search_rules *rules = &study->search;
    const pop_search_goal *goal = &rules->goal;
    json_t *map =
        json_pack("{ss si si ss}", "method", goal->method, "budget", (int)rules->budget, "batch",
                  (int)rules->batch, "aggregate", rules->by_median ? "median" : "mean");
    for (uint32_t i = 0; rules->method == POP_PATTERN && i < 2; i++)
        map = pop_json_set(map, i ? "y" : "x",
                           json_pack("{ss so so si}", "measure",
                                     study->measure_names[goal->outputs[i].measure], "from",
                                     pop_json_number(goal->outputs[i].low), "to",
                                     pop_json_number(goal->outputs[i].high), "cells",
                                     (int)goal->outputs[i].cells));
    if (rules->method == POP_PATTERN)
        return map;
    map = pop_json_set(map, goal->maximizes ? "maximize" : "minimize",
                       json_string(study->measure_names[goal->outputs[0].measure]));
    map = pop_json_set(map, "finalists", json_integer(rules->finalists));
    return pop_json_set(map, "confirm", json_integer(rules->confirm));
}

pop_status pop_study_write_json(pop_study *study, pop_error *error) {
    const pop_study_outline *outline = &study->outline;
    errno = 0;
    json_t *plan = json_object();
    plan = pop_json_set(plan, "version", json_integer(POP_SPEC_VERSION));
    plan = pop_json_set(plan, "model", json_string(study->model_name));
    plan = pop_json_set(plan, "scenario", scenario_json(outline->scenario));
    plan = pop_json_set(plan, "steps", pop_json_count(outline->steps));
    plan = pop_json_set(plan, "warmup", pop_json_count(study->warmup));
    plan = pop_json_set(plan, "every", pop_json_count(study->every));
    plan = pop_json_set(plan, "time-limit", pop_json_number(outline->time_limit));
    plan = pop_json_set(plan, "seed", pop_json_seed(outline->seed));
    plan = pop_json_set(plan, "seeds",
                        json_string(outline->independent_seeds ? "independent" : "common"));
    plan = pop_json_set(plan, "reps", pop_json_count(outline->replicates));
    if (study->observed.row_count)
        plan = pop_json_set(plan, "observed", observed_json(study));
    if (outline->is_search) {
        plan = pop_json_set(plan, "vary", vary_json(study, study->blocks));
        plan = pop_json_set(plan, "search", search_json(study));
    } else {
        plan = pop_json_set(plan, "blocks", blocks_json(study));
        plan = pop_json_set(plan, "baseline", baseline_json(study));
    }
    plan = pop_json_set(plan, "measures", measures_json(study));
    plan = pop_json_set(plan, "keep-series", series_json(outline));
    if (!plan && errno != ENOMEM)
        return pop_error_set(
            error, POP_EINPUT,
            "the study cannot be written down: a path or a name in it is not UTF-8");
    study->json = pop_json_dump(plan);
    json_decref(plan);
    return study->json ? POP_OK : pop_error_no_memory(error);
}
