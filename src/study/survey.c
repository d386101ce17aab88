#include "study/survey.h"

#include "base/error.h"
#include "study/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_LEVELS = 16 };

void pop_survey_free(pop_survey *survey) {
    for (uint32_t factor = 0; factor < survey->factor_count; factor++)
        for (uint32_t i = 0; i < survey->factors[factor].count; i++)
            free(survey->factors[factor].levels[i].text);
    free(survey->factors);
    *survey = (pop_survey){0};
}

static bool note_level(pop_factor_survey *factor, double value, const char *text) {
    uint32_t at = 0;
    for (uint32_t end = factor->count; at < end;) {
        uint32_t middle = (at + end) / 2;
        if (factor->levels[middle].value < value)
            at = middle + 1;
        else
            end = middle;
    }
    pop_surveyed_level *level = &factor->levels[at];
    if (at < factor->count && level->value == value)
        return true;
    if ((factor->has_more = factor->count == POP_MOST_SURVEYED_LEVELS))
        return true;
    char *copy = strdup(text);
    if (!copy)
        return false;
    memmove(level + 1, level, (factor->count++ - at) * sizeof *level);
    *level = (pop_surveyed_level){value, copy};
    factor->first = factor->first ? factor->first : copy;
    return true;
}

typedef struct {
    double count, values, logarithms;
} sums;

static bool note_value(pop_factor_survey *factor, sums *sum, double value, const char *text) {
    if (isfinite(value)) {
        factor->low = sum->count > 0 ? fmin(factor->low, value) : value;
        factor->high = sum->count > 0 ? fmax(factor->high, value) : value;
        *sum = (sums){sum->count + 1, sum->values + value,
                      sum->logarithms + (value > 0 ? log(value) : 0)};
    } else {
        factor->has_never = true;
    }
    return factor->has_more || note_level(factor, value, text);
}

/* Evenly spread values have their mean in the middle. */
static bool is_logarithmic(const pop_factor_survey *factor, sums sum) {
    double low = factor->low, high = factor->high;
    if (!(low > 0 && high >= 10 * low))
        return false;
    double plain = (sum.values / sum.count - low) / (high - low);
    double logged = (sum.logarithms / sum.count - log(low)) / log(high / low);
    return fabs(logged - 0.5) + 0.01 < fabs(plain - 0.5);
}

static bool is_grid(const json_t *manifest) {
    const json_t *blocks = json_object_get(json_object_get(manifest, "plan"), "blocks");
    const char *design = json_string_value(json_object_get(json_array_get(blocks, 0), "design"));
    return design && (strcmp(design, "factorial") == 0 || strcmp(design, "one-at-a-time") == 0);
}

pop_status pop_survey_take(pop_survey *survey, pop_results *results, pop_error *error) {
    uint32_t count = results->outline.factor_count;
    pop_survey_free(survey);
    if (!(survey->factors = calloc(count + 1, sizeof *survey->factors)))
        return pop_error_no_memory(error);
    survey->factor_count = count;
    survey->is_grid = is_grid(results->store.manifest);
    sums sum[POP_MAX_FACTORS] = {0};
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database, "SELECT" POP_POINT_COLUMNS "FROM places p WHERE NOT repeated ORDER BY place", "");
    pop_results_point point;
    while (pop_database_next(database, row) && pop_results_read_point(results, row, &point)) {
        survey->points++;
        for (uint32_t i = 0; i < count; i++)
            if (!note_value(&survey->factors[i], &sum[i], point.values[i], point.levels[i]))
                pop_error_no_memory(&database->failure);
    }
    sqlite3_reset(row);
    for (uint32_t i = 0; i < count; i++) {
        pop_factor_survey *factor = &survey->factors[i];
        bool has_labels = results->outline.factor_has_labels[i];
        factor->logarithmic = !has_labels && is_logarithmic(factor, sum[i]);
        factor->is_listed =
            !factor->has_more && (has_labels || survey->is_grid || factor->count <= FEW_LEVELS ||
                                  factor->count <= survey->points / 4);
    }
    return pop_results_end(results, error);
}

bool pop_slice_holds(const pop_slice *slice, uint32_t factor_count,
                     const pop_results_point *point) {
    for (uint32_t i = 0; i < factor_count; i++)
        if (slice->levels[i] && strcmp(slice->levels[i], point->levels[i]) != 0)
            return false;
    return true;
}

pop_status pop_slice_points(pop_results *results, const pop_slice *slice, uint64_t skip,
                            uint32_t most,
                            void (*visit)(void *context, const pop_results_point *point),
                            void *context, pop_error *error) {
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database,
        "SELECT" POP_POINT_COLUMNS ", point FROM places p WHERE NOT repeated ORDER BY place", "");
    pop_results_point point;
    while (most && pop_database_next(database, row) &&
           pop_results_read_point(results, row, &point)) {
        uint64_t id = (uint64_t)sqlite3_column_int64(row, POP_AFTER_POINT);
        if (!pop_slice_holds(slice, results->outline.factor_count, &point) ||
            pop_database_run(database, "SELECT 1 FROM series WHERE id BETWEEN ? AND ? LIMIT 1",
                             "ii", pop_run_id(id, 0), pop_run_id(id, UINT32_MAX)) < 0)
            continue;
        if (skip) {
            skip--;
        } else {
            visit(context, &point);
            most--;
        }
    }
    sqlite3_reset(row);
    return pop_results_end(results, error);
}
