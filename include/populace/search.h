/* Which points a search tries next (docs/search.md). Ask for a batch, run it anywhere and in any
 * order, and tell the measures. The batches depend on the plan and on what was told, and on nothing
 * else, so a search resumes by being told its stored runs again. */
#ifndef POPULACE_SEARCH_H
#define POPULACE_SEARCH_H

#include <populace/study_plan.h>

typedef struct pop_search pop_search;

/** The study must be a search, and outlive it. */
POP_API pop_status pop_search_create(const pop_study *study, pop_search **search, pop_error *error);

/** Takes NULL. */
POP_API void pop_search_free(pop_search *search);

/** Each point is run with `replicates` replicates from `first_replicate` on, and the seeds that
 *  pop_study_seed gives. No point is asked for twice with one replicate. */
typedef struct {
    uint32_t number; /**< from 0 */
    uint32_t point_count;
    const uint64_t *points; /**< their numbers, from 0 in the order first asked for */
    const double *values;   /**< point by point */
    uint32_t first_replicate, replicates;
    bool confirming; /**< the last batch: the best points again, with fresh seeds */
} pop_search_batch;

/** The batch that is due, or NULL at the end. It stays as it is until it is told and the next is
 *  asked for. */
POP_API const pop_search_batch *pop_search_ask(pop_search *search);

/** Takes all the measures of one run of the batch, or NULL for a run that failed. `point` and
 *  `replicate` count from 0 within the batch. The batch is told once all its runs are. */
POP_API void pop_search_tell(pop_search *search, uint32_t point, uint32_t replicate,
                             const double *measures);

/** A point whose runs have been told. */
typedef struct {
    uint64_t number;
    uint32_t batch;
    const double *values;
    /** The objective over the replicates, or a pattern's two outputs. NaN if a run failed or, for a
     *  mean, lacks the measure. */
    double outputs[2];
    double best_so_far; /**< the best objective up to this point, or the cells filled */
    int64_t cell;       /**< in a pattern: row * columns + column, or -1 outside the grid */
    double confirmed, confirmed_error; /**< on fresh seeds, and its standard error; or NaN */
} pop_search_trial;

/** NULL past the last. */
POP_API const pop_search_trial *pop_search_trial_at(const pop_search *search, uint64_t number);

/** By the fresh seeds once they are told. NULL for a pattern, or while no point has a value. */
POP_API const pop_search_trial *pop_search_best(const pop_search *search);

typedef struct {
    const char *method; /**< "random", "hill-climbing", "genetic" or "pattern" */
    bool maximizes;
    uint32_t output_count; /**< 1, or 2 for a pattern */
    struct {
        uint32_t measure;
        double low, high; /**< of a pattern's grid, whose columns are the first output */
        uint32_t cells;
    } outputs[2];
} pop_search_goal;

/** What the search is after. */
POP_API const pop_search_goal *pop_search_describe(const pop_search *search);

#endif
