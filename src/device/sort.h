/* A prefix sum and a stable sort, for any primitive's device form. Neither waits. */
#ifndef POP_DEVICE_SORT_H
#define POP_DEVICE_SORT_H

#include "device/device.h"

/** Replaces each of `count` uint32_t by the sum of those before it, and writes the total after the
 *  last. `address` is a multiple of 16, with room for `count` + 4. */
void pop_device_prefix_sum(pop_sim *sim, uint64_t address, uint32_t count);

/** Arrays of uint32_t. The spares are free for any use between two sorts. */
typedef struct {
    uint64_t keys, values, spare_keys, spare_values;
} pop_keyed;

/** The simulation's one set of arrays to sort in, each with room for `count` + 4. They are good
 *  until the next call. */
pop_keyed pop_device_sort_space(pop_sim *sim, uint32_t count);

/** Sorts keys, none of which is above `highest`, and their values. Equal keys keep their order. It
 *  may swap the arrays with their spares. The cost is one pass for every 8 bits of `highest`. */
void pop_device_sort(pop_sim *sim, pop_keyed *arrays, uint32_t count, uint32_t highest);

#endif
