/* Cells of a grid. Cell (x, y) is row y * width + x; x grows to the right and y downwards. All the
 * grids of a model have one size. */
#ifndef POPULACE_KERNEL_CELLS_H
#define POPULACE_KERNEL_CELLS_H

#include <populace/kernel/draw.h>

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
    bool inside = (column < extent.width) & (row < extent.height);
    return inside ? row * extent.width + column : POP_NONE;
}

POP_INLINE bool pop__is_cell(pop_extent extent, uint32_t cell) {
    return cell < extent.width * extent.height;
}

/* The column and row of what is not a cell. Offsets of less than 2^29 keep it below the limit. */
enum { POP__NOWHERE = -0x60000000, POP__NOWHERE_LIMIT = -0x40000000 };

POP_INLINE int32_t pop__column_of(pop_extent extent, uint32_t cell) {
    return pop__is_cell(extent, cell) ? pop__cell_x(extent, cell) : POP__NOWHERE;
}

POP_INLINE int32_t pop__row_of(pop_extent extent, uint32_t cell) {
    return pop__is_cell(extent, cell) ? pop__cell_y(extent, cell) : POP__NOWHERE;
}

POP_INLINE uint32_t pop__cell_unless_nowhere(pop_extent extent, uint32_t form, int32_t x,
                                             int32_t y) {
    uint32_t cell = pop__cell_at(extent, form, x, y);
    return ((x < POP__NOWHERE_LIMIT) | (y < POP__NOWHERE_LIMIT)) ? POP_NONE : cell;
}

/** The offsets dx from `first` to `last`, both included. */
typedef struct {
    int32_t first, last;
} pop_reach;

/** A neighbourhood row by row: which columns of row y + dy are within `radius` of a cell in row y,
 *  for dy from -radius to radius. At dy = 0 the cell itself is among them. */
POP_INLINE pop_reach pop_near_columns(uint32_t form, pop_neighborhood shape, int32_t radius,
                                      int32_t y, int32_t dy) {
    int32_t rise = dy < 0 ? -dy : dy;
    int32_t side = shape == POP_MOORE ? radius : radius - rise;
    pop_reach square = {-side, side};
    pop_reach hexagon = {(rise + (y & 1)) / 2 - radius, (rise + (y & 1)) / 2 + radius - rise};
    return (form & POP_HEXAGONS) ? hexagon : square;
}

/** The number of offsets in a neighbourhood, without (0, 0). */
POP_INLINE uint64_t pop_near_count(uint32_t form, pop_neighborhood shape, uint32_t radius) {
    uint64_t first_ring = (form & POP_HEXAGONS) ? 6 : shape == POP_MOORE ? 8 : 4;
    return first_ring * ((uint64_t)radius * ((uint64_t)radius + 1) / 2);
}

/** Where a loop over a cell's neighbours stands. */
typedef struct {
    int32_t x, y, radius, dx, dy, last;
    uint32_t form;
    pop_neighborhood shape;
} pop__walk;

POP_INLINE pop__walk pop__walk_from(pop_extent extent, uint32_t form, uint32_t cell,
                                    pop_neighborhood shape, int32_t radius) {
    radius = pop__is_cell(extent, cell) ? radius : -1;
    pop__walk walk = {pop__cell_x(extent, cell),
                      pop__cell_y(extent, cell),
                      radius,
                      0,
                      -radius - 1,
                      0,
                      form,
                      shape};
    return walk;
}

/* The next neighbour on the grid, or POP_NONE after the last. */
POP_INLINE uint32_t pop__walk_on(pop_extent extent, pop__walk *walk) {
    for (;;) {
        if (++walk->dx > walk->last) {
            if (++walk->dy > walk->radius)
                return POP_NONE;
            pop_reach row =
                pop_near_columns(walk->form, walk->shape, walk->radius, walk->y, walk->dy);
            walk->dx = row.first;
            walk->last = row.last;
        }
        uint32_t cell = pop__cell_at(extent, walk->form, walk->x + walk->dx, walk->y + walk->dy);
        if (cell != POP_NONE && (walk->dx | walk->dy))
            return cell;
    }
}

/** The eight cells around one are directions 0 to 7, in reading order. */
POP_INLINE int32_t pop_direction_dx(uint32_t direction) {
    return (int32_t)(0x9224u >> 2 * direction & 3) - 1;
}

/** The offset in rows of such a direction. */
POP_INLINE int32_t pop_direction_dy(uint32_t direction) {
    return (int32_t)(0xA940u >> 2 * direction & 3) - 1;
}

/* The directions of radius 1 from row y, in order, four bits each. */
POP_INLINE uint32_t pop__directions(uint32_t form, pop_neighborhood shape, int32_t y) {
    return (form & POP_HEXAGONS) ? ((y & 1) ? 0x764321u : 0x654310u)
           : shape == POP_MOORE  ? 0x76543210u
                                 : 0x6431u;
}

POP_INLINE int32_t pop__wrap_step(int32_t at, uint32_t side) {
    at = at < 0 ? (int32_t)side - 1 : at;
    return at == (int32_t)side ? 0 : at;
}

POP_INLINE uint32_t pop__random_neighbor(pop_extent extent, uint32_t form, pop_draw draw,
                                         uint32_t cell, pop_neighborhood shape) {
    uint32_t from = pop__is_cell(extent, cell) ? cell : 0;
    int32_t x = pop__cell_x(extent, from), y = pop__cell_y(extent, from);
    uint32_t all = (uint32_t)pop_near_count(form, shape, 1), count = all;
    uint32_t directions = pop__directions(form, shape, y);
    if ((form & POP_TORUS) != POP_TORUS) {
        uint32_t walls = 0, open = 0; /* a bit for each direction; a list like `directions` */
        if (!(form & POP_WRAP_X))
            walls |= (x == 0 ? 0x29u : 0) | (x + 1 == (int32_t)extent.width ? 0x94u : 0);
        if (!(form & POP_WRAP_Y))
            walls |= (y == 0 ? 0x07u : 0) | (y + 1 == (int32_t)extent.height ? 0xE0u : 0);
        count = 0;
        for (uint32_t i = 0; i < all; i++) {
            uint32_t direction = directions >> 4 * i & 7, is_open = ~walls >> direction & 1;
            open |= (direction & -is_open) << 4 * count;
            count += is_open;
        }
        directions = open;
    }
    uint32_t direction = directions >> 4 * pop_below(draw, count + (count == 0)) & 7;
    x = pop__wrap_step(x + pop_direction_dx(direction), extent.width);
    y = pop__wrap_step(y + pop_direction_dy(direction), extent.height);
    return ((count != 0) & (from == cell)) ? (uint32_t)y * extent.width + (uint32_t)x : cell;
}

/* A value of 1, 2 or 4 bytes. */
POP_INLINE uint32_t pop__cell_bits(POP_GLOBAL const void *values, size_t size, uint32_t cell) {
    typedef uint32_t __attribute__((may_alias)) word;
    return size == 1   ? ((POP_GLOBAL const uint8_t *)values)[cell]
           : size == 2 ? ((POP_GLOBAL const uint16_t *)values)[cell]
                       : ((POP_GLOBAL const word *)values)[cell];
}

/** In a kernel's body, the grid's columns and rows. */
#define pop_width() ((int32_t)pop__in.extent.width)
#define pop_height() ((int32_t)pop__in.extent.height)

/** A cell's column and row. For POP_NONE, or any other number that is not a cell, both are far
 *  below 0, where pop_cell_at finds nothing. */
#define pop_cell_x(cell) pop__column_of(pop__in.extent, cell)
#define pop_cell_y(cell) pop__row_of(pop__in.extent, cell)

/** The cell at (x, y), wrapped where the grid wraps, or POP_NONE beyond a bounded edge. On any
 *  form it is POP_NONE below -2^30, so a step from nowhere leads nowhere. */
#define pop_cell_at(grid, x, y) pop__cell_unless_nowhere(pop__in.extent, grid##__form, x, y)

/** One of the offsets of radius 1 that land on the grid, each as likely as the others: the cell
 * that it leads to, or `cell` if there is none. So POP_NONE stays POP_NONE. */
#define pop_random_neighbor(grid, draw, cell, shape) \
    pop__random_neighbor(pop__in.extent, grid##__form, draw, cell, shape)

#endif
