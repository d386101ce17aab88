/* Values for a grid's cells: ESRI ASCII rasters, plain matrices and Life patterns in, and ESRI
 * ASCII out (docs/data-files.md). */
#ifndef POPULACE_RASTER_H
#define POPULACE_RASTER_H

#include <populace/populace.h>

#include <stdio.h>

enum { POP_MOST_PATTERN_CELLS = 1 << 28 };

typedef enum { POP_ESRI_ASCII, POP_PLAIN_MATRIX, POP_LIFE_RLE } pop_raster_format;

typedef struct {
    pop_raster_format format;
    pop_map map;     /**< only an ESRI file gives a place. `is_nodata` is NULL */
    double *values;  /**< row by row, NaN where there is no data. NULL for a pattern */
    uint8_t *states; /**< a pattern's cells */
    char rule[64];   /**< that a pattern names, or "" */
} pop_raster;

/** The text tells the format, and may be gzipped. An ESRI file's projection is read from the .prj
 *  beside it. A file that is missing, malformed or past a limit is POP_EINPUT. */
POP_API pop_status pop_raster_read(const char *path, pop_raster **raster, pop_error *error);

/** Takes NULL. */
POP_API void pop_raster_free(pop_raster *raster);

/** The value or state at y * width + x, which must exist. NaN where there is no data. */
POP_API double pop_raster_value(const pop_raster *raster, size_t cell);

/** Finds a grid's lane by "LANE" or "GRID.LANE". NULL takes the first lane of states that is not
 *  VIEW, or else the first lane. */
POP_API pop_status pop_model_find_grid_lane(const pop_model *model, const char *name,
                                            pop_lane *lane, pop_error *error);

/** Writes a grid's lane as ESRI ASCII on the simulation's map, with states by number. If a cell
 * with data holds the map's NODATA value, another one is used. A failed write is left for the
 * caller to find with ferror. */
POP_API pop_status pop_raster_write(FILE *file, pop_sim *sim, pop_lane lane, pop_error *error);

/** Writes the map's projection, if it has one, as the .prj file of the raster at `path`. */
POP_API pop_status pop_raster_write_projection(const char *path, const pop_sim *sim,
                                               pop_error *error);

#endif
