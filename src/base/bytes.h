/* Bytes that grow at the end. */
#ifndef POP_BASE_BYTES_H
#define POP_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>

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
