/* A uniformly random order of rows: by one keyed draw each, so that the order of two rows does not
 * depend on which others take part. A row travels as the low half of a uint64_t. */
#ifndef POP_PHASE_ORDER_H
#define POP_PHASE_ORDER_H

#include "store/table.h"

/** Orders `count` rows of a table. `rows` has room for twice as many. Returns where in that room
 *  they now start. */
uint64_t *pop_order_rows(pop_sim *sim, const pop_table *table, pop_words key, uint64_t *rows,
                         uint32_t count);

/* `keys` is NULL while every row's key is its index. */
typedef struct {
    /** Each row's 64 bits under `key`. */
    void (*draw)(pop_words key, const uint64_t *keys, const uint64_t *rows, uint32_t count,
                 uint64_t *bits);
    /** Puts the high half of those bits into the high half of each row. */
    void (*prioritise)(pop_words key, const uint64_t *keys, uint64_t *rows, uint32_t count);
} pop_order_loops;

POP_DECLARE_VARIANTS(pop_order_loops, pop_order_loops);

static inline pop_words pop_order_bits(pop_words key, const uint64_t *keys, uint64_t row) {
    return pop_threefry13(pop_words_from(keys ? keys[row & UINT32_MAX] : (uint32_t)row), key);
}

#endif
