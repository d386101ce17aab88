#include "cli/describe.h"

#include "base/text.h"
#include "cli/format.h"
#include "cli/json.h"

static const char *const param_kinds[] = {[POP_INT] = "int",
                                          [POP_REAL] = "real",
                                          [POP_BOOL] = "bool",
                                          [POP_CHOICE] = "choice",
                                          [POP_TABLE] = "table"};
static const char *const stat_kinds[] = {
    [POP_SCALAR] = "scalar", [POP_VECTOR] = "vector", [POP_HISTOGRAM] = "histogram"};

static const pop_part *nth_part(const pop_model *model, pop_part_kind kind, uint32_t nth) {
    uint32_t part = pop_model_part(model, kind, nth);
    return part == POP_NONE ? NULL : pop_model_describe(model)->parts[part];
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static pop_number_text number(double value) {
    return pop_number_format(value, false);
}

/* ---- As text ---- */

static void print_default(const pop_param_def *param) {
    if (param->kind == POP_TABLE)
        printf("%u by %u", param->rows, param->columns);
    else
        fputs(param->kind == POP_CHOICE ? param->choices[(size_t)param->initial]
              : param->kind != POP_BOOL ? pop_number_format(param->initial, true).text
              : param->initial != 0     ? "true"
                                        : "false",
              stdout);
}

static void print_param(const pop_param_def *param) {
    printf("  %s = ", param->id);
    print_default(param);
    printf("\n      %s: %s, %s", or_empty(param->label), param->reload ? "reload" : "live",
           param_kinds[param->kind]);
    for (uint32_t i = 0; param->kind == POP_CHOICE && i < param->choice_count; i++)
        printf("%s%s", i ? " | " : " of ", param->choices[i]);
    if (param->kind != POP_CHOICE && param->kind != POP_BOOL)
        printf(" from %s to %s", number(param->min).text, number(param->max).text);
    if (param->step != 0)
        printf(", step %s", number(param->step).text);
    puts(param->percent ? ", shown as a percent" : "");
}

static void print_stats(const pop_part *part) {
    int width = 0;
    for (uint32_t i = 0; i < part->stat_count; i++)
        width = cli_widen(width, part->stats[i].id);
    puts("\nStatistics:");
    for (const pop_stat_def *stat = part->stats; stat < part->stats + part->stat_count; stat++) {
        printf("  %-*s  %s", width, stat->id, or_empty(stat->label));
        if (stat->kind == POP_HISTOGRAM)
            printf(": histogram of %u bins from %s to %s", stat->bins, number(stat->low).text,
                   number(stat->high).text);
        puts(stat->kind == POP_VECTOR ? ": vector of x, y and magnitude" : "");
    }
}

void cli_describe(const pop_model *model) {
    const pop_model_def *def = pop_model_describe(model);
    printf("%s: %s\n%s\n", def->id, or_empty(def->title), or_empty(def->description));
    if (def->param_count)
        puts("\nParameters (--set ID=VALUE; a live one also takes ID=VALUE@TICK):");
    for (uint32_t i = 0; i < def->param_count; i++)
        print_param(&def->params[i]);
    const pop_part *part;
    for (uint32_t i = 0; (part = nth_part(model, POP_ACTION_PART, i)); i++)
        printf("%s  %s  %s\n", i ? "" : "\nActions (--act ID@TICK):\n", part->id,
               or_empty(part->label));
    if ((part = nth_part(model, POP_STATS_PART, 0)))
        print_stats(part);
}

/* ---- As JSON ---- */

static json_t *entry(const char *id, const char *label) {
    return json_pack("{ss so}", "id", id, "label", cli_json_text(label));
}

static json_t *param_as_json(const pop_model *model, uint32_t index) {
    const pop_param_def *param = &pop_model_describe(model)->params[index];
    json_t *object = entry(param->id, param->label);
    object = cli_json_set(object, "kind", json_string(param_kinds[param->kind]));
    object = cli_json_set(object, "default", cli_json_param(model, NULL, index));
    if (param->kind == POP_CHOICE) {
        json_t *choices = json_array();
        for (uint32_t i = 0; i < param->choice_count; i++)
            choices = cli_json_append(choices, cli_json_text(param->choices[i]));
        object = cli_json_set(object, "choices", choices);
    } else if (param->kind != POP_BOOL) {
        object = cli_json_set(object, "min", cli_json_number(param->min));
        object = cli_json_set(object, "max", cli_json_number(param->max));
        object = cli_json_set(object, "step",
                              param->step != 0 ? cli_json_number(param->step) : json_null());
        object = cli_json_set(object, "percent", json_boolean(param->percent));
    }
    return cli_json_set(object, "apply", json_string(param->reload ? "reload" : "live"));
}

static json_t *stat_as_json(const pop_stat_def *stat) {
    json_t *object = entry(stat->id, stat->label);
    object = cli_json_set(object, "kind", json_string(stat_kinds[stat->kind]));
    if (stat->kind != POP_HISTOGRAM)
        return object;
    object = cli_json_set(object, "bins", json_integer(stat->bins));
    object = cli_json_set(object, "low", cli_json_number(stat->low));
    return cli_json_set(object, "high", cli_json_number(stat->high));
}

pop_status cli_describe_as_json(const pop_model *model, pop_error *error) {
    const pop_model_def *def = pop_model_describe(model);
    json_t *params = json_array(), *actions = json_array(), *stats = json_array();
    for (uint32_t i = 0; i < def->param_count; i++)
        params = cli_json_append(params, param_as_json(model, i));
    const pop_part *part;
    for (uint32_t i = 0; (part = nth_part(model, POP_ACTION_PART, i)); i++)
        actions = cli_json_append(actions, entry(part->id, part->label));
    part = nth_part(model, POP_STATS_PART, 0);
    for (uint32_t i = 0; part && i < part->stat_count; i++)
        stats = cli_json_append(stats, stat_as_json(&part->stats[i]));
    // clang-format off
    return cli_json_print(json_pack("{ss so so so so so}",
        "model", def->id,
        "title", cli_json_text(def->title),
        "description", cli_json_text(def->description),
        "params", params,
        "actions", actions,
        "stats", stats), error);
    // clang-format on
}
