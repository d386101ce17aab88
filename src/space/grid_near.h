#ifndef POP_SPACE_GRID_NEAR_H
#define POP_SPACE_GRID_NEAR_H

#include "base/isa.h"

#include <populace/kernel/cells.h>

/** The cells of a row that one vector compares. */
enum { POP_NEAR_WINDOW = 16 };

typedef struct {
    pop_extent extent;
    uint32_t form;
    pop_neighborhood shape;
    int32_t radius;
    uint32_t cell;
    const void *values;
    int64_t value;
} pop_near_search;

/** For a lane of bytes. The neighbourhood must fit the window and the grid's height, as the window
 *  must the grid's width. */
typedef struct {
    uint32_t (*count)(const pop_near_search *search);
    uint32_t (*pick)(const pop_near_search *search, const pop_draw *draw);
} pop_near_loops;

POP_DECLARE_VARIANTS(pop_near_loops, pop_near_loops);

#endif
