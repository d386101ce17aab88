/* Opening a study to read it, and what it says of itself. */
#include "study/results.h"

#include "base/error.h"
#include "study/series_code.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A name spells the top 55 bits of the key. */
enum { NAME_DIGITS = 11, DIGIT_BITS = 5, UNNAMED_BITS = 64 - NAME_DIGITS * DIGIT_BITS };
static const char digits[] = "0123456789bcdefghjkmnpqrstuvwxyz";

pop_point_name pop_point_name_of(uint64_t key) {
    pop_point_name name = {"p"};
    for (int i = 1; i <= NAME_DIGITS; i++)
        name.text[i] = digits[key >> (64 - i * DIGIT_BITS) & 31];
    return name;
}

static bool parse_name(const char *name, uint64_t *key) {
    if (strlen(name) != NAME_DIGITS + 1 || name[0] != 'p' || name[1 + strspn(name + 1, digits)])
        return false;
    *key = 0;
    for (int i = 1; i <= NAME_DIGITS; i++)
        *key |= (uint64_t)(strchr(digits, name[i]) - digits) << (64 - i * DIGIT_BITS);
    return true;
}

static bool read_names(const json_t *list, const char **names, size_t most, uint32_t *count) {
    bool sound = json_array_size(list) <= most;
    *count = (uint32_t)json_array_size(list);
    for (uint32_t i = 0; sound && i < *count; i++)
        sound = (names[i] = json_string_value(json_array_get(list, i))) != NULL;
    return sound;
}

static bool read_outline(pop_results *results) {
    pop_results_outline *outline = &results->outline;
    json_t *factors, *labelled, *measures, *series, *goal;
    json_int_t steps, replicates;
    if (json_unpack(results->store.manifest, "{sI sI so so so so so s{ss} s{s?s}}", "steps", &steps,
                    "replicates", &replicates, "factors", &factors, "factor_has_labels", &labelled,
                    "measures", &measures, "series", &series, "goal", &goal, "model", "id",
                    &outline->model, "plan", "model", &outline->model))
        return false;
    outline->manifest = results->store.manifest_text;
    outline->steps = (uint64_t)steps;
    outline->replicates = (uint32_t)replicates;
    outline->is_search = json_is_object(goal);
    outline->is_pattern = json_array_size(json_object_get(goal, "outputs")) == 2;
    outline->factors = results->factors;
    outline->measures = results->measures;
    outline->factor_has_labels = results->factor_has_labels;
    for (size_t i = 0; i < POP_MAX_FACTORS; i++)
        results->factor_has_labels[i] = json_is_true(json_array_get(labelled, i));
    outline->series = results->series =
        (const char **)calloc(json_array_size(series) + 1, sizeof(char *));
    return results->series &&
           read_names(factors, results->factors, POP_MAX_FACTORS, &outline->factor_count) &&
           read_names(measures, results->measures, POP_MAX_MEASURES, &outline->measure_count) &&
           read_names(series, results->series, UINT32_MAX - 1, &outline->series_count);
}

/* SQL's number_at(blob, index), by which runs are sorted. NaN becomes NULL. */
static void number_at(sqlite3_context *call, POP_UNUSED int count, sqlite3_value **arguments) {
    const char *blob = sqlite3_value_blob(arguments[0]);
    size_t index = (size_t)sqlite3_value_int64(arguments[1]);
    double number = NAN;
    if (index < (size_t)sqlite3_value_bytes(arguments[0]) / sizeof number)
        memcpy(&number, blob + index * sizeof number, sizeof number);
    sqlite3_result_double(call, number);
}

pop_status pop_results_open(const char *folder, pop_results **result, pop_error *error) {
    *result = NULL;
    pop_results *results = calloc(1, sizeof *results);
    if (!results)
        return pop_error_no_memory(error);
    pop_database *database = &results->store.database;
    pop_status status = pop_store_open_to_read(&results->store, folder, error);
    errno = 0;
    if (!status &&
        (!read_outline(results) || sqlite3_create_function(database->handle, "number_at", 2,
                                                           SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                                           number_at, NULL, NULL))) {
        if (errno == ENOMEM)
            status = pop_error_no_memory(error);
        pop_database_distrust(database);
    }
    if (status || (status = pop_database_status(database, error))) {
        pop_results_close(results);
        return status;
    }
    *result = results;
    return POP_OK;
}

void pop_results_close(pop_results *results) {
    if (!results)
        return;
    pop_store_close(&results->store);
    free((void *)results->series);
    free(results->decoded.data);
    free(results);
}

const pop_results_outline *pop_results_describe(const pop_results *results) {
    return &results->outline;
}

pop_database *pop_results_begin(pop_results *results) {
    pop_database *database = &results->store.database;
    /* The last call may have lacked the memory to end its transaction. */
    pop_database_script(database,
                        sqlite3_get_autocommit(database->handle) ? "BEGIN" : "ROLLBACK; BEGIN");
    if (pop_database_run(database, "SELECT manifest = ? FROM study", "t",
                         results->store.manifest_text) == 0)
        pop_error_set(&database->failure, POP_EINPUT, "the study in %s has grown; open it again",
                      results->store.folder);
    return database;
}

pop_status pop_results_end(pop_results *results, pop_error *error) {
    pop_database *database = &results->store.database;
    pop_status status = pop_database_status(database, error);
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    database->failure.status = POP_OK;
    return status;
}

bool pop_results_read_point(pop_results *results, sqlite3_stmt *row, pop_results_point *point) {
    pop_database *database = &results->store.database;
    uint32_t factors = results->outline.factor_count;
    results->name = pop_point_name_of((uint64_t)sqlite3_column_int64(row, 1));
    *point = (pop_results_point){.index = (uint64_t)sqlite3_column_int64(row, 0),
                                 .name = results->name.text,
                                 .repeated = sqlite3_column_int(row, 2),
                                 .block = (uint32_t)sqlite3_column_int(row, 3),
                                 .values = results->values,
                                 .levels = results->levels};
    const char *levels = sqlite3_column_blob(row, 5);
    size_t left = (size_t)sqlite3_column_bytes(row, 5);
    for (uint32_t factor = 0; factor < factors; factor++) {
        size_t size = left ? strnlen(levels, left) + 1 : 1;
        if (size > left) {
            pop_database_distrust(database);
            return false;
        }
        results->levels[factor] = levels;
        levels += size;
        left -= size;
    }
    return pop_database_bytes(database, row, 4, results->values, factors * sizeof(double));
}

size_t pop_results_read_series(pop_results *results, sqlite3_stmt *row, int column) {
    const void *code = sqlite3_column_blob(row, column);
    size_t rows;
    pop_series_decode(code, (size_t)sqlite3_column_bytes(row, column),
                      results->outline.series_count + 1, &results->decoded, &rows,
                      &results->store.database.failure);
    return rows;
}

pop_status pop_results_count(pop_results *results, pop_results_counts *counts, pop_error *error) {
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database,
        "SELECT (SELECT max(place) + 1 FROM places), total, done, failed, finished FROM progress",
        "");
    while (pop_database_next(database, row))
        *counts = (pop_results_counts){
            (uint64_t)sqlite3_column_int64(row, 0), (uint64_t)sqlite3_column_int64(row, 1),
            (uint64_t)sqlite3_column_int64(row, 2), (uint64_t)sqlite3_column_int64(row, 3),
            sqlite3_column_int(row, 4)};
    return pop_results_end(results, error);
}

pop_status pop_results_find_point(pop_results *results, const char *name, uint64_t *index,
                                  pop_error *error) {
    pop_database *database = pop_results_begin(results);
    uint64_t key;
    int64_t place = parse_name(name, &key)
                        ? pop_database_run(database,
                                           "SELECT min(first_place) FROM points"
                                           " WHERE key BETWEEN ? AND ?",
                                           "ii", key, key + ((1 << UNNAMED_BITS) - 1))
                        : -1;
    *index = (uint64_t)place;
    pop_status status = pop_results_end(results, error);
    return status || place >= 0 ? status
                                : pop_error_set(error, POP_EINPUT, "%s has no point \"%s\"",
                                                results->store.folder, name);
}

pop_status pop_results_trials(pop_results *results, uint64_t first, uint64_t most,
                              void (*visit)(void *context, const pop_results_trial *trial),
                              void *context, pop_error *error) {
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database,
        "SELECT" POP_POINT_COLUMNS ", batch, output, second_output, best_so_far, cell, confirmed,"
        " confirmed_error, p.place = (SELECT best_place FROM progress)"
        " FROM places p JOIN trials USING (place) WHERE p.place >= ? ORDER BY p.place LIMIT ?",
        "ii", first, pop_results_limit(most));
    while (pop_database_next(database, row)) {
        int at = POP_AFTER_POINT;
        pop_results_trial trial = {
            .batch = (uint32_t)sqlite3_column_int(row, at),
            .outputs = {pop_database_real(row, at + 1), pop_database_real(row, at + 2)},
            .best_so_far = pop_database_real(row, at + 3),
            .cell = sqlite3_column_int64(row, at + 4),
            .confirmed = pop_database_real(row, at + 5),
            .confirmed_error = pop_database_real(row, at + 6),
            .is_best = sqlite3_column_int(row, at + 7)};
        if (pop_results_read_point(results, row, &trial.point))
            visit(context, &trial);
    }
    return pop_results_end(results, error);
}
