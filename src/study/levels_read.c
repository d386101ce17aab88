/* Levels as users write them: 1,2,5 or 0.2:0.3:0.025 or log:1:1000:4 or all. */
#include "study/plan.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "io/files/field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    pop_study *study;
    pop_factor *factor;
    bool drawn, alone; /**< whether a range is all that there is, and need not be written out */
    pop_level_list list;
    pop_levels *levels;
} reader;

/* Each is NULL if it is not given. */
typedef struct {
    const char *from, *to, *step, *count;
    bool logarithmic;
} range_words;

pop_status pop_level_list_add(pop_study *study, pop_level_list *list, double value,
                              pop_error *error) {
    if (++study->level_total > POP_MAX_LEVELS)
        return pop_error_set(error, POP_EINPUT,
                             "a study may list at most %d values; a range with a step, on its "
                             "own, counts as none",
                             POP_MAX_LEVELS);
    if (!pop_array_reserve((void *)&list->values, &list->capacity, list->count + 1, sizeof value))
        return pop_error_no_memory(error);
    list->values[list->count++] = value;
    return POP_OK;
}

pop_status pop_level_list_keep(pop_study *study, const pop_level_list *list, pop_levels *levels,
                               pop_error *error) {
    double *values = pop_arena_take(&study->arena, list->count, sizeof *values);
    if (!values)
        return pop_error_no_memory(error);
    memcpy(values, list->values, list->count * sizeof *values);
    *levels = (pop_levels){.count = list->count, .list = values};
    return POP_OK;
}

static pop_status add(reader *self, double value, pop_error *error) {
    return pop_level_list_add(self->study, &self->list, value, error);
}

static pop_status read_end(reader *self, const char *text, double *end, pop_error *error) {
    pop_status status = pop_factor_parse(self->study, self->factor, text, end, error);
    if (!status && !pop_number_parse(text, end))
        return pop_error_set(error, POP_EINPUT,
                             "a range of %s cannot end at \"%s\"; list it beside the range",
                             self->factor->name, text);
    return status;
}

static bool is_whole_at(double value, double scale) {
    return fabs(value * scale) < 0x1p51 && round(value * scale) / scale == value;
}

/* Counting in whole units of the last decimal place loses no end and leaves no tail. */
static pop_status count_steps(const char *name, pop_levels *range, pop_error *error) {
    double width = range->to - range->from;
    if (range->step == 0 || (width != 0 && width / range->step < 1 - 1e-9))
        return pop_error_set(error, POP_EINPUT,
                             "a step of %s does not lead %s from %s to %s; a range is FROM:TO:STEP",
                             pop_number_format(range->step, false).text, name,
                             pop_number_format(range->from, false).text,
                             pop_number_format(range->to, false).text);
    if (!range->real && range->step != trunc(range->step))
        return pop_error_set(error, POP_EINPUT, "the step of %s must be a whole number", name);
    range->scale = 1;
    for (int places = 0; places <= 22; places++, range->scale *= 10) {
        double scale = range->scale;
        if (is_whole_at(range->from, scale) && is_whole_at(range->to, scale) &&
            is_whole_at(range->step, scale)) {
            int64_t units = (int64_t)(round(range->to * scale) - round(range->from * scale));
            range->count = (uint64_t)(units / (int64_t)round(range->step * scale)) + 1;
            return POP_OK;
        }
    }
    return pop_error_set(error, POP_EINPUT,
                         "the range of %s has too many digits for exact steps; round them, or give "
                         "a number of levels, as in lin:FROM:TO:COUNT",
                         name);
}

static pop_status add_steps(reader *self, pop_levels range, const char *step, pop_error *error) {
    if (range.logarithmic || !pop_number_parse(step, &range.step))
        return pop_error_set(error, POP_EINPUT, "the %srange of %s cannot have a step of \"%s\"",
                             range.logarithmic ? "log " : "", self->factor->name, step);
    pop_status status = count_steps(self->factor->name, &range, error);
    if (self->alone)
        *self->levels = range;
    for (uint64_t i = 0; !self->alone && i < range.count && !status; i++)
        status = add(self, pop_levels_at(&range, i), error);
    return status;
}

/* Levels that round to one value are kept once. */
static pop_status add_spaced(reader *self, pop_levels range, const char *text, pop_error *error) {
    uint64_t count;
    pop_status status = pop_count_parse("the number of levels", text, 2, 100000, &count, error);
    double previous = NAN;
    for (uint64_t i = 0; !status && i < count; i++) {
        double value = pop_levels_between(&range, range.to, (double)i / (double)(count - 1));
        value = range.real ? pop_shortest_real(value) : round(value) + 0.0;
        if (value != previous)
            status = add(self, previous = value, error);
    }
    return status;
}

static pop_status add_range(reader *self, range_words words, pop_error *error) {
    const char *name = self->factor->name;
    pop_levels range = {.real = pop_factor_is_real(self->factor), .logarithmic = words.logarithmic};
    if (pop_factor_has_labels(self->factor))
        return pop_error_set(error, POP_EINPUT, "%s takes a list or all, not a range", name);
    pop_status status = read_end(self, words.from, &range.from, error);
    if (status || (status = read_end(self, words.to, &range.to, error)))
        return status;
    if (range.logarithmic && !((float)range.from > 0 && (float)range.to > 0))
        return pop_error_set(error, POP_EINPUT, "a log range of %s must stay above 0", name);
    if (words.count)
        return add_spaced(self, range, words.count, error);
    if (words.step || (!range.real && !range.logarithmic))
        return add_steps(self, range, words.step ? words.step : "1", error);
    if (!self->drawn || !self->alone)
        return pop_error_set(error, POP_EINPUT,
                             "the range of %s needs %s; only a latin-hypercube, a random design "
                             "or a search takes one range with neither",
                             name,
                             range.logarithmic ? "a number of levels, as in log:FROM:TO:COUNT"
                                               : "a step, as in FROM:TO:STEP, or a count");
    if (range.from >= range.to)
        return pop_error_set(error, POP_EINPUT, "the range of %s must go from low to high", name);
    *self->levels = range;
    return POP_OK;
}

static pop_status add_all(reader *self, pop_error *error) {
    const pop_param_def *param = self->factor->param;
    if (param && param->kind == POP_TABLE)
        return pop_error_set(error, POP_EINPUT, "list the tables that %s takes", param->id);
    if (param && pop_factor_has_labels(self->factor)) {
        pop_status status = POP_OK;
        for (uint32_t i = 0; i < (param->kind == POP_BOOL ? 2 : param->choice_count) && !status;
             i++)
            status = add(self, i, error);
        return status;
    }
    bool real = param && pop_factor_is_real(self->factor);
    pop_number_text from =
        pop_number_format(param ? param->min : (double)self->study->first_tick, real);
    pop_number_text to =
        pop_number_format(param ? param->max : (double)self->study->outline.steps, real);
    pop_number_text step = pop_number_format(real ? param->step : 1, true);
    bool stepped = real && !self->drawn && param->step > 0;
    return add_range(
        self, (range_words){.from = from.text, .to = to.text, .step = stepped ? step.text : NULL},
        error);
}

static pop_status add_item(reader *self, char *text, pop_error *error) {
    double value;
    pop_status status = pop_factor_parse(self->study, self->factor, text, &value, error);
    if (!status)
        return add(self, value, error);
    if (strcasecmp(text, "all") == 0)
        return add_all(self, error);
    if (status != POP_EINPUT || !strchr(text, ':'))
        return status;
    const char *parts[5] = {0};
    for (int i = 0; i < 5 && text; i++)
        parts[i] = pop_text_trim(strsep(&text, ":"));
    bool logarithmic = strcasecmp(parts[0], "log") == 0;
    bool counted = logarithmic || strcasecmp(parts[0], "lin") == 0;
    if (parts[3 + counted] || !parts[1 + counted])
        return pop_error_set(
            error, POP_EINPUT,
            "a range of %s is FROM:TO:STEP, lin:FROM:TO:COUNT or log:FROM:TO:COUNT",
            self->factor->name);
    range_words words = {parts[counted], parts[counted + 1], .logarithmic = logarithmic};
    *(counted ? &words.count : &words.step) = parts[counted + 2];
    return add_range(self, words, error);
}

static pop_status add_text(reader *self, const char *text, bool split, pop_error *error) {
    char *copy = strdup(text), *rest = copy;
    pop_status status = copy ? POP_OK : pop_error_no_memory(error);
    self->alone &= !split || !strchr(text, ',');
    while (rest && !status)
        status = add_item(self, pop_text_trim(strsep(&rest, split ? "," : "")), error);
    free(copy);
    return status;
}

static const char *text_under(const pop_node *map, const char *key) {
    const pop_node *node = pop_node_get(map, key);
    return node ? node->text : NULL;
}

static pop_status add_map(reader *self, const pop_node *map, pop_error *error) {
    static const char *const keys[] = {"from", "to", "step", "count", "scale", NULL};
    static const char *const scales[] = {"lin", "log", NULL};
    uint32_t scale = 0;
    if (pop_node_check_keys(map, keys, error) ||
        pop_node_choice(map, "scale", scales, &scale, error))
        return POP_EINPUT;
    range_words words = {text_under(map, "from"), text_under(map, "to"), text_under(map, "step"),
                         text_under(map, "count"), scale};
    if (!words.from || !words.to || (words.step && words.count))
        return pop_node_fail(map, error, "a range has from and to, and a step or a count");
    return pop_node_blame(map, add_range(self, words, error), error);
}

pop_status pop_levels_read(pop_study *study, pop_factor *factor, const pop_node *node, bool drawn,
                           pop_levels *levels, pop_error *error) {
    reader self = {study, factor, drawn, .alone = node->kind != POP_NODE_LIST || node->count == 1,
                   .levels = levels};
    const pop_node *item = node->kind == POP_NODE_LIST ? node->first : node;
    pop_status status = item ? POP_OK : pop_node_fail(node, error, "%s has no levels", node->key);
    for (; item && !status; item = pop_node_after(node, item)) {
        if (item->kind == POP_NODE_MAP)
            status = add_map(&self, item, error);
        else if (!(status = pop_node_expect(item, POP_NODE_TEXT, error)))
            status = pop_node_blame(item, add_text(&self, item->text, item == node, error), error);
    }
    if (!status && self.list.count)
        status = pop_level_list_keep(study, &self.list, levels, error);
    free(self.list.values);
    return status;
}
