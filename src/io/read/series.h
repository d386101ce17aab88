/* A table of values through time, by tick or by date (docs/data-files.md). */
#ifndef POP_IO_SERIES_H
#define POP_IO_SERIES_H

#include "io/files/records.h"

#include <stdint.h>

enum { POP_MOST_SERIES_ROWS = 1 << 24 };

typedef struct {
    double time;
    pop_records_place place;
} pop_series_row;

typedef struct {
    /** Times are whole ticks from 0, or else seconds: since 1970 if they were dates. */
    enum { POP_BY_TICK, POP_BY_DAY, POP_BY_DATE } clock;
    pop_series_row *rows; /**< in order of time, of which no two are the same */
    size_t row_count;
    char **names; /**< of every column; without a header, their places from "1" */
    size_t column_count, time_column;
    pop_records records; /**< private */
} pop_series;

/** Reads the times. They are in `time_column`, by name or place, or with NULL in the column called
 *  tick, date, day or the like, or else in the first. Close `series` even if this fails. */
pop_status pop_series_open(pop_series *series, const char *path, const char *time_column,
                           pop_error *error);
void pop_series_close(pop_series *series);

/** Whether a column is neither the times nor a spreadsheet's row numbers. */
bool pop_series_has_values(const pop_series *series, size_t column);

/** Finds such a column by its name, in any case, or by its place from 1. */
pop_status pop_series_find(const pop_series *series, const char *name, size_t *column,
                           pop_error *error);

/** Fills in a value for each row: NaN where it is empty or NA, and 1 and 0 for true and false. */
pop_status pop_series_values(pop_series *series, size_t column, double *values, pop_error *error);

#endif
