#ifndef POP_BASE_WARM_H
#define POP_BASE_WARM_H

#include <stddef.h>

enum { POP_CACHE_LINE = 64 };

/** Reads memory in order. That brings it into the cache far sooner than reads at random would, and
 *  a processor may drop so many prefetches. */
static inline void pop_warm(const void *memory, size_t bytes) {
    for (size_t at = 0; at < bytes; at += POP_CACHE_LINE)
        (void)((const volatile char *)memory)[at];
}

#endif
