/* A study's folder and the database in it. docs/study-format.md gives the stored format. */
#ifndef POP_STUDY_STORE_H
#define POP_STUDY_STORE_H

#include "study/database.h"

#include <populace/search.h>
#include <populace/sweep.h>

#include <jansson.h>

/** Joins each place in the plan, `p`, to its stored runs, `r`, in the tables' order. */
#define POP_PLANNED_RUNS                                                               \
    " places p CROSS JOIN runs r ON r.id BETWEEN p.point << 32 AND (p.point << 32) + " \
    "p.replicates - 1 "

static inline uint64_t pop_run_id(uint64_t point, uint32_t replicate) {
    return point << 32 | replicate;
}

typedef struct {
    pop_database database;
    char *folder; /**< as the user wrote it */
    char *file;   /**< the database's absolute path */
    int lock;     /**< a writer's open lock file, or -1 */
    bool writing;
    char *manifest_text; /**< NULL while there is no study */
    json_t *manifest;
} pop_store;

/* Close a store even if opening it fails. */
pop_status pop_store_open_to_read(pop_store *store, const char *folder, pop_error *error);

/** Makes the folder if need be and locks it, and changes no study that is there. */
pop_status pop_store_open_to_write(pop_store *store, const char *folder, pop_error *error);

/** Makes the tables if need be, and begins a transaction. It keeps a reference to `manifest`. */
void pop_store_begin(pop_store *store, json_t *manifest);

/** Commits, with these counts, and begins again. */
pop_status pop_store_commit(pop_store *store, pop_sweep_progress progress, pop_error *error);

/** Fills in `done` and `failed`. */
void pop_store_count(pop_store *store, pop_sweep_progress *progress);

void pop_store_close(pop_store *store);

/** Writes manifest.json and, if `progress.finished`, the tables of a committed store. (tables.c) */
pop_status pop_store_publish(pop_store *store, pop_sweep_progress progress, pop_error *error);

/** The fingerprint, the columns and the plan, or NULL if memory is short. `search` is NULL for a
 *  sweep. (manifest.c) */
json_t *pop_manifest_make(const pop_study *study, const pop_search *search, json_t *fingerprint);

#endif
