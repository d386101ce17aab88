/* A run's series in few bytes. It is part of the stored format: see docs/study-format.md. */
#ifndef POP_STUDY_SERIES_CODE_H
#define POP_STUDY_SERIES_CODE_H

#include "base/bytes.h"

#include <populace/error.h>

/** Adds to `code`. False if memory is short. */
bool pop_series_encode(pop_bytes *code, const double *values, size_t rows, size_t columns);

/** Replaces what `values` held with doubles, and gives the number of rows. */
pop_status pop_series_decode(const void *code, size_t size, size_t columns, pop_bytes *values,
                             size_t *rows, pop_error *error);

#endif
