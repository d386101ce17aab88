/* Shows what it was given: rasters, the value at a point of the map, and a live parameter. */
#include <populace/model.h>

POP_MODEL(terrain, "Terrain", "For tests.", GRID(4, 4), REAL(x, "East", 0, -1e6, 1e6),
          REAL(y, "North", 0, -1e6, 1e6));

POP_GRID(land, POP_BOUNDED, PLAIN(f32, height), PLAIN(u8, cover));

#ifdef POP_HOST
POP_STEP {}

POP_STATS(SCALAR(x, "East"), SCALAR(there, "Height there"), SCALAR(total, "Total height")) {
    const pop_map map = pop_grid_map(sim);
    uint32_t cell = pop_map_cell(&map, p->x, p->y);
    out->x = p->x;
    out->there = cell == POP_NONE ? POP_NAN : pop_get_real(sim, land_height, cell);
    out->total = pop_sum(sim, land_height);
}
#endif
