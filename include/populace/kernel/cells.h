/* Cells of a grid. Cell (x, y) is row y * width + x; x grows to the right and y downwards. All the
 * grids of a model have one size. */
#ifndef POPULACE_KERNEL_CELLS_H
#define POPULACE_KERNEL_CELLS_H

#include <populace/kernel/types.h>

/** The form of a grid or a plane. Combine them with |. */
enum {
    POP_BOUNDED = 0,
    POP_WRAP_X = 1,
    POP_WRAP_Y = 2,
    POP_TORUS = POP_WRAP_X | POP_WRAP_Y,
    POP_HEXAGONS = 4 /**< for a grid; odd rows are shifted half a cell to the right */
};

/** Who counts as near on a grid of squares: a square of cells, or a diamond. On hexagons both mean
 *  the cells within that many steps. */
typedef enum { POP_MOORE, POP_VON_NEUMANN } pop_neighborhood;

typedef struct {
    uint32_t width, height;
    uint32_t multiplier, shift; /* divide by the width, in a way that vectorises */
} pop_extent;

POP_INLINE int32_t pop__cell_y(pop_extent extent, uint32_t cell) {
    return (int32_t)((uint64_t)cell * extent.multiplier >> extent.shift);
}

POP_INLINE int32_t pop__cell_x(pop_extent extent, uint32_t cell) {
    return (int32_t)(cell - (uint32_t)pop__cell_y(extent, cell) * extent.width);
}

POP_INLINE uint32_t pop__wrap(int32_t at, uint32_t side) {
    int32_t rest = at % (int32_t)side;
    return (uint32_t)(rest < 0 ? rest + (int32_t)side : rest);
}

POP_INLINE uint32_t pop__cell_at(pop_extent extent, uint32_t form, int32_t x, int32_t y) {
    uint32_t column = (uint32_t)x, row = (uint32_t)y;
    if ((form & POP_WRAP_X) && column >= extent.width)
        column = pop__wrap(x, extent.width);
    if ((form & POP_WRAP_Y) && row >= extent.height)
        row = pop__wrap(y, extent.height);
    return (column < extent.width) & (row < extent.height) ? row * extent.width + column : POP_NONE;
}

/* In a kernel's body: */
#define pop_width() ((int32_t)pop__in.extent.width)
#define pop_height() ((int32_t)pop__in.extent.height)
#define pop_cell_x(cell) pop__cell_x(pop__in.extent, cell)
#define pop_cell_y(cell) pop__cell_y(pop__in.extent, cell)

/** The cell at (x, y), wrapped where the grid wraps, or POP_NONE beyond a bounded edge. */
#define pop_cell_at(grid, x, y) pop__cell_at(pop__in.extent, grid##__form, x, y)

#endif
