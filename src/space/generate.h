/* What the graph generators share. A generator numbers the living agents from 0, writes the ends of
 * its edges in those numbers, and leaves the rest to pop_generator_finish. */
#ifndef POP_SPACE_GENERATE_H
#define POP_SPACE_GENERATE_H

#include "space/graph.h"

#include <populace/host/generators.h>

typedef struct {
    pop_sim *sim;
    pop_edges *edges;
    uint32_t nodes;
    uint64_t pairs; /**< the edges of the complete graph */
    uint64_t key[2];
} pop_generator;

/** False if there is nothing to do: the graph was given, or the simulation has failed. */
bool pop_generator_begin(pop_generator *generator, pop_sim *sim, pop_graph graph);

/** Orients the edges, turns their ends into slots and builds the rows. */
void pop_generator_finish(const pop_generator *generator);

/** One of a generator's sequences of random words. Parts of a job that threads may take in any
 *  order each have a sequence of their own. */
typedef struct {
    const pop_generator *generator;
    uint64_t sequence, batch;
    uint32_t left;
    uint64_t words[POP__STREAM_BATCH];
} pop_dice;

static inline pop_dice pop_generator_dice(const pop_generator *generator, uint64_t sequence) {
    return (pop_dice){.generator = generator, .sequence = sequence};
}

static inline uint64_t pop_dice_bits(pop_dice *dice) {
    if (!dice->left) {
        dice->generator->sim->loops->stream_batch(dice->generator->key, dice->sequence,
                                                  dice->batch++, dice->words);
        dice->left = POP__STREAM_BATCH;
    }
    return dice->words[--dice->left];
}

/** Uniform on 0 to count - 1, to within count / 2^64. */
static inline uint64_t pop_dice_below(pop_dice *dice, uint64_t count) {
    return (uint64_t)((__uint128_t)pop_dice_bits(dice) * count >> 64);
}

#endif
