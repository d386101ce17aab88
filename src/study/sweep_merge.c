/* Joining shards. Points are matched by their keys, since each folder numbers them itself. */
#include "study/store.h"

#include "base/error.h"
#include "study/fingerprint.h"
#include "study/plan.h"

#include <stdlib.h>
#include <string.h>

/* Each run of the shard, `r`, with the id that it has here. */
#define SHARD_RUNS                                                                         \
    "(SELECT (own.id << 32) + (r.id & 0xffffffff) AS own_id, r.* FROM shard.points theirs" \
    " CROSS JOIN main.points own ON own.key = theirs.key CROSS JOIN shard.runs r"          \
    " ON r.id BETWEEN theirs.id << 32 AND (theirs.id << 32) + 0xffffffff) r "

/* A time limit changes no run that is ok, so a shard may have been retried with a longer one. */
static pop_status compare_plans(const pop_store *first, const pop_store *other, pop_error *error) {
    json_t *plans[] = {json_deep_copy(json_object_get(first->manifest, "plan")),
                       json_deep_copy(json_object_get(other->manifest, "plan"))};
    pop_status status = plans[0] && plans[1] ? POP_OK : pop_error_no_memory(error);
    for (int i = 0; i < 2; i++) {
        if (!pop_study_drop_paths(plans[i]))
            status = pop_error_no_memory(error);
        json_object_del(plans[i], "time-limit");
    }
    for (int i = 0; i < 2; i++) {
        const char *key;
        json_t *value;
        json_object_foreach(plans[i], key, value) {
            if (!status && !json_equal(value, json_object_get(plans[1 - i], key)))
                status = pop_error_set(error, POP_EINPUT, "their plans differ in \"%s\"", key);
        }
    }
    json_decref(plans[0]);
    json_decref(plans[1]);
    return status;
}

static bool holds_search(const pop_store *store) {
    return json_is_object(json_object_get(store->manifest, "goal"));
}

static pop_status check_same_plan(const pop_store *first, const pop_store *other,
                                  pop_error *error) {
    pop_error change;
    if (strcmp(first->file, other->file) == 0)
        return POP_OK;
    if (holds_search(first) || holds_search(other))
        return pop_error_set(
            error, POP_EINPUT,
            "%s holds a search, which cannot be joined with %s; merge a search alone, "
            "into a new folder",
            (holds_search(first) ? first : other)->folder,
            (holds_search(first) ? other : first)->folder);
    pop_status status = pop_fingerprint_compare(first->manifest, other->manifest, &change);
    if (!status && (status = compare_plans(first, other, &change)) == POP_ENOMEM)
        return pop_error_no_memory(error);
    if (status)
        return pop_error_set(error, POP_EINPUT,
                             "%s and %s hold different studies: %s. Nothing was changed; merge "
                             "shards of one plan, into a new folder if it has grown",
                             first->folder, other->folder, change.message);
    return POP_OK;
}

static pop_status check_source(const pop_store *first, const char *source, pop_error *error) {
    pop_store other;
    pop_status status = pop_store_open_to_read(&other, source, error);
    if (!status)
        status = check_same_plan(first, &other, error);
    pop_store_close(&other);
    return status;
}

/* A run that is ok takes the place of one that is not. */
static void copy_runs(pop_store *store, const char *source, bool with_points) {
    pop_database *database = &store->database;
    if (with_points)
        pop_database_script(database, "INSERT INTO main.points SELECT * FROM shard.points;"
                                      "INSERT INTO main.places SELECT * FROM shard.places;"
                                      "INSERT INTO main.trials SELECT * FROM shard.trials;"
                                      "UPDATE main.progress SET (total, best_place) ="
                                      " (SELECT total, best_place FROM shard.progress)");
    if (pop_database_run(database,
                         "SELECT 1 FROM" SHARD_RUNS "CROSS JOIN main.runs m ON m.id = own_id"
                         " WHERE NOT r.status AND NOT m.status"
                         " AND (r.state_hash != m.state_hash OR r.measures != m.measures)",
                         "") > 0)
        pop_error_set(&database->failure, POP_EINPUT,
                      "%s has another result for a run that %s has already; \"populace check\" "
                      "helps to find why a model does not repeat itself",
                      source, store->folder);
    pop_database_script(
        database, "INSERT INTO main.runs SELECT own_id, seed, status, reason, tick, state_hash,"
                  " seconds, measures FROM" SHARD_RUNS "WHERE true ON CONFLICT DO UPDATE"
                  " SET (status, reason, tick, state_hash, seconds, measures) = (excluded.status,"
                  " excluded.reason, excluded.tick, excluded.state_hash, excluded.seconds,"
                  " excluded.measures) WHERE status AND NOT excluded.status;"
                  "INSERT OR IGNORE INTO main.series SELECT own_id, code FROM" SHARD_RUNS
                  "CROSS JOIN shard.series s ON s.id = r.id");
}

static pop_status add_source(pop_store *store, const char *source, pop_error *error) {
    pop_database *database = &store->database;
    pop_store shard;
    pop_status status = pop_store_open_to_read(&shard, source, error);
    if (!status && strcmp(shard.file, store->file) != 0) {
        bool is_new = pop_database_run(database, "SELECT 1 FROM places", "") < 0;
        pop_database_run(database, "ATTACH ? AS shard", "t", shard.file);
        copy_runs(store, source, is_new);
        pop_database_script(database, "COMMIT; DETACH shard; BEGIN");
        status = pop_database_status(database, error);
    }
    pop_store_close(&shard);
    return status;
}

static pop_status merge_into(pop_store *store, const pop_store *first, const char *const *sources,
                             size_t count, pop_sweep_progress *progress, pop_error *error) {
    pop_status status = store->manifest ? check_same_plan(store, first, error) : POP_OK;
    if (status)
        return status;
    pop_store_begin(store, store->manifest ? store->manifest : first->manifest);
    for (size_t i = 0; i < count && !status; i++)
        status = add_source(store, sources[i], error);
    /* A search may end before its budget does. */
    progress->total =
        (uint64_t)(holds_search(store)
                       ? pop_database_run(&store->database, "SELECT total FROM progress", "")
                       : json_integer_value(json_object_get(first->manifest, "runs")));
    pop_store_count(store, progress);
    return status ? status : pop_store_commit(store, *progress, error);
}

pop_status pop_sweep_merge(const char *folder, const char *const *sources, size_t count,
                           bool partial, pop_sweep_progress *progress, pop_error *error) {
    *progress = (pop_sweep_progress){0};
    if (!count)
        return pop_error_set(error, POP_EINPUT, "there is no folder to merge");
    pop_store first, store = {.lock = -1};
    pop_status status = pop_store_open_to_read(&first, sources[0], error);
    for (size_t i = 0; i < count && !status; i++)
        status = check_source(&first, sources[i], error);
    if (!status && !(status = pop_store_open_to_write(&store, folder, error)) &&
        !(status = merge_into(&store, &first, sources, count, progress, error))) {
        progress->finished = partial || progress->done == progress->total;
        status = pop_store_publish(&store, *progress, error);
    }
    pop_store_close(&first);
    pop_store_close(&store);
    return status;
}
