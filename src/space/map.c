#include "store/state.h"

#include <math.h>

pop_map pop_grid_map(const pop_sim *sim) {
    if (sim->options.map)
        return *sim->options.map;
    return (pop_map){sim->head.extent.width, sim->head.extent.height, .cell_width = 1,
                     .cell_height = 1};
}

/* How far the map's own point lies from its corner, in cells. */
static double inset(const pop_map *map) {
    return map->centered ? 0.5 : 0;
}

uint32_t pop_map_cell(const pop_map *map, double x, double y) {
    double east = (x - map->x) / map->cell_width + inset(map);
    double south = map->rows - ((y - map->y) / map->cell_height + inset(map));
    if (!map->columns || !(east >= 0 && east <= map->columns && south >= 0 && south <= map->rows))
        return POP_NONE;
    return (uint32_t)fmin(south, map->rows - 1) * map->columns +
           (uint32_t)fmin(east, map->columns - 1);
}

double pop_map_x(const pop_map *map, uint32_t cell) {
    uint32_t column = map->columns ? cell % map->columns : 0;
    return map->x + (column + 0.5 - inset(map)) * map->cell_width;
}

double pop_map_y(const pop_map *map, uint32_t cell) {
    uint32_t row = map->columns ? cell / map->columns : 0;
    return map->y + ((double)map->rows - row - 0.5 - inset(map)) * map->cell_height;
}
