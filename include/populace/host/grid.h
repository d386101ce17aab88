/* A grid's cells, counts over their neighbours, and rules (docs/grids.md). kernel/cells.h has what
 * kernels call. */
#ifndef POPULACE_HOST_GRID_H
#define POPULACE_HOST_GRID_H

#include <populace/host/serial.h>

enum { POP_MAX_RADIUS = 1 << 24 };

POP_INLINE pop_extent pop__extent(const pop_sim *sim) {
    return ((const pop__head *)sim)->extent;
}

/** The number of columns, which all of a model's grids share. */
POP_INLINE int32_t pop_grid_width(const pop_sim *sim) {
    return (int32_t)pop__extent(sim).width;
}

/** The number of rows. */
POP_INLINE int32_t pop_grid_height(const pop_sim *sim) {
    return (int32_t)pop__extent(sim).height;
}

/** A cell's column. */
POP_INLINE int32_t pop_grid_x(const pop_sim *sim, uint32_t cell) {
    return pop__cell_x(pop__extent(sim), cell);
}

/** A cell's row. */
POP_INLINE int32_t pop_grid_y(const pop_sim *sim, uint32_t cell) {
    return pop__cell_y(pop__extent(sim), cell);
}

/** The cell at (x, y), wrapped where the grid wraps, or POP_NONE beyond a bounded edge. */
POP_API uint32_t pop_grid_cell(pop_sim *sim, pop_grid grid, int32_t x, int32_t y);

/** Lists the distinct cells within `radius` of `cell`, without `cell` itself, however small a torus
 *  is. Returns how many there are, and writes the first `capacity` of them to `cells`. */
POP_API uint32_t pop_grid_near(pop_sim *sim, pop_grid grid, uint32_t cell, pop_neighborhood shape,
                               uint32_t radius, uint32_t *cells, uint32_t capacity);

/** How many of the cells that pop_grid_near lists hold `value` in `lane`, as they are now. */
POP_API uint32_t pop_grid_count_near(pop_sim *sim, pop_lane lane, int64_t value, uint32_t cell,
                                     pop_neighborhood shape, uint32_t radius);

POP_API uint32_t pop__grid_pick_near(pop_sim *sim, pop_lane lane, int64_t value, uint32_t cell,
                                     pop_neighborhood shape, uint32_t radius, pop_words bits);

/** A uniform choice among those cells, or POP_NONE if there are none. */
POP_INLINE uint32_t pop_grid_pick_near(pop_sim *sim, pop_lane lane, int64_t value, uint32_t cell,
                                       pop_neighborhood shape, uint32_t radius, pop_draw draw) {
    return pop__grid_pick_near(sim, lane, value, cell, shape, radius, pop_bits(draw));
}

/** As a kernel's pop_random_neighbor, with the stream's next draw. */
POP_API uint32_t pop_grid_random_neighbor(pop_sim *sim, pop_grid grid, uint32_t cell,
                                          pop_neighborhood shape, pop_stream *stream);

/* The calls below take every offset of the neighbourhood but (0, 0). On a torus narrower than the
 * neighbourhood several offsets land on one cell, which then counts as often. They cost O(radius)
 * for each cell, and only in rows near a change. */

/** Sets `counts` in each cell to the number of its neighbours whose `lane` holds `value`. The lane
 *  `counts` must be able to hold the number of offsets. */
POP_API void pop_grid_count_neighbors(pop_sim *sim, pop_lane lane, int64_t value,
                                      pop_neighborhood shape, uint32_t radius, pop_lane counts);

/** Sets `sums` in each cell to the sum of `lane` over its neighbours. Reals go into an f32 lane, in
 * a fixed order, and whole numbers into a lane that is wide enough for any values of `lane`. */
POP_API void pop_grid_sum_neighbors(pop_sim *sim, pop_lane lane, pop_neighborhood shape,
                                    uint32_t radius, pop_lane sums);

/** Gives all cells at once the fate that `rule` names for their state in `lane` and their number of
 *  neighbours in the state `counted`. The lane holds named states or is a u8. A chance is settled
 * by pop_chance, as in a kernel with the rule's name and one draw with the lane's. */
POP_API void pop_grid_apply(pop_sim *sim, pop_rule rule, pop_lane lane, int32_t counted,
                            pop_neighborhood shape, uint32_t radius);

#endif
