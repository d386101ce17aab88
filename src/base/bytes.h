/* Arrays and bytes that grow at the end. */
#ifndef POP_BASE_BYTES_H
#define POP_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>

/** Makes room for `count` items in the array whose pointer is at `array`, and which has room for
 *  `*capacity`. Both start as 0. False if memory is short, and then neither changes. */
bool pop_array_reserve(void *array, size_t *capacity, size_t count, size_t size);

/** Starts zeroed, and ends with free(data). */
typedef struct {
    char *data;
    size_t size, capacity;
} pop_bytes;

/** Adds `more` bytes that are not yet set, and gives their address, or NULL if memory is short. */
void *pop_bytes_extend(pop_bytes *bytes, size_t more);

/** False if memory is short. */
bool pop_bytes_append(pop_bytes *bytes, const void *data, size_t size);

#endif
