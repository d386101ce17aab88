/* What the engine hands to a pair kernel on the host. Models never name these types. */
#ifndef POPULACE_KERNEL_PAIR_GROUP_H
#define POPULACE_KERNEL_PAIR_GROUP_H

#include <populace/kernel/strips.h>

#ifdef POP_HOST
enum {
    POP_GROUP_SIZE = 16, /**< agents that meet each neighbour together */
    POP_MEETINGS = 4,    /**< neighbours for each load and store of a group's sums */
    POP_MAX_SUMS = 32
};

typedef union {
    float reals[POP_GROUP_SIZE];
    int32_t integers[POP_GROUP_SIZE];
    int64_t longs[POP_GROUP_SIZE];
} pop_group_lane;

/** Agents that are next to each other in the sorted order. */
typedef struct {
    _Alignas(64) pop_group_lane lanes[POP_MAX_LANES];
    float sums[POP_MAX_SUMS][POP_GROUP_SIZE];
    float x[POP_GROUP_SIZE], y[POP_GROUP_SIZE]; /**< when the pass began */
    float reach[POP_GROUP_SIZE]; /**< the radius squared, or -1 for those who sit this call out */
    uint32_t active[POP_GROUP_SIZE], slots[POP_GROUP_SIZE], faults[POP_GROUP_SIZE];
    uint32_t key_lows[POP_GROUP_SIZE], key_highs[POP_GROUP_SIZE];
} pop_pair_group;

/** Has a group meet the others at these places, in order. `count` is a multiple of POP_MEETINGS. */
typedef void pop_meet(const pop_frame *frame, pop_pair_group *group, const pop_strips *others,
                      const uint32_t *places, uint32_t count);

typedef struct pop_pair_def {
    uint32_t others; /**< the population that is met */
    uint32_t sum_count;
    float (*radius)(const pop_frame *frame);
    /** Clears `active` for those who take no part. NULL if all do. */
    void (*select)(const pop_frame *frame, pop_pair_group *group);
    /** Copies x for those who can be met, and writes NaN for the rest. NULL if all can. */
    void (*select_others)(const pop_frame *frame, const pop_strips *others, uint32_t first,
                          uint32_t end, float *x);
    pop_meet *meet_directly, *meet_around; /**< only the second looks for the nearest image */
    void (*finish)(const pop_frame *frame, pop_pair_group *group);
} pop_pair_def;
#endif

#endif
