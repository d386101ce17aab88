#include "base/bytes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool pop_array_reserve(void *array, size_t *capacity, size_t count, size_t size) {
    if (*capacity && count <= *capacity)
        return true;
    void *items;
    memcpy((void *)&items, array, sizeof items);
    size_t roomy = *capacity + count + 16;
    if (count > SIZE_MAX / 4 || !(items = reallocarray(items, roomy, size)))
        return false;
    memcpy(array, (void *)&items, sizeof items);
    *capacity = roomy;
    return true;
}

void *pop_bytes_extend(pop_bytes *bytes, size_t more) {
    if (more > SIZE_MAX - bytes->size ||
        !pop_array_reserve((void *)&bytes->data, &bytes->capacity, bytes->size + more, 1))
        return NULL;
    bytes->size += more;
    return bytes->data + bytes->size - more;
}

bool pop_bytes_append(pop_bytes *bytes, const void *data, size_t size) {
    void *end = pop_bytes_extend(bytes, size);
    if (end && size)
        memcpy(end, data, size);
    return end != NULL;
}
