/* Where cells lie when drawn, in columns across and rows down from the top left corner. Hexagons
 * stand on a point, so a row of them is 4/3 of a row high and overlaps the next. */
#ifndef POP_VIEW_GRID_SHAPE_H
#define POP_VIEW_GRID_SHAPE_H

#include <populace/kernel/cells.h>

#include <math.h>

/** The distance between rows of regular hexagons, over that between columns. */
#define POP_HEXAGON_PITCH 0.8660254037844386

typedef struct {
    double across, down;
} pop_grid_size;

static inline pop_grid_size pop_grid_size_of(uint32_t form, uint32_t columns, uint32_t rows) {
    return form & POP_HEXAGONS ? (pop_grid_size){columns + 0.5 * (rows > 1), rows + 1 / 3.0}
                               : (pop_grid_size){columns, rows};
}

static inline pop_grid_size pop_grid_middle(uint32_t form, int32_t x, int32_t y) {
    return form & POP_HEXAGONS ? (pop_grid_size){x + 0.5 + 0.5 * (y & 1), y + 2 / 3.0}
                               : (pop_grid_size){x + 0.5, y + 0.5};
}

/** The cell under a point within the grid's size. Of hexagons, two rows can reach the point, and it
 *  is POP_NONE within `gap` of a cell's edge. */
static inline uint32_t pop_grid_cell_under(uint32_t form, uint32_t columns, uint32_t rows,
                                           pop_grid_size at, double gap) {
    if (!(form & POP_HEXAGONS))
        return (uint32_t)at.down * columns + (uint32_t)at.across;
    for (int32_t y = (int32_t)at.down; y >= 0 && y >= (int32_t)at.down - 1; y--) {
        int32_t x = (int32_t)(at.across + 1 - 0.5 * (y & 1)) - 1;
        pop_grid_size middle = pop_grid_middle(POP_HEXAGONS, x, y);
        double dx = fabs(at.across - middle.across), dy = fabs(at.down - middle.down);
        if (dx <= 0.5 - gap && 0.5 * dx + 0.75 * dy <= 0.5 - gap && (uint32_t)x < columns &&
            (uint32_t)y < rows)
            return (uint32_t)y * columns + (uint32_t)x;
    }
    return POP_NONE;
}

#endif
