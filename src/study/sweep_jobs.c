/* Finding the runs that a sweep lacks, and storing them as they come. */
#include "study/sweep.h"

#include "base/error.h"
#include "base/parallel.h"

#include <string.h>

#define COMMIT_SECONDS 0.1

static bool enter_next_place(pop_sweep *sweep) {
    pop_database *database = &sweep->store.database;
    pop_sweep_cursor *at = &sweep->cursor;
    const pop_search_batch *batch = sweep->batch;
    uint64_t count = batch ? batch->point_count : sweep->search ? 0 : sweep->outline->point_count;
    if (at->next_place == count)
        return false;
    at->place = batch ? batch->points[at->next_place] : at->next_place;
    at->next_place++;
    sqlite3_stmt *row =
        pop_database_query(database,
                           "SELECT point, place_count, repeated, numbers FROM places"
                           " JOIN points ON id = point WHERE place = ?",
                           "i", at->place);
    if (!pop_database_next(database, row)) {
        pop_database_distrust(database);
        return false;
    }
    at->point = (uint64_t)sqlite3_column_int64(row, 0);
    at->rows = batch ? 1 : (uint64_t)sqlite3_column_int64(row, 1);
    at->replicate = batch ? batch->first_replicate : 0;
    at->end_replicate = at->replicate + (batch ? batch->replicates : sweep->outline->replicates);
    if (sqlite3_column_int(row, 2))
        at->end_replicate = 0;
    pop_database_bytes(database, row, 3, at->values, sweep->outline->factor_count * sizeof(double));
    sqlite3_reset(row);
    return true;
}

/* The next run of this wave and shard, and the status that it is stored with, or -1. */
static bool next_run(pop_sweep *sweep, pop_job *job, int64_t *stored) {
    pop_sweep_cursor *at = &sweep->cursor;
    do {
        while (at->replicate >= at->end_replicate)
            if (!enter_next_place(sweep))
                return false;
        *job = (pop_job){.point = at->point, .rows = at->rows, .replicate = at->replicate++};
    } while ((at->place * sweep->outline->replicates + job->replicate) % sweep->shard_count !=
             sweep->shard);
    job->flags = !sweep->batch || sweep->batch->confirming ? POP_JOB_SERIES : 0;
    *stored = sweep->may_have_runs
                  ? pop_database_run(&sweep->store.database, "SELECT status FROM runs WHERE id = ?",
                                     "i", pop_run_id(job->point, job->replicate))
                  : -1;
    return !sweep->store.database.failure.status;
}

pop_sweep_progress pop_sweep_rewind(pop_sweep *sweep) {
    pop_sweep_progress found = {0};
    sweep->may_have_runs |= sweep->progress.done > 0;
    sweep->cursor = (pop_sweep_cursor){0};
    sweep->missing = 0;
    pop_job job;
    for (int64_t stored; next_run(sweep, &job, &stored);) {
        *(stored < 0 ? &sweep->missing : &found.done) += job.rows;
        found.failed += stored > 0 ? job.rows : 0;
    }
    sweep->cursor = (pop_sweep_cursor){0};
    sweep->untaken = sweep->missing;
    return found;
}

void pop_sweep_advance_search(pop_sweep *sweep) {
    pop_sweep_progress *progress = &sweep->progress;
    while (!sweep->missing && !sweep->store.database.failure.status) {
        if (sweep->batch)
            pop_sweep_tell_batch(sweep);
        if (!(sweep->batch = pop_search_ask(sweep->search))) {
            progress->total = progress->done;
            return;
        }
        pop_sweep_place_batch(sweep);
        pop_sweep_progress found = pop_sweep_rewind(sweep);
        progress->done += found.done;
        progress->earlier += found.done;
        progress->failed += found.failed;
    }
}

pop_status pop_sweep_commit(pop_sweep *sweep, pop_error *error) {
    sweep->uncommitted = false;
    sweep->committed_at = pop_seconds();
    return pop_store_commit(&sweep->store, sweep->progress, error);
}

static pop_status look(void *context, pop_outlook *outlook, pop_error *error) {
    pop_sweep *sweep = context;
    *outlook = (pop_outlook){sweep->untaken, !sweep->missing};
    if (sweep->uncommitted && pop_seconds() - sweep->committed_at >= COMMIT_SECONDS)
        return pop_sweep_commit(sweep, error);
    return pop_database_status(&sweep->store.database, error);
}

static pop_status take(void *context, uint32_t most, pop_bytes *jobs, pop_error *error) {
    pop_sweep *sweep = context;
    pop_job job;
    for (int64_t stored; most && sweep->untaken;) {
        if (!next_run(sweep, &job, &stored)) {
            sweep->untaken = 0;
        } else if (stored < 0) {
            sweep->untaken -= job.rows < sweep->untaken ? job.rows : sweep->untaken;
            most--;
            if (!pop_job_append(jobs, sweep->study, job, sweep->cursor.values))
                return pop_error_no_memory(error);
        }
    }
    return pop_database_status(&sweep->store.database, error);
}

static void store_record(pop_sweep *sweep, const pop_job_record_view *record) {
    pop_database *database = &sweep->store.database;
    const pop_job_record *head = record->head;
    uint64_t id = pop_run_id(head->job.point, head->job.replicate);
    pop_database_run(database, "INSERT OR IGNORE INTO runs VALUES(?, ?, ?, ?, ?, ?, ?, ?)",
                     "iiutiidb", id, head->job.seed, head->status, record->reason, head->tick,
                     head->state_hash, head->seconds, record->measures,
                     sweep->outline->measure_count * sizeof(double));
    if (database->failure.status || !sqlite3_changes(database->handle))
        return;
    if (head->series_size)
        pop_database_run(database, "INSERT INTO series VALUES(?, ?)", "ib", id, record->series,
                         (size_t)head->series_size);
    sweep->missing -= head->job.rows;
    sweep->progress.done += head->job.rows;
    sweep->progress.failed += head->status ? head->job.rows : 0;
}

static pop_status give(void *context, const char *records, size_t size, pop_error *error) {
    pop_sweep *sweep = context;
    pop_job_record_view record;
    for (const char *at = records;
         pop_job_record_next(&at, records + size, sweep->outline->measure_count, &record);)
        store_record(sweep, &record);
    sweep->uncommitted = true;
    if (sweep->batch)
        pop_sweep_advance_search(sweep);
    return pop_database_status(&sweep->store.database, error);
}

pop_feed pop_sweep_feed(pop_sweep *sweep) {
    return (pop_feed){look, take, give, sweep, POP_FEED_PATIENCE_MS};
}

pop_status pop_sweep_take(pop_sweep *sweep, uint32_t most, const void **chunk, size_t *size,
                          pop_error *error) {
    pop_bytes *bytes = &sweep->chunk;
    bytes->size = 0;
    pop_status status = pop_bytes_append(bytes, &sweep->header, sizeof sweep->header)
                            ? take(sweep, most, bytes, error)
                            : pop_error_no_memory(error);
    *chunk = bytes->data;
    *size = status || bytes->size == sizeof sweep->header ? 0 : bytes->size;
    return status;
}

pop_status pop_sweep_store(pop_sweep *sweep, const void *results, size_t size, pop_error *error) {
    pop_bytes *aligned = &sweep->chunk;
    aligned->size = 0;
    if (!pop_bytes_append(aligned, results, size))
        return pop_error_no_memory(error);
    if (size < sizeof sweep->header || memcmp(results, &sweep->header, sizeof sweep->header) != 0)
        return pop_error_set(error, POP_EINPUT, "these results are not of a chunk of this sweep");
    const char *records = aligned->data + sizeof sweep->header, *end = aligned->data + size;
    for (const char *at = records; at < end;)
        if (!pop_job_record_next(&at, end, sweep->outline->measure_count,
                                 &(pop_job_record_view){0}))
            return pop_error_set(error, POP_EINPUT, "these results are cut short or damaged");
    pop_status status = give(sweep, records, (size_t)(end - records), error);
    return status ? status : pop_sweep_commit(sweep, error);
}
