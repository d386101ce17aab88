/* The graph generators' vector loops. Each gives the same bits at every width. */
#ifndef POP_SPACE_GENERATE_LOOPS_H
#define POP_SPACE_GENERATE_LOOPS_H

#include "base/isa.h"
#include "space/cell_sort.h"

enum { POP_DICE_BATCH = 64, POP_NEAR_GROUP = 8 };

/** Up to POP_NEAR_GROUP points from `first` on, and the two runs of points that may be near them:
 *  from `first` to `beside_end`, and from `above` to `above_end`. */
typedef struct {
    uint32_t first, size, beside_end, above, above_end;
} pop_near_group;

typedef struct {
    /** POP_DICE_BATCH random words. */
    void (*roll)(const uint64_t *key, uint64_t sequence, uint64_t batch, uint64_t *words);
    /** The same words as exponential draws of mean 1, whose law is right to 2^-52. */
    void (*exponentials)(const uint64_t *key, uint64_t sequence, uint64_t batch, double *values);
    /** -ln(value) for a normal, positive value, in plain arithmetic: system libraries differ. */
    double (*minus_log)(double value);
    /** The ends of pairs that are numbered 0-1, 0-2, 1-2, 0-3, 1-3 and so on. */
    void (*split_pairs)(const uint64_t *pairs, uint32_t count, uint32_t *lows, uint32_t *highs);
    /** Swaps the ends of those edges, of at most 64, whose bit in `coins` is set. */
    void (*turn)(uint64_t coins, uint32_t count, uint32_t *sources, uint32_t *targets);
    /** Counts the pairs of a member and a later point whose squared distance is at most `reach`,
     *  and writes their nodes unless `sources` is NULL. */
    uint64_t (*join_near)(const pop_point *points, const pop_near_group *group, double reach,
                          uint32_t *sources, uint32_t *targets);
} pop_generator_loops;

POP_DECLARE_VARIANTS(pop_generator_loops, pop_generator_loops);

#endif
