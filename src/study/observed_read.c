/* A specification's "observed": a file, or its ticks and values written out. */
#include "study/plan.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/field.h"

#include <math.h>
#include <stdlib.h>

pop_status pop_observed_reserve(pop_study *study, size_t rows, size_t columns, pop_error *error) {
    pop_observed *observed = &study->observed;
    if (columns && rows > POP_MAX_LEVELS / columns)
        return pop_error_set(error, POP_EINPUT, "an observed series may have at most %d values",
                             POP_MAX_LEVELS);
    observed->row_count = rows;
    observed->ticks = pop_arena_take(&study->arena, rows, sizeof(double));
    observed->values = pop_arena_take(&study->arena, rows * columns, sizeof(double));
    observed->columns = pop_arena_take(&study->arena, columns, sizeof(uint32_t));
    observed->scales = pop_arena_take(&study->arena, columns, sizeof(double));
    return observed->ticks && observed->values && observed->columns && observed->scales
               ? POP_OK
               : pop_error_no_memory(error);
}

static size_t count_numbers(const pop_node *node) {
    size_t count = 0;
    for (const pop_node *item = pop_node_first(node); item; item = pop_node_after(node, item))
        for (const char *at = item->text; at; at = strchr(at, ','), at = at ? at + 1 : NULL)
            count++;
    return count;
}

/* A list, or one text between commas. An empty one is missing. */
static pop_status read_numbers(pop_study *study, const pop_node *node, double *values,
                               pop_error *error) {
    if (count_numbers(node) != study->observed.row_count)
        return pop_node_fail(node, error, "%s needs one value for each of the %zu ticks", node->key,
                             study->observed.row_count);
    for (const pop_node *item = pop_node_first(node); item; item = pop_node_after(node, item)) {
        char *rest = pop_arena_print(&study->arena, "%s", item->text);
        if (!rest)
            return pop_error_no_memory(error);
        if (pop_node_expect(item, POP_NODE_TEXT, error))
            return POP_EINPUT;
        for (; rest; values++) {
            const char *text = pop_text_trim(strsep(&rest, ","));
            if (!*text || strcmp(text, "null") == 0)
                *values = NAN;
            else if (!pop_number_parse(text, values))
                return pop_node_fail(item, error, "\"%.200s\" in %s is not a number", text,
                                     node->key);
        }
    }
    return POP_OK;
}

static pop_status read_written(pop_study *study, const pop_node *map, pop_error *error) {
    static const char *const keys[] = {"ticks", "values", "distance", NULL};
    const pop_node *ticks = pop_node_get(map, "ticks"), *values = pop_node_get(map, "values");
    pop_observed *observed = &study->observed;
    if (!ticks || !values)
        return pop_node_fail(map, error, "observed needs a file, or ticks and values");
    if (pop_node_check_keys(map, keys, error) || pop_node_expect(values, POP_NODE_MAP, error))
        return POP_EINPUT;
    pop_status status = pop_observed_reserve(study, count_numbers(ticks), values->count, error);
    if (!status)
        status = read_numbers(study, ticks, observed->ticks, error);
    for (const pop_node *node = values->first; node && !status; node = node->next) {
        uint32_t i = observed->column_count++;
        if (pop_study_find_column(study, node->key, &observed->columns[i], error))
            return pop_node_blame(node, POP_EINPUT, error);
        status = read_numbers(study, node, observed->values + i * observed->row_count, error);
    }
    return status;
}

static pop_status check(pop_study *study, pop_error *error) {
    pop_observed *observed = &study->observed;
    for (size_t row = 0; row < observed->row_count; row++) {
        double tick = observed->ticks[row];
        if (!(tick >= 0 && tick <= POP_MAX_STUDY_TICK && tick == trunc(tick)) ||
            (row && tick <= observed->ticks[row - 1]))
            return pop_error_set(error, POP_EINPUT,
                                 "observed ticks are whole numbers that rise from 0, unlike %s",
                                 pop_number_format(tick, false).text);
    }
    for (uint32_t i = 0; i < observed->column_count; i++) {
        double largest = NAN;
        for (size_t row = 0; row < observed->row_count; row++)
            largest = fmax(largest, fabs(observed->values[i * observed->row_count + row]));
        if (isnan(largest))
            return pop_error_set(error, POP_EINPUT, "the observed series has no value for %s",
                                 pop_model_column_name(study->outline.model, observed->columns[i]));
        observed->scales[i] = largest > 0 ? largest : 1;
    }
    return observed->column_count
               ? POP_OK
               : pop_error_set(error, POP_EINPUT, "the observed series names no statistic");
}

pop_status pop_study_read_observed(pop_study *study, const pop_node *root, pop_error *error) {
    const pop_node *map = pop_node_get(root, "observed");
    uint32_t distance = POP_RMSE;
    if (!map)
        return POP_OK;
    if (pop_node_expect(map, POP_NODE_MAP, error) ||
        pop_node_choice(map, "distance", pop_distance_names, &distance, error))
        return POP_EINPUT;
    study->observed.distance = distance;
    pop_status status = pop_node_get(map, "file") ? pop_observed_read_file(study, map, error)
                                                  : read_written(study, map, error);
    return status ? status : pop_node_blame(map, check(study, error), error);
}
