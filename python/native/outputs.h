/* The engine's writers for a path in place of a FILE. The file appears whole or not at all. */
#ifndef POP_PYTHON_OUTPUTS_H
#define POP_PYTHON_OUTPUTS_H

#include "support.h"

/** In the format for `path`. */
pop_status python_write_graph(const char *path, pop_sim *sim, pop_graph graph, pop_error *error);

/** With a .prj file, if the map has a projection. */
pop_status python_write_raster(const char *path, pop_sim *sim, pop_lane lane, pop_error *error);

pop_status python_write_chart(const char *path, const pop_model *model, const python_series *series,
                              pop_error *error);

/** One of the two is NULL. Reals are finite. */
typedef struct {
    const int64_t *wholes;
    const double *reals;
} python_column;

/** A CSV file that starts with `header`. A real that is whole ends in ".0". */
pop_status python_write_numbers(const char *path, const char *header, const python_column *columns,
                                size_t column_count, size_t row_count, pop_error *error);

#endif
