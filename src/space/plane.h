/* The sorted copy of a population that pair kernels and queries search (kernel/strips.h). */
#ifndef POP_SPACE_PLANE_H
#define POP_SPACE_PLANE_H

#include "space/cell_sort.h"
#include "space/plane_shared.h"
#include "store/table.h"

#include <populace/kernel/pair_group.h>

/** Below this scale, in which strips are 2^scale high, a finer sort is not tried. */
enum { POP_FINEST_SCALE = -40 };

/** Bins are 2^POP_BIN_SCALE strips wide: narrow, so that even in a clump a group is compact. */
enum { POP_BIN_SCALE = -3 };

/** A population on the plane. */
typedef struct {
    pop_sim *sim;
    pop_table *table;
    pop_lane x, y;
    pop_axis across, down;
} pop_residents;

/** False, and the simulation has failed, if there is no plane or the population is not on it. */
bool pop_residents_find(pop_sim *sim, uint32_t part, pop_residents *residents);

static inline bool pop_residents_may_stand(const pop_residents *residents, float x, float y) {
    return pop_may_stand(residents->across.side, residents->down.side, x, y);
}

/** Fails the simulation, for a slot or else POP_NONE that may not stand there. Returns false. */
bool pop_residents_refuse_place(const pop_residents *residents, uint32_t slot, float x, float y);

/** The log2 of the side of a square that would hold a group if they were spread evenly. */
int pop_residents_even_scale(const pop_residents *residents);

/** It lies in a memo. Every array has a group of padding, in which x is NaN. */
typedef struct {
    pop_cell_sort sort;
    pop_buffer slots, tops, starts;
    pop_buffer lanes[POP_MAX_LANES];
    pop_strips strips;
    int scale;                    /**< strips are 2^scale high */
    uint32_t written;             /**< the lanes whose copies may not be all zero */
    uint64_t seen[POP_MAX_LANES]; /**< when each lane was copied; 0 if not since the sort */
} pop_sorted;

/** The memo of this key, or NULL. */
pop_sorted *pop_sorted_memo(pop_sim *sim, uint32_t part, uint32_t key);

/** Whether nobody has moved, come or gone since the last sort. */
bool pop_sorted_is_current(const pop_residents *residents, const pop_sorted *sorted);

/** Sorts, and copies x and y. False if a place is outside the world or memory is short. */
bool pop_sorted_rebuild(const pop_residents *residents, pop_sorted *sorted, int scale);

/** Copies the other lanes, where they have changed. */
bool pop_sorted_copy_lanes(const pop_residents *residents, pop_sorted *sorted);

/** Each living slot's place in the order. */
static inline const uint32_t *pop_sorted_places(const pop_sorted *sorted) {
    return sorted->sort.spare.data;
}

static inline size_t pop_whole_groups(uint32_t count) {
    return ((size_t)count + POP_GROUP_SIZE - 1) / POP_GROUP_SIZE * POP_GROUP_SIZE;
}

enum { POP_IDLE_BUFFERS = 3 };

/** Lists the memory that is free for any use until the next sort. */
static inline void pop_sorted_list_idle(const pop_sorted *sorted, const pop_table *table,
                                        pop_buffer *idle) {
    const size_t places = pop_whole_groups(table->capacity) * sizeof(uint32_t);
    const pop_buffer spare = sorted->sort.spare;
    idle[0] = sorted->sort.points;
    idle[1] = spare.bytes > places ? (pop_buffer){(char *)spare.data + places, spare.bytes - places}
                                   : (pop_buffer){0};
    idle[2] = sorted->sort.tallies;
}

/** The bytes for a row of a lane in the copy. */
static inline size_t pop_sorted_width(const pop_table *table, uint32_t lane) {
    return table->lanes[lane].width == 8 ? 8 : 4;
}

typedef struct {
    /** Gives `reach` to the active members of a run and -1 to all others. If there are any such,
     *  finds the box around them and returns true. */
    bool (*enclose)(pop_pair_group *group, pop__run members, float reach, pop__box *box);
    /** Lists the places of a run that may be within `reach`, a squared distance, of a box. It may
     *  write a group past them, and passes over those whose x is NaN. A side is the world's where
     *  an image may be nearer, and otherwise 0. */
    uint32_t (*cull)(const float *x, const float *y, pop__run run, const pop__box *box, float reach,
                     float width, float height, uint32_t *places);
} pop_plane_loops;

POP_DECLARE_VARIANTS(pop_plane_loops, pop_plane_loops);

#endif
