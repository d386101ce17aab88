/* Measures as users write them: infected.max, infected.mean(50:100), late=first(infected > 9). */
#include "study/plan.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "io/files/field.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_FORMULA = 1000 };

pop_status pop_study_find_column(const pop_study *study, const char *name, uint32_t *column,
                                 pop_error *error) {
    const pop_model *model = study->outline.model;
    for (*column = 0; *column < model->column_count; ++*column)
        if (strcmp(name, model->column_names[*column]) == 0)
            return POP_OK;
    pop_error_set(error, POP_EINPUT, "%s has no statistic \"%.200s\"", model->def.id, name);
    pop_error_suggest(error, name, (const char *const *)model->column_names, model->column_count);
    return POP_EINPUT;
}

static uint32_t window_index(pop_study *study, pop_window window) {
    for (uint32_t i = 0; i < study->window_count; i++) {
        const pop_window *known = &study->windows[i];
        if (known->column == window.column && known->from == window.from && known->to == window.to)
            return i;
    }
    study->windows[study->window_count] = window;
    return study->window_count++;
}

static pop_status read_window(const pop_study *study, char *text, pop_window *window,
                              pop_error *error) {
    uint64_t steps = study->outline.steps;
    const char *from = pop_text_trim(strsep(&text, ":"));
    if (!text)
        return pop_error_set(error, POP_EINPUT, "a window of ticks is (FROM:TO), such as (50:100)");
    if (pop_count_parse("a window's first tick", from, 0, steps, &window->from, error) ||
        pop_count_parse("a window's last tick", pop_text_trim(text),
                        window->from > study->first_tick ? window->from : study->first_tick, steps,
                        &window->to, error))
        return POP_EINPUT;
    if (window->to < steps && window->to - window->to % study->every < window->from)
        return pop_error_set(error, POP_EINPUT,
                             "no sample falls in the window (%" PRIu64 ":%" PRIu64
                             "); widen it, or lower every",
                             window->from, window->to);
    return POP_OK;
}

static pop_status find_reduction(const char *name, pop_reduction *reduction, pop_error *error) {
    const char *names[POP_REDUCTION_COUNT + 1] = {[POP_REDUCTION_COUNT] = "at(TICK)"};
    for (*reduction = 0; *reduction < POP_REDUCTION_COUNT; ++*reduction)
        if (pop_key_equals(name, names[*reduction] = pop_reduction_name(*reduction)))
            return POP_OK;
    pop_error_set(error, POP_EINPUT, "a measure cannot end in \"%s\"", name);
    pop_error_suggest(error, name, names, POP_REDUCTION_COUNT + 1);
    return POP_EINPUT;
}

static pop_status read_reduction(pop_study *study, const char *name, char *argument,
                                 pop_measure *measure, pop_error *error) {
    const char *statistic = pop_model_column_name(study->outline.model, measure->column);
    pop_window window = {measure->column, study->warmup + 1, study->outline.steps};
    if (find_reduction(name, &measure->reduction, error) ||
        (argument && read_window(study, argument, &window, error)))
        return POP_EINPUT;
    char ticks[48] = "";
    if (argument)
        snprintf(ticks, sizeof ticks, "(%" PRIu64 ":%" PRIu64 ")", window.from, window.to);
    measure->formula = pop_arena_print(&study->arena, "%s.%s%s", statistic,
                                       pop_reduction_name(measure->reduction), ticks);
    if (argument || measure->reduction != POP_FINAL) {
        measure->kind = POP_MEASURE_WINDOW;
        measure->window = window_index(study, window);
    }
    return POP_OK;
}

static pop_status read_first(pop_study *study, const char *condition, pop_measure *measure,
                             pop_error *error) {
    measure->kind = POP_MEASURE_FIRST;
    measure->formula = pop_arena_print(&study->arena, "first(%s)", condition);
    if (!(measure->condition = pop_arena_take(&study->arena, 1, sizeof(pop_condition))))
        return pop_error_no_memory(error);
    return pop_condition_parse(study->outline.model, condition, measure->condition, error);
}

/* Cuts "HEAD(ARGUMENT)" in two, and gives the argument or NULL. */
static char *cut_argument(char *text) {
    char *open = strchr(text, '('), *last = strchr(text, '\0') - (*text != '\0');
    if (!open || *last != ')')
        return NULL;
    *open = *last = '\0';
    return pop_text_trim(open + 1);
}

static pop_status read_formula(pop_study *study, char *text, pop_measure *measure,
                               pop_error *error) {
    char *argument = cut_argument(text), *head = pop_text_trim(text), *dot = strrchr(head, '.');
    if (argument && strcmp(head, "first") == 0)
        return read_first(study, argument, measure, error);
    if (!argument && strcmp(head, "distance") == 0) {
        *measure = (pop_measure){.kind = POP_MEASURE_DISTANCE, .formula = "distance"};
        return study->observed.row_count
                   ? POP_OK
                   : pop_error_set(error, POP_EINPUT, "distance needs an observed series");
    }
    if (!dot || !pop_study_find_column(study, head, &measure->column, NULL))
        return pop_error_set(error, POP_EINPUT,
                             "\"%s\" is not a measure; write STATISTIC.final, .mean, .min, .max, "
                             ".sum, .peak_tick or .at(TICK), or first(CONDITION)",
                             head);
    *dot = '\0';
    if (pop_study_find_column(study, head, &measure->column, error))
        return POP_EINPUT;
    if (!argument || strcmp(dot + 1, "at") != 0)
        return read_reduction(study, dot + 1, argument, measure, error);
    if (pop_count_parse("the tick in at()", argument, study->first_tick, study->outline.steps,
                        &measure->tick, error))
        return POP_EINPUT;
    measure->kind = POP_MEASURE_AT;
    measure->formula = pop_arena_print(&study->arena, "%s.at(%" PRIu64 ")", head, measure->tick);
    return POP_OK;
}

static bool is_listed(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

bool pop_tables_have_column(const char *name) {
    static const char *const columns[] = {"point",  "block",        "replicate",       "seed",
                                          "status", "tick",         "ticks",           "state_hash",
                                          "reason", "runs",         "failed",          "baseline",
                                          "batch",  "best_so_far",  "confirmed_error", "best",
                                          "cell",   "cells_filled", "objective",       "confirmed"};
    return is_listed(name, columns, sizeof columns / sizeof *columns);
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
}

static pop_status check_name(const pop_study *study, const char *name, pop_error *error) {
    const pop_study_outline *outline = &study->outline;
    if (pop_tables_have_column(name) || is_listed(name, outline->factors, outline->factor_count) ||
        is_listed(name, outline->measures, outline->measure_count))
        return pop_error_set(error, POP_EINPUT,
                             "the tables already have a column \"%s\"; name the measure otherwise",
                             name);
    return POP_OK;
}

/* `name` may be NULL, and a measure that is there already then serves. */
static pop_status add_measure(pop_study *study, const char *name, const char *formula,
                              uint32_t *index, pop_error *error) {
    char text[LONGEST_FORMULA + 1];
    uint32_t count = study->outline.measure_count;
    if (count == POP_MAX_MEASURES || study->window_count == POP_MAX_MEASURES)
        return pop_error_set(error, POP_EINPUT,
                             "a study may have at most %d measures; name those that you need",
                             POP_MAX_MEASURES);
    if (strlen(formula) > LONGEST_FORMULA)
        return pop_error_set(error, POP_EINPUT, "a measure may have at most %d characters",
                             LONGEST_FORMULA);
    pop_measure measure = {0};
    snprintf(text, sizeof text, "%s", formula);
    pop_status status = read_formula(study, pop_text_trim(text), &measure, error);
    if (status || !measure.formula)
        return status ? status : pop_error_no_memory(error);
    for (*index = 0; *index < count; ++*index)
        if (!name && strcmp(study->measures[*index].formula, measure.formula) == 0)
            return POP_OK;
    if (check_name(study, name ? name : measure.formula, error))
        return POP_EINPUT;
    study->measures[count] = measure;
    study->measure_names[count] =
        name ? pop_arena_print(&study->arena, "%s", name) : measure.formula;
    study->outline.measure_count++;
    return study->measure_names[count] ? POP_OK : pop_error_no_memory(error);
}

static pop_status add_named(pop_study *study, const char *name, const char *formula,
                            pop_error *error) {
    uint32_t index;
    if (!*name || name[name_length(name)])
        return pop_error_set(error, POP_EINPUT,
                             "a measure's name has letters, digits and _, unlike \"%.200s\"", name);
    return add_measure(study, name, formula, &index, error);
}

static pop_status add_defaults(pop_study *study, pop_error *error) {
    uint32_t *columns, count, index;
    pop_status status = pop_study_plain_columns(study, &columns, &count, error);
    for (uint32_t i = 0; !status && i < count * POP_REDUCTION_COUNT; i++) {
        char formula[LONGEST_FORMULA];
        snprintf(formula, sizeof formula, "%s.%s",
                 pop_model_column_name(study->outline.model, columns[i / POP_REDUCTION_COUNT]),
                 pop_reduction_name(i % POP_REDUCTION_COUNT));
        status = add_measure(study, NULL, formula, &index, error);
    }
    return status;
}

/* "FORMULA", "NAME=FORMULA" or "all". */
static pop_status add_written(pop_study *study, char *text, pop_error *error) {
    uint32_t index;
    char *equals = text + name_length(text);
    equals += strspn(equals, " ");
    if (strcmp(text, "all") == 0)
        return add_defaults(study, error);
    if (*equals != '=')
        return add_measure(study, NULL, text, &index, error);
    *equals = '\0';
    return add_named(study, pop_text_trim(text), equals + 1, error);
}

static pop_status add_node(pop_study *study, const pop_node *node, pop_error *error) {
    pop_status status = POP_OK;
    for (const pop_node *item = node->first; item && !status; item = item->next) {
        if (node->kind == POP_NODE_LIST)
            status = add_node(study, item, error);
        else if (!(status = pop_node_expect(item, POP_NODE_TEXT, error)))
            status = pop_node_blame(item, add_named(study, item->key, item->text, error), error);
    }
    if (node->kind != POP_NODE_TEXT)
        return status;
    char *rest = pop_arena_print(&study->arena, "%s", node->text);
    if (!rest)
        return pop_error_no_memory(error);
    while (rest && !status)
        status = add_written(study, pop_text_trim(strsep(&rest, ",")), error);
    return pop_node_blame(node, status, error);
}

pop_status pop_study_read_measures(pop_study *study, const pop_node *root, pop_error *error) {
    pop_status status = POP_OK;
    uint32_t index;
    for (const pop_node *node = root->first; node && !status; node = node->next)
        if (strcmp(node->key, "measures") == 0)
            status = add_node(study, node, error);
    if (!status && !pop_node_get(root, "measures") && !study->outline.is_search)
        status = add_defaults(study, error);
    if (!status && study->observed.row_count)
        status = add_measure(study, NULL, "distance", &index, error);
    return status;
}

pop_status pop_study_find_measure(pop_study *study, const pop_node *node, uint32_t *measure,
                                  pop_error *error) {
    if (pop_node_expect(node, POP_NODE_TEXT, error))
        return POP_EINPUT;
    for (*measure = 0; *measure < study->outline.measure_count; ++*measure)
        if (strcmp(study->measure_names[*measure], node->text) == 0)
            return POP_OK;
    return pop_node_blame(node, add_measure(study, NULL, node->text, measure, error), error);
}
