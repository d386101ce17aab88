#include "study/store.h"

#include "base/error.h"
#include "base/folders.h"
#include "io/files/json.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "study.sqlite"
#define FORMAT 1
#define APPLICATION_ID 1349480531 /* "PopS" */
#define TEXT_OF(number) #number
#define SET(pragma, number) "PRAGMA " #pragma " = " TEXT_OF(number) ";"

/* A point keeps its id for the folder's life, and a run's id is (point << 32) + replicate. The
 * places are the present plan's points in order, and are made afresh when it grows. Numbers in
 * blobs are little-endian doubles, which keep NaN, and each level ends with a zero byte. */
static const char schema[] =
    "CREATE TABLE study(manifest TEXT);"
    "CREATE TABLE progress(total INT, done INT, failed INT, finished INT, best_place INT);"
    "CREATE TABLE points(id INTEGER PRIMARY KEY, key INT UNIQUE, first_place INT, place_count INT);"
    "CREATE TABLE places(place INTEGER PRIMARY KEY, point INT, key INT, repeated INT, block INT,"
    "    replicates INT, baseline_key INT, numbers BLOB, levels BLOB);"
    "CREATE TABLE runs(id INTEGER PRIMARY KEY, seed INT, status INT, reason TEXT, tick INT,"
    "    state_hash INT, seconds REAL, measures BLOB);"
    "CREATE TABLE series(id INTEGER PRIMARY KEY, code BLOB);"
    "CREATE TABLE trials(place INTEGER PRIMARY KEY, batch INT, output REAL, second_output REAL,"
    "    best_so_far REAL, cell INT, confirmed REAL, confirmed_error REAL);"
    "INSERT INTO study DEFAULT VALUES; INSERT INTO progress DEFAULT VALUES;" SET(
        application_id, APPLICATION_ID) SET(user_version, FORMAT);

static bool holds(const char *folder, const char *name) {
    char path[PATH_MAX];
    struct stat file;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return lstat(path, &file) == 0;
}

static pop_status find(pop_store *store, const char *folder, pop_error *error) {
    char absolute[PATH_MAX];
    if (!realpath(folder, absolute))
        return pop_error_set(error, POP_EINPUT, "cannot open %s: %s", folder, strerror(errno));
    store->folder = strdup(folder);
    if (asprintf(&store->file, "%s/" FILE_NAME, absolute) < 0)
        store->file = NULL;
    return store->folder && store->file ? POP_OK : pop_error_no_memory(error);
}

/* A writer that was killed before its first commit leaves a database with no tables. */
static pop_status read_manifest(pop_store *store, pop_error *error) {
    pop_database *database = &store->database;
    if (pop_database_run(database, "SELECT count(*) FROM sqlite_master", "") <= 0)
        return pop_database_status(database, error);
    if (pop_database_run(database, "PRAGMA application_id", "") != APPLICATION_ID)
        pop_database_distrust(database);
    else if (pop_database_run(database, "PRAGMA user_version", "") > FORMAT)
        return pop_error_set(
            error, POP_EINPUT,
            "the study in %s is from a later version of Populace; upgrade to open it",
            store->folder);
    sqlite3_stmt *row = pop_database_query(database, "SELECT manifest FROM study", "");
    const char *text =
        pop_database_next(database, row) ? (char *)sqlite3_column_text(row, 0) : NULL;
    if (!text)
        pop_database_distrust(database);
    store->manifest_text = text ? strdup(text) : NULL;
    sqlite3_reset(row);
    if (text && (!store->manifest_text ||
                 pop_json_parse(store->manifest_text, &store->manifest, NULL) == POP_ENOMEM))
        return pop_error_no_memory(error);
    if (!store->manifest)
        pop_database_distrust(database);
    return pop_database_status(database, error);
}

pop_status pop_store_open_to_read(pop_store *store, const char *folder, pop_error *error) {
    *store = (pop_store){.lock = -1};
    pop_status status = find(store, folder, error);
    if (!status && holds(folder, FILE_NAME)) {
        pop_database_open(&store->database, store->file, store->folder, false);
        pop_database_script(&store->database, "PRAGMA query_only = ON");
        status = read_manifest(store, error);
    }
    return status || store->manifest
               ? status
               : pop_error_set(error, POP_EINPUT,
                               "%s holds no study; name the folder that --out was given", folder);
}

static pop_status cannot_use(const char *folder, pop_error *error) {
    bool system_failed = errno == ENOSPC || errno == EDQUOT || errno == EIO;
    return pop_error_set(error, system_failed ? POP_EIO : POP_EINPUT,
                         "cannot keep a study in %s: %s", folder, strerror(errno));
}

static bool make_folders(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    pop_make_parents(path, 0, 0777);
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}

/* The kernel releases the lock however the process ends. */
static pop_status lock(pop_store *store, pop_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.lock", store->folder);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB) == 0)
        return POP_OK;
    if (errno != EWOULDBLOCK)
        return cannot_use(store->folder, error);
    return pop_error_set(
        error, POP_EINPUT,
        "another process is writing to %s; wait for it, or give each its own folder",
        store->folder);
}

pop_status pop_store_open_to_write(pop_store *store, const char *folder, pop_error *error) {
    static const char *const tables[] = {"runs.csv", "series.csv", "summary.csv", "search.csv",
                                         "manifest.json"};
    *store = (pop_store){.lock = -1};
    if (!make_folders(folder))
        return cannot_use(folder, error);
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        if (holds(folder, tables[i]) && !holds(folder, FILE_NAME))
            return pop_error_set(error, POP_EINPUT,
                                 "%s holds a %s but no " FILE_NAME ", so it would be overwritten; "
                                 "move it, or choose another folder",
                                 folder, tables[i]);
    pop_status status = find(store, folder, error);
    if (status || (status = lock(store, error)))
        return status;
    pop_database_open(&store->database, store->file, store->folder, true);
    return read_manifest(store, error);
}

void pop_store_begin(pop_store *store, json_t *manifest) {
    pop_database *database = &store->database;
    store->writing = true;
    /* With a write-ahead log, readers never hold up the writer, and a commit waits for no disk. */
    pop_database_script(database, "PRAGMA page_size = 8192; PRAGMA cache_size = -8192;"
                                  "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN");
    if (!store->manifest)
        pop_database_script(database, schema);
    json_incref(manifest);
    json_decref(store->manifest);
    free(store->manifest_text);
    store->manifest = manifest;
    if (!(store->manifest_text = pop_json_print(manifest, JSON_COMPACT)))
        pop_error_no_memory(&database->failure);
    pop_database_run(database, "UPDATE study SET manifest = ?", "t", store->manifest_text);
}

pop_status pop_store_commit(pop_store *store, pop_sweep_progress progress, pop_error *error) {
    pop_database_run(&store->database,
                     "UPDATE progress SET total = ?, done = ?, failed = ?, finished = ?", "iiiu",
                     progress.total, progress.done, progress.failed, progress.finished);
    pop_database_script(&store->database, "COMMIT; BEGIN");
    return pop_database_status(&store->database, error);
}

void pop_store_count(pop_store *store, pop_sweep_progress *progress) {
    sqlite3_stmt *row = pop_database_query(
        &store->database, "SELECT count(*), sum(r.status > 0) FROM" POP_PLANNED_RUNS, "");
    while (pop_database_next(&store->database, row)) {
        progress->done = (uint64_t)sqlite3_column_int64(row, 0);
        progress->failed = (uint64_t)sqlite3_column_int64(row, 1);
    }
}

void pop_store_close(pop_store *store) {
    /* Without its log the database is one file, which opens on a disk that is read-only. If a
     * reader is in the way, it stays as it is. */
    if (store->writing) {
        sqlite3_busy_timeout(store->database.handle, 0);
        pop_database_script(&store->database, "ROLLBACK; PRAGMA journal_mode = DELETE");
    }
    pop_database_close(&store->database);
    if (store->lock >= 0) {
        flock(store->lock, LOCK_UN); /* a forked child may have the file open too */
        close(store->lock);
    }
    json_decref(store->manifest);
    free(store->manifest_text);
    free(store->folder);
    free(store->file);
    *store = (pop_store){.lock = -1};
}
