/* Running a sweep or a search into a folder (docs/studies.md).
 *
 * Open the folder, get the runs done, and finish. A crew on this machine does them through
 * pop_sweep_run. To have them done elsewhere, take chunks, give each to pop_crew_run_chunk, and
 * store what comes back. The process may be killed at any moment: opening the folder again goes on
 * from the runs that were stored. */
#ifndef POPULACE_SWEEP_H
#define POPULACE_SWEEP_H

#include <populace/crew.h>

typedef struct pop_sweep pop_sweep;

typedef struct {
    const char *folder;          /**< made if need be */
    const char *model_text;      /**< as in pop_crew_options */
    uint32_t shard, shard_count; /**< one run in every shard_count; 0 of 0 is all of them */
    bool retry;                  /**< does the stored runs that were not ok again */
} pop_sweep_options;

/** A folder may gain points and replicates. Another model, input, version or plan, a second writer
 *  and a folder that holds other tables are refused, with nothing changed. The study must outlive
 *  the sweep. */
POP_API pop_status pop_sweep_open(const pop_study *study, const pop_sweep_options *options,
                                  pop_sweep **sweep, pop_error *error);

/** Keeps what was stored, and frees the folder for the next writer. Takes NULL. */
POP_API void pop_sweep_close(pop_sweep *sweep);

typedef struct {
    uint64_t total;   /**< of a search: the most, until it has ended */
    uint64_t done;    /**< with those that were not ok, and those from before */
    uint64_t earlier; /**< found in the folder */
    uint64_t failed;
    bool finished;
} pop_sweep_progress;

/** May be called from the crew's progress callback. */
POP_API pop_sweep_progress pop_sweep_measure_progress(const pop_sweep *sweep);

/** Has the crew, which is for the same study, do every run that is missing. */
POP_API pop_status pop_sweep_run(pop_sweep *sweep, pop_crew *crew, pop_error *error);

/** Gives up to `most` runs that nobody has yet, as bytes that stay the sweep's until the next call.
 *  `size` is 0 if all are taken, or if a search must first have those that are out. */
POP_API pop_status pop_sweep_take(pop_sweep *sweep, uint32_t most, const void **chunk, size_t *size,
                                  pop_error *error);

/** Takes the results of a chunk of this sweep, in any order. Storing one twice does no harm. */
POP_API pop_status pop_sweep_store(pop_sweep *sweep, const void *results, size_t size,
                                   pop_error *error);

/** Writes the tables. Fails if runs are missing. */
POP_API pop_status pop_sweep_finish(pop_sweep *sweep, pop_error *error);

/** Adds the runs of `sources`, which are shards of one plan, to `folder`, and writes its tables if
 *  that completes it or if `partial`. Needs no model, and may be repeated. A search is taken
 *  only alone, into its own folder or a new one. */
POP_API pop_status pop_sweep_merge(const char *folder, const char *const *sources, size_t count,
                                   bool partial, pop_sweep_progress *progress, pop_error *error);

#endif
