/* What pop_grid_apply keeps for one rule on one lane, and its three ways of running. */
#ifndef POP_PHASE_AUTOMATON_H
#define POP_PHASE_AUTOMATON_H

#include "base/parallel.h"
#include "phase/bit_grid.h"
#include "phase/grid_sums.h"
#include "phase/rule_table.h"

typedef struct {
    pop_buffer fates, planes;
    pop_buffer marks, listed;       /**< of tiles */
    pop_buffer counts, count_marks; /**< for the general way */
    pop_buffer summaries;           /**< of tiles, for the way of bits */
    pop_keeper keeper;
    pop_sim *sim;
    pop_sum_request request;
    pop_rule_table table;
    pop_bit_grid bits; /**< the cells in the counted state */
    pop_bit_rule bit_rule;
    const pop_bit_loops *loops;
    bool was_counted; /**< whether the lane was counted since the last tick, in the way of bits */
    uint64_t purpose, tabulated;
    uint64_t seen; /**< when the lane last agreed with what is kept here, or 0 to start afresh */
} pop_automaton;

/** Any rule and radius: counts are kept in an array. */
void pop_automaton_run_general(pop_automaton *self);

/** Radius 1: each block counts from the bits, runs the table on its bytes, and leaves new bits. */
void pop_automaton_run_bytes(pop_automaton *self);

/** Radius 1, two states and no chance: the bits are the lane, which stays away. */
void pop_automaton_run_bits(pop_automaton *self);

/** The same three ways, on the device. */
void pop_automaton_run_on_device(pop_automaton *self);

/** pop_automaton_run_bits, there. */
void pop_automaton_run_bits_on_device(const pop_automaton *self);

static inline bool pop_automaton_holds_lane(const pop_automaton *self, const pop_sim *sim,
                                            pop_lane lane) {
    return pop_table_is_kept_by(pop_sim_table(sim, lane.part), lane.index, &self->keeper);
}

/** Sweeps the bit grid: brings outside changes into it, runs `task` on the tiles that are awake, as
 *  listed in `listed`, and makes `next` current. A task sets each tile's mark. A tile that is
 * passed over did not change last time, so it is the same in both planes. */
void pop_automaton_sweep(pop_automaton *self, uint32_t tile_blocks, double tile_nanoseconds,
                         pop_task *task);

#endif
