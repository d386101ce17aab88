#ifndef POP_PHASE_BEST_CELL_H
#define POP_PHASE_BEST_CELL_H

#include "base/isa.h"

#include <populace/kernel/best_cell.h>

/** A window is this many cells to each side of the middle, and one more to the right. */
enum { POP_WINDOW_RADIUS = 7, POP_WINDOW_CELLS = 16 };

/** A larger grid outgrows the cache, and a search of it waits for each row that it reads. */
enum { POP_CACHED_CELLS = 3 << 20 };

typedef struct {
    /** pop__best_cell on unsigned bytes in a grid of squares, a row of the window at a time. The
     *  search must cross no edge that wraps, and fit the window, as that must the grid's width. */
    uint32_t (*in_window)(const pop_extent *extent, const pop__cell_search *search);
} pop_best_cell_loops;

POP_DECLARE_VARIANTS(pop_best_cell_loops, pop_best_cell_loops);

#endif
