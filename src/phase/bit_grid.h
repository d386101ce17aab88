/* A bit for each cell, in reading order with no gaps, so any width fills its vectors and a block of
 * cells is POP_BLOCK_WORDS words. A neighbour's bit is then a fixed distance away, except at the
 * sides, which masks pick out. The rows beyond the top and bottom lie in margins. */
#ifndef POP_PHASE_BIT_GRID_H
#define POP_PHASE_BIT_GRID_H

#include "store/table.h"

enum { POP_MOST_ADJACENT = 8 };

typedef struct {
    uint64_t *now, *next; /**< at cell 0 */
    /* Two rows and a block's worth more, to be read from a cell's index modulo two rows. */
    const uint8_t *first_columns, *odd_rows;
    uint64_t tail[POP_BLOCK_WORDS]; /**< the cells that the last block has */
    uint32_t width, cells, blocks, form;
    pop_neighborhood shape;
} pop_bit_grid;

/** Lays a bit grid out in `storage`, which is empty or has held the same one. */
bool pop_bit_grid_init(pop_sim *sim, uint32_t part, pop_buffer *storage, pop_bit_grid *grid);

/** Makes `now` say which cells of `lane` hold `value`, in the listed blocks. */
void pop_bit_grid_pack(const pop_sim *sim, const pop_bit_grid *grid, pop_lane lane, int64_t value,
                       const uint32_t *blocks, uint32_t count);

/** Makes the margins of `now` current, before its neighbours are read. */
void pop_bit_grid_wrap(const pop_bit_grid *grid);

static inline uint64_t *pop_bit_block(uint64_t *plane, uint32_t block) {
    return plane + (size_t)block * POP_BLOCK_WORDS;
}

/** A cell's next bit, as all ones or all zeroes, by its own bit and then its count. */
typedef struct {
    uint64_t next[2][POP_MOST_ADJACENT + 1];
} pop_bit_rule;

typedef struct {
    /** Makes `next` from `now` in some blocks. Returns whether they differ. */
    bool (*step)(const pop_bit_grid *grid, const pop_bit_rule *rule, uint32_t block, uint32_t end);
    /** How many neighbours are set in `now`, for a whole block. `counts` is aligned. */
    void (*count_neighbors)(const pop_bit_grid *grid, uint32_t block, uint8_t *counts);
    /** The cells set in fewer than 64 blocks of one of its planes. */
    uint32_t (*count_set)(const pop_bit_grid *grid, uint64_t *plane, uint32_t block, uint32_t end);
    /** A block of `now` as bytes of 0 or 1, each exclusive-ored with `flip`. `states` is aligned.
     */
    void (*unpack)(const pop_bit_grid *grid, uint32_t block, uint8_t flip, uint8_t *states);
} pop_bit_loops;

POP_DECLARE_VARIANTS(pop_bit_loops, pop_bit_loops);

#endif
