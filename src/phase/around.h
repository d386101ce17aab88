/* Lays out the cells of a kernel's AROUND, in the form that kernel/around.h reads. */
#ifndef POP_PHASE_AROUND_H
#define POP_PHASE_AROUND_H

#include "base/isa.h"

#include <populace/kernel/around.h>

typedef struct {
    pop_extent extent;
    uint32_t form, lane_count;
    const void *values[POP_MAX_AROUND];
    uint32_t sizes[POP_MAX_AROUND];
} pop_around_lanes;

typedef struct {
    /** For POP__STRIP_ROWS centres. One that is not on the grid gets no cells. */
    void (*stage)(const pop_around_lanes *lanes, const uint32_t *centers, uint32_t *staged);
} pop_around_loops;

POP_DECLARE_VARIANTS(pop_around_loops, pop_around_loops);

#endif
