/* The living rows of a table that pass a test, kept from call to call block by block. Blocks that
 * are idle or empty therefore cost next to nothing. */
#ifndef POP_PHASE_SELECTION_H
#define POP_PHASE_SELECTION_H

#include "store/lanes.h"
#include "store/memo.h"

typedef enum { POP_SELECT_ALL, POP_SELECT_EQUAL, POP_SELECT_UNEQUAL } pop_select_test;

typedef struct {
    pop_buffer bits;   /**< POP_BLOCK_WORDS for each block */
    pop_buffer counts; /**< uint16_t for each block */
    pop_buffer busy;   /**< a pop_selected_block for each block with any row selected */
    const pop_sim *sim;
    pop_lane lane;
    pop_select_test test;
    int64_t value;
    uint64_t seen;
    const uint32_t *changed;
    uint32_t busy_count, total;
} pop_selection;

typedef struct {
    uint32_t block;
    uint32_t before; /**< the rows selected in earlier blocks */
} pop_selected_block;

enum { POP_LISTED_ROWS = POP_BLOCK_ROWS + POP_LIST_SLACK };

/** Selects from `lane`'s table. The lane must be matchable, unless all rows are wanted. Good until
 *  the next call with that `role`, 0 to 3, whatever happens to the table meanwhile. NULL if the
 *  simulation has failed. */
const pop_selection *pop_select(pop_sim *sim, pop_lane lane, pop_select_test test, int64_t value,
                                uint32_t role);

/** Values of a lane with the same subject share a selection. */
static inline uint64_t pop_selection_subject(pop_lane lane, int64_t value) {
    return pop_lane_key(lane) << 3 | (uint64_t)value % 8;
}

/** Brings one block's bits and count up to date, and nothing else. Returns what the count gained,
 *  modulo 2^32. */
uint32_t pop_selection_redo(const pop_selection *kept, uint32_t block);

/** Sets a lane in the blocks that have living rows. Uses role 0. */
void pop_fill_living(pop_sim *sim, pop_lane lane, int64_t bits);

static inline pop_selected_block pop_selection_block(const pop_selection *chosen, uint32_t nth) {
    return ((const pop_selected_block *)chosen->busy.data)[nth];
}

/** Lists the rows of the `nth` busy block into POP_LISTED_ROWS entries. Returns their number. */
static inline uint32_t pop_selection_list(const pop_selection *chosen, uint32_t nth,
                                          uint32_t *rows) {
    uint32_t block = pop_selection_block(chosen, nth).block;
    return chosen->sim->loops->list((const uint64_t *)chosen->bits.data +
                                        (size_t)block * POP_BLOCK_WORDS,
                                    block * POP_BLOCK_ROWS, rows);
}

#endif
