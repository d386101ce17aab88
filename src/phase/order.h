/* A uniformly random order of rows: by one keyed draw each, so that the order of two rows does not
 * depend on which others take part. A row travels as the low half of a uint64_t, under the high
 * half of its draw. */
#ifndef POP_PHASE_ORDER_H
#define POP_PHASE_ORDER_H

#include "store/table.h"

#include <populace/host/turns.h>

/** Orders the `count` rows in `listed`, or the first `count` if that is NULL. Returns where in
 *  `room` they start, or NULL if memory is short. */
const uint64_t *pop_order_rows(pop_sim *sim, const pop_table *table, pop_words key,
                               const uint32_t *listed, uint32_t count, pop_buffer *room);

typedef struct {
    pop_words key;
    const uint64_t *keys; /**< NULL while every row's key is its index */
    const uint32_t *listed;
    uint32_t shared_bits; /**< the leading ones, by the rows of a pile */
} pop_ordering;

/** A pile has at most about 2 to this power of rows. */
enum { POP_PILE_BITS = 15 };

typedef struct {
    /** Unpacks up to a batch of ordered rows into `rows`, which has room for a whole batch, and
     * makes their bits under each of `draw_keys`. */
    void (*draw)(const pop_words *draw_keys, uint32_t draw_count, const uint64_t *keys,
                 const uint64_t *ordered, uint32_t count, uint32_t *rows,
                 uint64_t (*bits)[POP__TURN_BATCH]);
    /** Writes `count` listed rows from `first` on, each under its priority. */
    void (*prioritise)(const pop_ordering *job, uint32_t first, uint32_t count, uint64_t *ordered);
    void (*sort_pile)(const pop_ordering *job, const uint64_t *from, uint64_t *to, uint32_t count);
} pop_order_loops;

POP_DECLARE_VARIANTS(pop_order_loops, pop_order_loops);

#endif
