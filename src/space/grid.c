#include "space/grid.h"

bool pop_grid_expect_neighborhood(pop_sim *sim, uint32_t part, pop_neighborhood shape,
                                  uint32_t radius) {
    if (pop_sim_part(sim, part)->kind != POP_GRID_PART)
        pop_sim_fail(sim, POP_EMODEL, "%s is not a grid, so it has no neighbouring cells",
                     pop_sim_part(sim, part)->id);
    if (shape != POP_MOORE && shape != POP_VON_NEUMANN)
        pop_sim_fail(sim, POP_EMODEL, "a neighbourhood is POP_MOORE or POP_VON_NEUMANN, not %d",
                     (int)shape);
    if (radius > POP_MAX_RADIUS)
        pop_sim_fail(sim, POP_EMODEL, "a neighbourhood's radius is from 0 to %d, not %d",
                     POP_MAX_RADIUS, (int32_t)radius);
    return !pop_failed(sim);
}

uint32_t pop_grid_cell(pop_sim *sim, pop_grid grid, int32_t x, int32_t y) {
    return pop_failed(sim)
               ? POP_NONE
               : pop__cell_at(sim->head.extent, pop_sim_part(sim, grid.part)->form, x, y);
}

uint32_t pop_grid_random_neighbor(pop_sim *sim, pop_grid grid, uint32_t cell,
                                  pop_neighborhood shape, pop_stream *stream) {
    if (!pop_grid_expect_neighborhood(sim, grid.part, shape, 1) ||
        !pop_table_expect_row(sim, pop_sim_table(sim, grid.part), cell))
        return POP_NONE;
    return pop__random_neighbor(sim->head.extent, pop_sim_part(sim, grid.part)->form,
                                pop_next(stream), cell, shape);
}

pop_tiling pop_grid_tiling(const pop_sim *sim, uint32_t part, uint32_t tile_cells,
                           uint32_t radius) {
    uint32_t count = (sim->head.views[part].rows - 1) / tile_cells + 1;
    bool wraps = pop_sim_part(sim, part)->form & POP_WRAP_Y;
    /* The last tile may be short, so a way round through it can take one more. */
    uint64_t reach = (((uint64_t)radius + 1) * sim->head.extent.width - 1) / tile_cells + 1 + wraps;
    return (pop_tiling){count, reach < count ? (uint32_t)reach : count, wraps};
}

uint32_t pop_tiling_list(pop_tiling tiling, const uint8_t *marks, uint32_t *list) {
    uint32_t count = 0, reach = tiling.reach;
    uint32_t until = 0; /* the tiles before this are within reach of one that stirs */
    for (uint32_t tile = 0; tiling.wraps && tile < reach; tile++)
        until = marks[tiling.count - reach + tile] & POP_TILE_STIRS ? tile + 1 : until;
    for (uint32_t tile = 0; tile < reach; tile++)
        until = marks[tile] & POP_TILE_STIRS ? tile + reach + 1 : until;
    for (uint32_t tile = 0; tile < tiling.count; tile++) {
        uint32_t ahead = tile + reach;
        uint8_t mark = ahead < tiling.count ? marks[ahead]
                       : tiling.wraps       ? marks[ahead - tiling.count]
                                            : 0;
        until = mark & POP_TILE_STIRS ? ahead + reach + 1 : until;
        list[count] = tile;
        count += (tile < until) | (marks[tile] & POP_TILE_BUSY);
    }
    return count;
}
