/* A study's runs, and the scenario that repeats one. */
#include "study/results.h"

#include "base/error.h"
#include "io/scenario/scenario.h"
#include "study/levels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SELECT_RUNS                                                                              \
    "SELECT" POP_POINT_COLUMNS                                                                   \
    ", r.id, seed, status, reason, tick, state_hash, seconds, measures,"                         \
    " CASE WHEN ?1 THEN (SELECT code FROM series s WHERE s.id = r.id) END FROM" POP_PLANNED_RUNS \
    "WHERE p.place BETWEEN ?2 AND ?3 AND (?4 < 0 OR r.id & 0xffffffff = ?4) AND status >= ?5"

/* The last two parameters are a column and a direction. */
static const char *const statements[] = {
    [POP_BY_PLAN] = SELECT_RUNS " ORDER BY p.place, r.id LIMIT ?6 OFFSET ?7",
    [POP_BY_FACTOR] = SELECT_RUNS " ORDER BY number_at(numbers, ?8) * ?9 NULLS LAST, p.place, r.id"
                                  " LIMIT ?6 OFFSET ?7",
    [POP_BY_MEASURE] =
        SELECT_RUNS " ORDER BY number_at(measures, ?8) * ?9 NULLS LAST, p.place, r.id"
                    " LIMIT ?6 OFFSET ?7"};
static const char backwards[] = SELECT_RUNS " ORDER BY p.place DESC, r.id DESC LIMIT ?6 OFFSET ?7";

pop_status pop_results_runs(pop_results *results, const pop_results_query *query,
                            void (*visit)(void *context, const pop_results_run *run), void *context,
                            pop_error *error) {
    if ((unsigned)query->order > POP_BY_MEASURE)
        return pop_error_set(error, POP_EINPUT, "runs have no order %d", (int)query->order);
    pop_database *database = pop_results_begin(results);
    bool sorted = query->order != POP_BY_PLAN;
    sqlite3_stmt *row = pop_database_query(
        database, query->descending && !sorted ? backwards : statements[query->order],
        sorted ? "uiiiuiiud" : "uiiiuii", query->with_series, query->one_point ? query->point : 0,
        query->one_point ? query->point : INT64_MAX,
        query->one_replicate ? query->replicate : (int64_t)-1, query->only_failed,
        pop_results_limit(query->most), query->skip, query->order_column,
        query->descending ? -1.0 : 1.0);
    double measures[POP_MAX_MEASURES];
    while (pop_database_next(database, row)) {
        int at = POP_AFTER_POINT;
        const char *reason = (const char *)sqlite3_column_text(row, at + 3);
        pop_results_run run = {.replicate = (uint32_t)sqlite3_column_int64(row, at),
                               .seed = (uint64_t)sqlite3_column_int64(row, at + 1),
                               .status = (pop_run_status)sqlite3_column_int(row, at + 2),
                               .reason = reason ? reason : "",
                               .tick = (uint64_t)sqlite3_column_int64(row, at + 4),
                               .state_hash = (uint64_t)sqlite3_column_int64(row, at + 5),
                               .seconds = sqlite3_column_double(row, at + 6),
                               .measures = measures,
                               .sample_count = pop_results_read_series(results, row, at + 8)};
        run.series = (const double *)results->decoded.data;
        if (pop_results_read_point(results, row, &run.point) &&
            pop_database_bytes(database, row, at + 7, measures,
                               results->outline.measure_count * sizeof *measures))
            visit(context, &run);
    }
    return pop_results_end(results, error);
}

/* Whether a factor takes the place of this entry. A setting at a tick stays. */
static bool is_varied(const pop_results_outline *outline, const char *key, const char *value) {
    if (strcmp(key, "table") != 0 && (strcmp(key, "set") != 0 || strchr(value, '@')))
        return false;
    size_t length = strcspn(value, "=");
    for (uint32_t i = 0; i < outline->factor_count; i++)
        if (strlen(outline->factors[i]) == length &&
            strncmp(outline->factors[i], value, length) == 0)
            return true;
    return false;
}

static pop_status add_level(pop_scenario *scenario, const char *factor, const char *level,
                            pop_error *error) {
    size_t prefix = strlen(POP_ACTION_PREFIX);
    const char *action = strncmp(factor, POP_ACTION_PREFIX, prefix) == 0 ? factor + prefix : NULL;
    if (action && strcmp(level, "never") == 0 && !pop_scenario_value(scenario, "resume"))
        return POP_OK;
    char *value;
    if (asprintf(&value, "%s%c%s", action ? action : factor, action ? '@' : '=', level) < 0)
        return pop_error_no_memory(error);
    pop_status status = pop_scenario_add(scenario, action ? "act" : "set", value, error);
    free(value);
    return status;
}

typedef struct {
    const char *factor, *level;
} named_level;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_level *)a)->factor, ((const named_level *)b)->factor);
}

static pop_status fill_scenario(const pop_results *results, const pop_results_point *point,
                                pop_scenario *scenario, pop_error *error) {
    const pop_results_outline *outline = &results->outline;
    const json_t *entries = json_object_get(results->store.manifest, "scenario");
    pop_status status = POP_OK;
    for (size_t i = 0; i < json_array_size(entries) && !status; i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *key = json_string_value(json_array_get(entry, 0)),
                   *value = json_string_value(json_array_get(entry, 1));
        if (key && value && !is_varied(outline, key, value))
            status = pop_scenario_add(scenario, key, value, error);
    }
    /* By name, which is the order in which a study runs the actions of one tick. */
    named_level levels[POP_MAX_FACTORS];
    for (uint32_t i = 0; i < outline->factor_count; i++)
        levels[i] = (named_level){outline->factors[i], point->levels[i]};
    qsort(levels, outline->factor_count, sizeof *levels, compare_names);
    for (uint32_t i = 0; i < outline->factor_count && !status; i++)
        status = add_level(scenario, levels[i].factor, levels[i].level, error);
    return status;
}

pop_status pop_results_scenario(pop_results *results, uint64_t index, pop_scenario **scenario,
                                pop_error *error) {
    pop_status status = pop_scenario_create(scenario, error);
    if (status)
        return status;
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database, "SELECT" POP_POINT_COLUMNS "FROM places p WHERE place = ?", "i", index);
    pop_results_point point;
    if (pop_database_next(database, row) && pop_results_read_point(results, row, &point))
        fill_scenario(results, &point, *scenario, &database->failure);
    else if (!database->failure.status)
        pop_error_set(&database->failure, POP_EINPUT, "%s has no point %" PRIu64,
                      results->store.folder, index);
    sqlite3_reset(row);
    if ((status = pop_results_end(results, error))) {
        pop_scenario_free(*scenario);
        *scenario = NULL;
    }
    return status;
}
