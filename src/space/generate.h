/* What the graph generators share. A generator numbers the living agents from 0, writes the ends of
 * its edges in those numbers, and leaves the rest to pop_generator_finish. */
#ifndef POP_SPACE_GENERATE_H
#define POP_SPACE_GENERATE_H

#include "space/generate_loops.h"
#include "space/graph.h"

#include <populace/host/generators.h>

typedef struct {
    pop_sim *sim;
    pop_edges *edges;
    const pop_generator_loops *loops;
    uint32_t nodes;
    uint64_t pairs; /**< the edges of the complete graph */
    uint64_t key[2];
    uint32_t *sources, *targets; /**< after pop_generator_make_edges */
} pop_generator;

/** False if there is nothing to do: the graph was given, or the simulation has failed. */
bool pop_generator_begin(pop_generator *generator, pop_sim *sim, pop_graph graph);

/** False, failing the simulation, unless `chance` is from 0 to 1. */
bool pop_generator_expect_chance(const pop_generator *generator, double chance);

/** False, failing the simulation, if this many edges would not fit. Touches nothing. */
bool pop_generator_admit(const pop_generator *generator, uint64_t count);

/** Replaces the edges with `count` new ones, whose ends the caller writes. */
bool pop_generator_make_edges(pop_generator *generator, uint64_t count);

/** Orients the edges, turns their ends into slots and builds the rows, unless the simulation has
 *  failed. Free scratch memory first: the rows are the peak. */
void pop_generator_finish(const pop_generator *generator);

/** Makes the complete graph, and finishes. */
void pop_generator_complete(pop_generator *generator);

/** Replaces the count of each chunk of a job by the sum of those before it. Returns the total. */
uint64_t pop_counts_to_starts(uint64_t *counts, uint32_t chunks);

/** One of a generator's sequences of random words. Chunks of a job that threads may take in any
 *  order each have a sequence of their own. */
typedef struct {
    const pop_generator *generator;
    uint64_t sequence, batch;
    uint32_t left;
    uint64_t words[POP_DICE_BATCH];
} pop_dice;

/** `purpose` is the caller's to choose, from 1 up. */
static inline pop_dice pop_generator_dice(const pop_generator *generator, uint32_t purpose,
                                          uint32_t chunk) {
    return (pop_dice){.generator = generator, .sequence = (uint64_t)purpose << 32 | chunk};
}

static inline uint64_t pop_dice_bits(pop_dice *dice) {
    if (!dice->left) {
        dice->generator->loops->roll(dice->generator->key, dice->sequence, dice->batch++,
                                     dice->words);
        dice->left = POP_DICE_BATCH;
    }
    return dice->words[--dice->left];
}

/** Uniform on 0 to count - 1, to within count / 2^64. */
static inline uint64_t pop_dice_below(pop_dice *dice, uint64_t count) {
    return (uint64_t)((__uint128_t)pop_dice_bits(dice) * count >> 64);
}

/** POP_DICE_BATCH exponential draws of mean 1. */
static inline void pop_dice_exponentials(pop_dice *dice, double *values) {
    dice->generator->loops->exponentials(dice->generator->key, dice->sequence, dice->batch++,
                                         values);
}

#endif
