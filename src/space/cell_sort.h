/* Points in order of their cells, row by row: the one sort behind the plane, the geometric
 * generator and the layout. Empty cells cost nothing, so time and memory are O(points) however the
 * points are spread and however small the cells are. */
#ifndef POP_SPACE_CELL_SORT_H
#define POP_SPACE_CELL_SORT_H

#include "store/state.h"

#include <populace/kernel/strips.h>

#include <math.h>

typedef struct {
    float x, y;
    uint32_t node;
} pop_point;

/** Entries past the last point that a vector loop may read. */
#define POP_POINT_PADDING 8

/** Numbers the cells along an axis. From 2^24 cells out, floats are more than a cell apart, so each
 *  float gets the next number. That way 32 bits are enough, and an outlier crowds no cell. */
typedef struct {
    double per_unit;
    float far;
} pop_ruler;

/** The number of the cell that starts at 0. */
#define POP_ORIGIN_CELL (1u << 31)

/** `side` is above 0, and may be infinite. */
pop_ruler pop_ruler_with_side(double side);

static inline uint32_t pop_ruler_cell(pop_ruler cells, float position) {
    const uint32_t middle = POP_ORIGIN_CELL, near_cells = (1u << 24) + 1;
    if (__builtin_expect(fabsf(position) < cells.far, 1))
        return middle - near_cells + (uint32_t)(int32_t)(position * cells.per_unit + near_cells);
    uint32_t beyond =
        (uint32_t)pop_float_to_bits(fabsf(position)) - (uint32_t)pop_float_to_bits(cells.far);
    return position < 0 ? middle - near_cells - beyond : middle + near_cells + beyond;
}

/** Start one at {0}. */
typedef struct {
    pop_buffer points; /**< pop_point */
    pop_buffer spare;  /**< as large, and free for any use between two sorts */
    pop_buffer tallies;
} pop_cell_sort;

/** Makes room for `count` points, which the caller writes, and for sorting them on `workers`. */
pop_status pop_cell_sort_reserve(pop_heap *heap, pop_cell_sort *sort, uint32_t count,
                                 uint32_t workers, pop_error *error);

/** The cells, and a box that holds all the points. A tighter box makes a quicker sort. */
typedef struct {
    pop_ruler across, down;
    pop__box box;
} pop_cells;

pop__box pop_box_around(const pop_point *points, uint32_t count);

/** Sorts finite points, stably. It may swap `points` and `spare`. */
void pop_cell_sort_run(pop_cell_sort *sort, uint32_t count, pop_cells cells, uint32_t workers);

/** The same on one thread, for a box with no more cells than a few for each point. `starts` gets
 *  the first point of each of the box's cells, and then `count`. */
void pop_cell_sort_with_starts(pop_cell_sort *sort, uint32_t count, pop_cells cells,
                               uint32_t *starts);

void pop_cell_sort_free(pop_heap *heap, pop_cell_sort *sort);

#endif
