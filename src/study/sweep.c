/* Opening a study's folder for a plan, and finishing it. */
#include "study/sweep.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/json.h"
#include "study/fingerprint.h"
#include "study/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_POINTS = 1000000000 }; /**< a run's id has 31 bits for its point */

static pop_status check_continuity(const pop_sweep *sweep, const json_t *manifest,
                                   pop_error *error) {
    const json_t *earlier = sweep->store.manifest;
    const char *folder = sweep->store.folder,
               *version = json_string_value(json_object_get(earlier, "version"));
    if (version && strcmp(version, pop_version()) != 0)
        return pop_error_set(
            error, POP_EINPUT,
            "%s was run by Populace %s, whose results may differ from this one's. "
            "Nothing was changed; go on with that version, or choose another folder. "
            "\"populace merge %s --partial --out %s\" writes its tables",
            folder, version, folder, folder);
    pop_error change;
    pop_status status = pop_fingerprint_compare(earlier, manifest, &change);
    char *plan = pop_json_dump(json_object_get(earlier, "plan"));
    bool extended;
    if (!status)
        status = plan ? pop_study_continues(sweep->study, plan, &extended, &change)
                      : pop_error_no_memory(&change);
    free(plan);
    if (status == POP_ENOMEM)
        return pop_error_no_memory(error);
    if (status)
        pop_error_set(error, status,
                      "%s holds another study: %s. Nothing was changed; choose another folder",
                      folder, change.message);
    return status;
}

static void take_stock(pop_sweep *sweep, bool same_plan, bool retry) {
    pop_sweep_progress *progress = &sweep->progress;
    if (retry)
        pop_database_script(&sweep->store.database, "DELETE FROM runs WHERE status");
    sweep->may_have_runs =
        pop_database_run(&sweep->store.database, "SELECT 1 FROM runs LIMIT 1", "") > 0;
    progress->total = sweep->outline->run_count;
    if (sweep->search) {
        pop_sweep_clear_places(sweep);
        pop_sweep_advance_search(sweep);
        return;
    }
    if (!same_plan) {
        pop_sweep_clear_places(sweep);
        pop_sweep_place_design(sweep);
    }
    if (sweep->may_have_runs)
        pop_store_count(&sweep->store, progress);
    if (sweep->shard_count > 1)
        pop_sweep_rewind(sweep);
    else
        sweep->missing = sweep->untaken = progress->total - progress->done;
    progress->earlier = progress->done;
    progress->total = progress->done + sweep->missing;
}

/* The least that the store needs. Without this, a slip of a few zeros would fill the disk. */
static pop_status check_room(pop_sweep *sweep, pop_error *error) {
    enum { PLACE_BYTES = 50, RUN_BYTES = 30 };
    const pop_study_outline *outline = sweep->outline;
    double runs = (double)outline->run_count / sweep->shard_count;
    double needed = PLACE_BYTES * (double)outline->point_count +
                    runs * (RUN_BYTES + (double)(outline->measure_count * sizeof(double)));
    struct statvfs disk;
    if (sweep->search || statvfs(sweep->store.file, &disk) || !disk.f_blocks)
        return POP_OK;
    pop_database *database = &sweep->store.database;
    /* The file's size would leave out what a killed writer left in the log. */
    double held = (double)pop_database_run(database, "PRAGMA page_count", "") *
                  (double)pop_database_run(database, "PRAGMA page_size", "");
    double room = (double)disk.f_bavail * (double)disk.f_frsize + held;
    if (needed <= room)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT,
                         "%s need at least %s, and %s has room for %s; make room, or "
                         "choose another folder or fewer runs",
                         pop_count_format((uint64_t)runs, "run").text,
                         pop_bytes_format(needed).text, sweep->store.folder,
                         pop_bytes_format(room).text);
}

static pop_status open_for(pop_sweep *sweep, const pop_sweep_options *options, json_t *manifest,
                           pop_error *error) {
    pop_status status = pop_store_open_to_write(&sweep->store, options->folder, error);
    if (status || (sweep->store.manifest && (status = check_continuity(sweep, manifest, error))))
        return status;
    if ((status = check_room(sweep, error)))
        return status;
    bool same_plan = json_equal(sweep->store.manifest, manifest);
    pop_store_begin(&sweep->store, manifest);
    take_stock(sweep, same_plan, options->retry);
    status = pop_sweep_commit(sweep, error);
    return status ? status : pop_store_publish(&sweep->store, sweep->progress, error);
}

static pop_status start(pop_sweep *sweep, const pop_sweep_options *options, pop_error *error) {
    if (pop_study_check_shards(sweep->study, options->shard_count, error))
        return POP_EINPUT;
    if (sweep->outline->point_count > MOST_POINTS)
        return pop_error_set(error, POP_EINPUT, "a folder holds at most %s, and this study has %s",
                             pop_count_format(MOST_POINTS, "point").text,
                             pop_grouped_format(false, sweep->outline->point_count).text);
    if (getentropy(&sweep->header.ticket, sizeof sweep->header.ticket) != 0)
        return pop_error_set(error, POP_EIO, "the system gives no random numbers");
    json_t *fingerprint = NULL;
    pop_status status =
        pop_fingerprint_take(sweep->study, options->model_text, &fingerprint, error);
    if (!status && sweep->outline->is_search)
        status = pop_search_create(sweep->study, &sweep->search, error);
    json_t *manifest = status ? NULL : pop_manifest_make(sweep->study, sweep->search, fingerprint);
    if (!status) {
        sweep->header.study = pop_fingerprint_stamp(fingerprint, sweep->study);
        status = manifest ? open_for(sweep, options, manifest, error) : pop_error_no_memory(error);
    }
    json_decref(fingerprint);
    json_decref(manifest);
    return status;
}

pop_status pop_sweep_open(const pop_study *study, const pop_sweep_options *options,
                          pop_sweep **result, pop_error *error) {
    *result = NULL;
    pop_sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep)
        return pop_error_no_memory(error);
    sweep->study = study;
    sweep->outline = pop_study_describe(study);
    sweep->shard_count = options->shard_count ? options->shard_count : 1;
    sweep->shard = options->shard % sweep->shard_count;
    sweep->store.lock = -1;
    pop_status status = start(sweep, options, error);
    if (status)
        pop_sweep_close(sweep);
    else
        *result = sweep;
    return status;
}

void pop_sweep_close(pop_sweep *sweep) {
    if (!sweep)
        return;
    if (sweep->uncommitted)
        pop_sweep_commit(sweep, NULL);
    pop_store_close(&sweep->store);
    pop_search_free(sweep->search);
    free(sweep->chunk.data);
    free(sweep->scratch.data);
    free(sweep);
}

pop_sweep_progress pop_sweep_measure_progress(const pop_sweep *sweep) {
    pop_sweep_progress progress = sweep->progress;
    progress.finished = !sweep->missing && !sweep->store.database.failure.status;
    return progress;
}

pop_status pop_sweep_run_through(pop_sweep *sweep, pop_crew *crew, const pop_feed *feed,
                                 pop_error *error) {
    if (crew->stamp != sweep->header.study)
        return pop_error_set(error, POP_EINPUT,
                             "the crew has another plan, model or input than the study in %s",
                             sweep->store.folder);
    if (sweep->untaken != sweep->missing)
        pop_sweep_rewind(sweep);
    pop_status status = pop_crew_work(crew, feed, error);
    pop_status kept = pop_sweep_commit(sweep, error);
    return kept ? kept : status;
}

pop_status pop_sweep_run(pop_sweep *sweep, pop_crew *crew, pop_error *error) {
    pop_feed feed = pop_sweep_feed(sweep);
    return pop_sweep_run_through(sweep, crew, &feed, error);
}

pop_status pop_sweep_finish(pop_sweep *sweep, pop_error *error) {
    pop_status status = pop_sweep_commit(sweep, error);
    if (!status && sweep->missing)
        return pop_error_set(error, POP_EINPUT, "%s lacks %s; run the study again to finish it",
                             sweep->store.folder, pop_count_format(sweep->missing, "run").text);
    return status ? status
                  : pop_store_publish(&sweep->store, pop_sweep_measure_progress(sweep), error);
}
