/* A sweep's insides. Its runs come in waves: a design is one, and a search has one for each batch.
 * Counts are of the tables' rows, so a point that the plan has twice is run once and counts twice.
 */
#ifndef POP_STUDY_SWEEP_H
#define POP_STUDY_SWEEP_H

#include "study/crew.h"
#include "study/store.h"

/** A place in the wave, and the next of its replicates to look at. */
typedef struct {
    uint64_t next_place;
    uint64_t replicate, end_replicate;
    uint64_t place, point, rows;
    double values[POP_MAX_FACTORS];
} pop_sweep_cursor;

struct pop_sweep {
    const pop_study *study;
    const pop_study_outline *outline;
    uint32_t shard, shard_count;
    pop_store store;
    pop_chunk_header header;
    pop_search *search;
    const pop_search_batch *batch; /**< a search's present wave */

    pop_sweep_progress progress;
    uint64_t missing, untaken; /**< of this wave */
    bool may_have_runs;        /**< whether any that the cursor will meet can be stored */
    pop_sweep_cursor cursor;
    bool uncommitted;
    double committed_at;
    pop_bytes chunk, scratch;
};

/** pop_sweep_run, with a feed that leads to pop_sweep_feed. */
pop_status pop_sweep_run_through(pop_sweep *sweep, pop_crew *crew, const pop_feed *feed,
                                 pop_error *error);

/* sweep_places.c. Failures stick in the database. */

/** Forgets the places of an earlier plan, and keeps its points and their runs. */
void pop_sweep_clear_places(pop_sweep *sweep);
void pop_sweep_place_design(pop_sweep *sweep);
void pop_sweep_place_batch(pop_sweep *sweep);

/** Tells the search the stored runs of its batch, and stores what it makes of them. */
void pop_sweep_tell_batch(pop_sweep *sweep);

/* sweep_jobs.c */

/** Counts what the wave lacks, and has all of it handed out again. Gives what it has. */
pop_sweep_progress pop_sweep_rewind(pop_sweep *sweep);

/** Moves a search on to the first batch that lacks runs, or to its end. */
void pop_sweep_advance_search(pop_sweep *sweep);

pop_status pop_sweep_commit(pop_sweep *sweep, pop_error *error);

/** For a crew, or for something that stands between the sweep and several. */
pop_feed pop_sweep_feed(pop_sweep *sweep);

#endif
