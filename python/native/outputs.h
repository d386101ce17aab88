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

/** One of the first two is NULL. */
typedef struct {
    const int64_t *wholes;
    const double *reals;
    const char *words;   /**< or NULL. If there are any, `wholes` numbers them */
    const int64_t *ends; /**< 0, and then where each word ends */
    bool single;         /**< whether the reals were floats */
    const bool *missing; /**< by row */
} python_column;

/** A CSV file that starts with `header`, and has `gap` for what is missing. Words are written as
 *  they are, and a real that is whole ends in ".0". */
pop_status python_write_columns(const char *path, const char *header, const char *gap,
                                const python_column *columns, size_t column_count, size_t row_count,
                                pop_error *error);

#endif
