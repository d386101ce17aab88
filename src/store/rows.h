/* Vector loops over one block of rows. Flags are bytes of 0 or 1, in arrays of POP_BLOCK_ROWS. */
#ifndef POP_STORE_ROWS_H
#define POP_STORE_ROWS_H

#include "base/isa.h"

#include <populace/host/serial.h>

enum { POP_BLOCK_WORDS = POP_BLOCK_ROWS / 64, POP_LIST_SLACK = 16, POP_FEW_STATES = 4 };

typedef struct {
    /** Flags the whole numbers, `size` bytes each, that equal `value`. */
    void (*match)(const void *values, uint32_t size, int64_t value, uint32_t count, uint8_t *flags);
    /** Clears the flags of retired rows (`alive` may be NULL) and those past `count`, packs them
     *  into POP_BLOCK_WORDS words, and returns how many are set. */
    uint32_t (*pack)(uint8_t *flags, const uint8_t *alive, uint32_t count, uint64_t *bits);
    /** Lists a block's set bits, counted from `first`, and returns how many there are. It may write
     *  POP_LIST_SLACK entries past them. */
    uint32_t (*list)(const uint64_t *bits, uint32_t first, uint32_t *rows);
    /** Replaces a block's `kept` bits with `now`. Returns how many differ, and which in `flips`. */
    uint32_t (*differ)(uint64_t *kept, const uint64_t *now, uint64_t *flips);
    /** pop__lead for the keys from `first`, a multiple of 64, on; or for the listed keys.
     *  `leads` has room for a whole block. */
    void (*leads_from)(pop_words lead_key, uint64_t first, uint32_t count, uint16_t *leads);
    void (*leads_of)(pop_words lead_key, const uint64_t *keys, uint32_t count, uint16_t *leads);
    /** Adds `deltas` to `counts` and zeroes them. Returns whether any was not 0. */
    bool (*absorb)(uint32_t *counts, int8_t *deltas, uint32_t count);
    /** Of the living values of a pop_type, in the same order at any vector width. */
    double (*sum)(const void *values, uint32_t type, const uint8_t *alive, uint32_t count);
    /** The POP__STREAM_BATCH values of a stream's `batch` at `tick`. */
    void (*stream_batch)(const uint64_t *key, uint64_t tick, uint64_t batch, uint64_t *values);
    /** How many of a whole block's bytes, all below POP_FEW_STATES, hold each value. */
    void (*tally)(const uint8_t *states, uint16_t *counts);
} pop_row_loops;

POP_DECLARE_VARIANTS(pop_row_loops, pop_row_loops);

#endif
