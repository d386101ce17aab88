/* Where the grids lie on the earth, if the user gave a raster (docs/data-files.md). */
#ifndef POPULACE_HOST_MAP_H
#define POPULACE_HOST_MAP_H

#include <populace/descriptor.h>

/** Row 0 is the northernmost. */
typedef struct {
    uint32_t columns, rows;
    double x, y; /**< the south-west corner or, if `centered`, the centre of the cell there */
    double cell_width, cell_height;
    bool centered, has_nodata;
    double nodata;          /**< what stands for no data in a file */
    const bool *is_nodata;  /**< for each cell. NULL if none is */
    const char *projection; /**< the text of a .prj file, or NULL */
} pop_map;

/** The map of the simulation's grids. Without a given one, cells are squares of 1 from (0, 0). */
POP_API pop_map pop_grid_map(const pop_sim *sim);

/** The cell that holds a point, or POP_NONE. A point between cells is in the eastern or southern
 *  one, and the map's own edges are inside. */
POP_API uint32_t pop_map_cell(const pop_map *map, double x, double y);

/** The centre of a cell. */
POP_API double pop_map_x(const pop_map *map, uint32_t cell);
POP_API double pop_map_y(const pop_map *map, uint32_t cell);

#endif
