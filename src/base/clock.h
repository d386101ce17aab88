#ifndef POP_BASE_CLOCK_H
#define POP_BASE_CLOCK_H

#include <time.h>

/** A monotonic clock. */
static inline double pop_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
