/* A grid's size and cells, for serial code. kernel/cells.h has the same for kernels. */
#ifndef POPULACE_HOST_GRID_H
#define POPULACE_HOST_GRID_H

#include <populace/host/serial.h>

enum { POP_MAX_RADIUS = 1 << 24 };

POP_INLINE pop_extent pop__extent(const pop_sim *sim) {
    return ((const pop__head *)sim)->extent;
}

POP_INLINE int32_t pop_grid_width(const pop_sim *sim) {
    return (int32_t)pop__extent(sim).width;
}

POP_INLINE int32_t pop_grid_height(const pop_sim *sim) {
    return (int32_t)pop__extent(sim).height;
}

POP_INLINE int32_t pop_grid_x(const pop_sim *sim, uint32_t cell) {
    return pop__cell_x(pop__extent(sim), cell);
}

POP_INLINE int32_t pop_grid_y(const pop_sim *sim, uint32_t cell) {
    return pop__cell_y(pop__extent(sim), cell);
}

/** The cell at (x, y), wrapped where the grid wraps, or POP_NONE beyond a bounded edge. */
POP_API uint32_t pop_grid_cell(pop_sim *sim, pop_grid grid, int32_t x, int32_t y);

/** Lists the distinct cells within `radius` of `cell`, without `cell` itself, however small a torus
 *  is. Returns how many there are, and writes the first `capacity` of them to `cells`. */
POP_API uint32_t pop_grid_near(pop_sim *sim, pop_grid grid, uint32_t cell, pop_neighborhood shape,
                               uint32_t radius, uint32_t *cells, uint32_t capacity);

/** As a kernel's pop_random_neighbor, with the stream's next draw. */
POP_API uint32_t pop_grid_random_neighbor(pop_sim *sim, pop_grid grid, uint32_t cell,
                                          pop_neighborhood shape, pop_stream *stream);

#endif
