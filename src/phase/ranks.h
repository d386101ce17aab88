/* A lane of any type as whole numbers that order as its values do (pop__rank). */
#ifndef POP_PHASE_RANKS_H
#define POP_PHASE_RANKS_H

#include "store/lanes.h"

#include <populace/kernel/best_cell.h>

/** With `least` above `greatest` if there are no rows. */
typedef struct {
    int64_t least, greatest;
} pop_rank_range;

/** The lane must be at home. */
static inline pop__numbers pop_lane_numbers(const pop_sim *sim, pop_lane lane) {
    return (pop__numbers){sim->head.views[lane.part].lanes[lane.index], pop_type_size(lane.type),
                          lane.type >= POP_I8, lane.type == POP_F32};
}

static inline float pop_rank_real(int64_t rank) {
    return pop_float_from_bits(rank < 0 ? (uint32_t)-rank | 0x80000000u : (uint32_t)rank);
}

static inline double pop_rank_value(pop_lane lane, int64_t rank) {
    return lane.type == POP_F32 ? (double)pop_rank_real(rank) : (double)rank;
}

/** Over living rows. It brings the lane home, and redoes only the blocks that changed. */
pop_rank_range pop_lane_range(pop_sim *sim, pop_lane lane);

/** Writes the ranks of a block's living rows, and returns how many. The lane must be at home. */
uint32_t pop_lane_block_ranks(const pop_sim *sim, pop_lane lane, uint32_t block, int64_t *ranks);

typedef struct {
    void (*widen)(pop__numbers lane, uint32_t first, uint32_t count, int64_t *ranks);
    pop_rank_range (*range)(const int64_t *ranks, uint32_t count);
    /** Stores each rank less `least` in `size` bytes. */
    void (*narrow)(const int64_t *ranks, uint32_t count, int64_t least, uint32_t size, void *to);
} pop_rank_loops;

POP_DECLARE_VARIANTS(pop_rank_loops, pop_rank_loops);

static inline const pop_rank_loops *pop_sim_rank_loops(const pop_sim *sim) {
    return POP_CHOOSE_VARIANT(pop_rank_loops, sim->isa);
}

#endif
