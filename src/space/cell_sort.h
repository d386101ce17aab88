/* Points in order of their square cells, row by row. Empty cells cost nothing, so time and memory
 * are O(points) however the points are spread and however small the cells are. */
#ifndef POP_SPACE_CELL_SORT_H
#define POP_SPACE_CELL_SORT_H

#include "store/state.h"

typedef struct {
    float x, y;
    uint32_t node;
} pop_point;

/** Entries past the last point that a vector loop may read. */
#define POP_POINT_PADDING 8

/** Added to a cell, gives the one above it; 1 gives the one to its right. Every cell that holds a
 *  point has all eight neighbours, with no wrap. */
#define POP_CELL_ROW ((uint64_t)1 << 32)

typedef struct {
    pop_buffer points; /**< pop_point */
    pop_buffer cells;  /**< uint64_t: each point's cell, and then UINT64_MAX */
    uint32_t count;
} pop_cell_sort;

/** Makes room for `count` points, which the caller writes. Start `sort` at {0}. */
bool pop_cell_sort_reserve(pop_sim *sim, pop_cell_sort *sort, uint32_t count);

/** Sorts finite points, stably, so that two within `radius` of each other on both axes are in the
 *  same or neighbouring cells. The radius may be 0 or infinite. */
bool pop_cell_sort_run(pop_sim *sim, pop_cell_sort *sort, double radius);

/** The first point whose cell is not before `cell`. O(log points). */
uint32_t pop_cell_sort_find(const pop_cell_sort *sort, uint64_t cell);

void pop_cell_sort_free(pop_sim *sim, pop_cell_sort *sort);

#endif
