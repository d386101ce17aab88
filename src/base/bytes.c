#include "base/bytes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *pop_bytes_extend(pop_bytes *bytes, size_t more) {
    if (more > SIZE_MAX / 4 - bytes->size)
        return NULL;
    if (!bytes->data || bytes->size + more > bytes->capacity) {
        size_t capacity = 2 * bytes->size + more + 256;
        char *data = realloc(bytes->data, capacity);
        if (!data)
            return NULL;
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += more;
    return bytes->data + bytes->size - more;
}

bool pop_bytes_append(pop_bytes *bytes, const void *data, size_t size) {
    void *end = pop_bytes_extend(bytes, size);
    if (end && size)
        memcpy(end, data, size);
    return end != NULL;
}
