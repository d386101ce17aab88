/* Putting a design's points, or a search's, in the store. */
#include "study/sweep.h"

#include "base/error.h"

#include <string.h>

void pop_sweep_clear_places(pop_sweep *sweep) {
    pop_database_script(&sweep->store.database,
                        "DELETE FROM places; DELETE FROM trials;"
                        "UPDATE points SET first_place = NULL, place_count = 0;"
                        "UPDATE progress SET best_place = NULL");
}

static void spell_levels(pop_sweep *sweep, const double *values) {
    sweep->scratch.size = 0;
    for (uint32_t factor = 0; factor < sweep->outline->factor_count; factor++) {
        pop_level_text room;
        const char *level = pop_study_level(sweep->study, factor, values[factor], &room);
        if (!pop_bytes_append(&sweep->scratch, level, strlen(level) + 1))
            pop_error_no_memory(&sweep->store.database.failure);
    }
}

static void add_place(pop_sweep *sweep, uint64_t place, uint32_t block, uint32_t replicates,
                      const double *values) {
    pop_database *database = &sweep->store.database;
    uint64_t key = pop_study_point_key(sweep->study, values), baseline_key = key;
    if (!sweep->search) {
        double baseline[POP_MAX_FACTORS];
        pop_study_baseline(sweep->study, values, baseline);
        baseline_key = pop_study_point_key(sweep->study, baseline);
    }
    pop_database_run(database, "INSERT OR IGNORE INTO points VALUES(NULL, ?, ?, 1)", "ii", key,
                     place);
    int64_t point = sqlite3_last_insert_rowid(database->handle);
    bool repeated = false;
    if (!sqlite3_changes(database->handle)) {
        point = pop_database_run(database, "SELECT id FROM points WHERE key = ?", "i", key);
        repeated = pop_database_run(database, "SELECT place_count FROM points WHERE id = ?", "i",
                                    point) > 0;
        pop_database_run(database,
                         "UPDATE points SET first_place = coalesce(first_place, ?),"
                         " place_count = place_count + 1 WHERE id = ?",
                         "ii", place, point);
    }
    spell_levels(sweep, values);
    pop_database_run(database, "INSERT INTO places VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?)", "iiiuuuibb",
                     place, point, key, repeated, block, replicates, baseline_key, values,
                     sweep->outline->factor_count * sizeof *values, sweep->scratch.data,
                     sweep->scratch.size);
}

void pop_sweep_place_design(pop_sweep *sweep) {
    const pop_database *database = &sweep->store.database;
    for (uint64_t i = 0; i < sweep->outline->point_count && !database->failure.status; i++) {
        double values[POP_MAX_FACTORS];
        uint32_t block = pop_study_point(sweep->study, i, values);
        add_place(sweep, i, block, sweep->outline->replicates, values);
    }
}

void pop_sweep_place_batch(pop_sweep *sweep) {
    pop_database *database = &sweep->store.database;
    const pop_search_batch *batch = sweep->batch;
    uint32_t end = batch->first_replicate + batch->replicates;
    for (size_t i = 0; i < batch->point_count; i++) {
        pop_database_run(database,
                         "UPDATE places SET replicates = max(replicates, ?) WHERE place = ?", "ui",
                         end, batch->points[i]);
        if (!sqlite3_changes(database->handle))
            add_place(sweep, batch->points[i], 0, end,
                      batch->values + i * sweep->outline->factor_count);
    }
}

static void tell_point(pop_sweep *sweep, const pop_search_batch *batch, uint32_t index,
                       uint64_t place) {
    pop_database *database = &sweep->store.database;
    int64_t point =
        pop_database_run(database, "SELECT point FROM places WHERE place = ?", "i", place);
    for (uint32_t replicate = 0; replicate < batch->replicates; replicate++) {
        double measures[POP_MAX_MEASURES];
        sqlite3_stmt *row =
            pop_database_query(database, "SELECT status, measures FROM runs WHERE id = ?", "i",
                               pop_run_id((uint64_t)point, batch->first_replicate + replicate));
        if (!pop_database_next(database, row))
            pop_database_distrust(database);
        else if (pop_database_bytes(database, row, 1, measures,
                                    sweep->outline->measure_count * sizeof *measures))
            pop_search_tell(sweep->search, index, replicate,
                            sqlite3_column_int(row, 0) ? NULL : measures);
        sqlite3_reset(row);
    }
}

void pop_sweep_tell_batch(pop_sweep *sweep) {
    pop_database *database = &sweep->store.database;
    /* The last run told ends the batch, which may then be overwritten. */
    pop_search_batch batch = *sweep->batch;
    sweep->scratch.size = 0;
    if (!pop_bytes_append(&sweep->scratch, batch.points,
                          batch.point_count * sizeof *batch.points)) {
        pop_error_no_memory(&database->failure);
        return;
    }
    const uint64_t *places = (const uint64_t *)sweep->scratch.data;
    for (uint32_t i = 0; i < batch.point_count; i++)
        tell_point(sweep, &batch, i, places[i]);
    const pop_search_trial *trial;
    for (uint32_t i = 0; i < batch.point_count; i++)
        if ((trial = pop_search_trial_at(sweep->search, places[i])))
            pop_database_run(database, "REPLACE INTO trials VALUES(?, ?, ?, ?, ?, ?, ?, ?)",
                             "iudddidd", trial->number, trial->batch, trial->outputs[0],
                             trial->outputs[1], trial->best_so_far, trial->cell, trial->confirmed,
                             trial->confirmed_error);
    if ((trial = pop_search_best(sweep->search)))
        pop_database_run(database, "UPDATE progress SET best_place = ?", "i", trial->number);
}
