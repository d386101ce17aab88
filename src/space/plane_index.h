/* Finds the strips and places in a stretch of a sorted population by looking them up. A lone query
 * would otherwise spend most of its time waiting on bisections. */
#ifndef POP_SPACE_PLANE_INDEX_H
#define POP_SPACE_PLANE_INDEX_H

#include "space/plane.h"

/** Cuts the places of one strip, or the tops of all, into no more buckets than there are of them. A
 *  bucket is a power of two of whole bins or strips. */
typedef struct {
    double per_unit, first; /**< a position times the one, less the other, is its bucket */
    size_t entry;           /**< in `starts` */
    uint32_t count;
    bool coarse; /**< whether a bucket is more than one bin or strip */
} pop_buckets;

typedef struct {
    pop_buffer buckets; /**< pop_buckets: for each strip, and then for their tops */
    pop_buffer starts;  /**< uint32_t: each bucket's first, and after a set of them its end */
} pop_plane_index;

/** O(agents). False if memory is short. */
bool pop_plane_index_build(pop_sim *sim, const pop_strips *strips, pop_plane_index *index);

typedef struct {
    float low, high;
} pop_interval;

/** A run that holds all in the interval. It is cut to whole bins or strips, of side `side`, if it
 *  would be longer than `few`. */
static inline pop__run pop_buckets_find(const pop_plane_index *index, uint32_t nth,
                                        const float *positions, float side, uint32_t few,
                                        pop_interval within) {
    const pop_buckets *buckets = (const pop_buckets *)index->buckets.data + nth;
    const uint32_t *starts = (const uint32_t *)index->starts.data + buckets->entry;
    double ends[] = {(double)within.low * buckets->per_unit - buckets->first,
                     (double)within.high * buckets->per_unit - buckets->first + 1};
    for (int i = 0; i < 2; i++) {
        ends[i] = ends[i] > 0 ? ends[i] : 0;
        ends[i] = ends[i] < buckets->count ? ends[i] : buckets->count;
    }
    const pop__run run = {starts[(uint32_t)ends[0]], starts[(uint32_t)ends[1]]};
    return buckets->coarse && run.end - run.first > few
               ? pop__narrow(positions, run, pop__stretch_over(within.low, within.high, side))
               : run;
}

static inline pop__run pop_plane_index_strips(const pop_plane_index *index,
                                              const pop_strips *strips, pop_interval down) {
    return pop_buckets_find(index, strips->strip_count, strips->tops, strips->strip_height, 0,
                            down);
}

/** It may hold a few more. */
static inline pop__run pop_plane_index_places(const pop_plane_index *index,
                                              const pop_strips *strips, uint32_t strip,
                                              pop_interval across) {
    return pop_buckets_find(index, strip, strips->x, strips->bin_width, 4 * POP_GROUP_SIZE, across);
}

#endif
