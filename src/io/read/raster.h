/* The formats behind pop_raster_read. Each reader fills in a raster whose cells are squares of 1.
 */
#ifndef POP_IO_RASTER_H
#define POP_IO_RASTER_H

#include <populace/raster.h>

#include "io/files/records.h"

/** POP_PLAIN_MATRIX unless the text starts as one of the others does. */
pop_raster_format pop_raster_format_of(const char *text);

bool pop_esri_starts(const char *text);
bool pop_rle_starts(const char *text);

pop_status pop_esri_read(pop_records *records, pop_raster *raster, pop_error *error);
pop_status pop_rle_read(pop_records *records, pop_raster *raster, pop_error *error);

/** The path of the .prj file that goes with a raster, which the caller frees, or NULL. */
char *pop_projection_path(const char *path, const char *suffix);

#endif
