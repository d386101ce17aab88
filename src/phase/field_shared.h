/* What deposits on the host and on a device have in common, and what the device is told of one. */
#ifndef POP_PHASE_FIELD_SHARED_H
#define POP_PHASE_FIELD_SHARED_H

#include "phase/grid_shared.h"

#include <populace/kernel/fields.h>

/** `y` is 0 if `place` holds cells, and `filter` if all the living take part. */
typedef struct {
    uint64_t field, filled, accounts;
    uint64_t amounts, place, y, alive, filter, value;
    pop_extent extent;
    float world_width, world_height;
    uint32_t rows, filter_size, spare_bits, ticket;
} pop_deposit_call;

/** A cell's part in a sum of deposits. All zero between calls. */
typedef struct {
    uint32_t top, low, high;
} pop_split_account;

enum { POP_DEPOSIT_STRAY = 1, POP_DEPOSIT_OVERFLOW };

POP_INLINE bool pop_deposit_overflows(uint32_t top, float total) {
    return top == 0xFF || !(pop__size(total) <= POP__LARGEST);
}

#endif
