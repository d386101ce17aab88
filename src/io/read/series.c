#include "io/read/series.h"

#include "base/bytes.h"
#include "base/error.h"
#include "io/files/column_names.h"
#include "io/files/dates.h"
#include "io/files/decimals.h"
#include "io/files/input_limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char *const time_names[] = {"tick", "step", "date", "datetime", "day",
                                         "days", "time", "t",    NULL};

static bool names_time(const pop_records *records) {
    for (size_t i = 0; time_names[i]; i++)
        if (pop_column_named(records, pop_field_of(time_names[i])) != SIZE_MAX)
            return true;
    return false;
}

static bool holds_time(const pop_records *records) {
    double seconds;
    for (size_t i = 0; i < records->count; i++)
        if (pop_date_parse(records->fields[i], &seconds))
            return true;
    return pop_field_is_number(records->fields[0]);
}

static pop_status refuse_empty(const pop_records *records, pop_error *error) {
    return pop_error_set(error, POP_EINPUT, "%s has no rows of a time and a value", records->path);
}

/* Titles may stand above the header, which names the time or else is the last line of words. */
static pop_status find_header(pop_records *records, bool *has_header, pop_error *error) {
    pop_records_place header = {0};
    bool is_sure = false;
    pop_status status;
    while (!(status = pop_records_next(records, error)) && records->count && !holds_time(records) &&
           !(header.at && pop_records_numbers(records)))
        if (records->count > 1 && !is_sure) {
            header = pop_records_here(records);
            is_sure = names_time(records);
        }
    if (!status && !records->count)
        return refuse_empty(records, error);
    *has_header = header.at;
    return status || !header.at ? status : pop_records_return(records, header, error);
}

static pop_status name_columns(pop_series *series, bool has_header, pop_error *error) {
    const pop_records *records = &series->records;
    if (records->count < 2 || records->count > POP_MOST_COLUMNS)
        return pop_error_set(error, POP_EINPUT,
                             "%s:%zu: a series has from 2 to %d columns, not %zu", records->path,
                             records->line, POP_MOST_COLUMNS, records->count);
    if (!(series->names = (char **)calloc(records->count, sizeof(char *))))
        return pop_error_no_memory(error);
    for (size_t i = 0; i < records->count; series->column_count = ++i)
        if (!(series->names[i] = has_header
                                     ? strndup(records->fields[i].text, records->fields[i].length)
                                     : strdup(pop_whole_format((int64_t)i + 1).text)))
            return pop_error_no_memory(error);
    return POP_OK;
}

static size_t column_called(const pop_series *series, const char *name) {
    size_t column = 0;
    while (column < series->column_count && strcasecmp(series->names[column], name) != 0)
        column++;
    return column;
}

bool pop_series_has_values(const pop_series *series, size_t column) {
    return column < series->column_count && column != series->time_column && *series->names[column];
}

pop_status pop_series_find(const pop_series *series, const char *name, size_t *column,
                           pop_error *error) {
    uint64_t place;
    *column = column_called(series, name);
    if (*column == series->column_count && !pop_count_parse("", name, 1, *column, &place, NULL))
        *column = place - 1;
    if (pop_series_has_values(series, *column))
        return POP_OK;
    const char *names[POP_MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < series->column_count; i++)
        if (pop_series_has_values(series, i))
            names[count++] = series->names[i];
    pop_error_set(error, POP_EINPUT, "%s has no column of values \"%s\"", series->records.path,
                  name);
    pop_error_suggest(error, name, names, count);
    return POP_EINPUT;
}

static size_t usual_time_column(const pop_series *series) {
    for (size_t i = 0; time_names[i]; i++)
        if (column_called(series, time_names[i]) < series->column_count)
            return column_called(series, time_names[i]);
    return 0;
}

static pop_status read_time(pop_series *series, bool is_first, double *time, pop_error *error) {
    const pop_records *records = &series->records;
    const char *name = series->names[series->time_column];
    pop_field field = pop_records_field(records, series->time_column);
    bool is_date = pop_date_parse(field, time);
    if (is_first && (is_date || strcasecmp(name, "date") == 0))
        series->clock = POP_BY_DATE;
    else if (is_first && (strcasecmp(name, "day") == 0 || strcasecmp(name, "days") == 0))
        series->clock = POP_BY_DAY;
    if (records->count > series->column_count)
        return pop_records_fail(records, error,
                                "expected %zu columns, found %zu; a value that holds the separator "
                                "needs quotes",
                                series->column_count, records->count);
    if (series->clock == POP_BY_DATE)
        return is_date ? POP_OK
                       : pop_records_fail(records, error, "expected a date, found \"%.*s\"; %s",
                                          POP_FIELD_SHOWN(field),
                                          pop_field_is_number(field) ? "write dates as 2024-03-09"
                                                                     : pop_date_advice(field));
    if (!pop_decimals_read(&(pop_decimals){0}, field, records->line, time) ||
        memchr(field.text, ',', field.length) || !(*time >= 0 && *time < 1e10) ||
        *time != floor(*time))
        return pop_records_fail(records, error, "expected a whole %s from 0, found \"%.*s\"; %s",
                                series->clock == POP_BY_DAY ? "day" : "tick",
                                POP_FIELD_SHOWN(field), pop_date_advice(field));
    *time *= series->clock == POP_BY_DAY ? POP_DAY_SECONDS : 1;
    return POP_OK;
}

static pop_status read_rows(pop_series *series, bool has_header, pop_error *error) {
    pop_records *records = &series->records;
    pop_field header = has_header ? records->source : (pop_field){0};
    pop_bytes rows = {0};
    pop_status status = POP_OK;
    for (; !status && records->count; status = status ? status : pop_records_next(records, error)) {
        pop_series_row row = {.place = pop_records_here(records)};
        if (pop_field_equals(records->source, header))
            continue;
        if (rows.size == POP_MOST_SERIES_ROWS * sizeof row)
            status = pop_records_fail(records, error, "a series may have at most %d rows",
                                      POP_MOST_SERIES_ROWS);
        else if (!(status = read_time(series, !rows.size, &row.time, error)) &&
                 !pop_bytes_append(&rows, &row, sizeof row))
            status = pop_error_no_memory(error);
    }
    series->rows = (pop_series_row *)rows.data;
    series->row_count = rows.size / sizeof *series->rows;
    return status;
}

static int compare_rows(const void *a, const void *b) {
    const pop_series_row *first = a, *second = b;
    if (first->time != second->time)
        return first->time > second->time ? 1 : -1;
    return (first->place.line > second->place.line) - (first->place.line < second->place.line);
}

static bool is_in_order(const pop_series *series) {
    size_t row = 1;
    while (row < series->row_count && series->rows[row - 1].time < series->rows[row].time)
        row++;
    return row >= series->row_count;
}

pop_status pop_series_open(pop_series *series, const char *path, const char *time_column,
                           pop_error *error) {
    *series = (pop_series){.time_column = SIZE_MAX};
    bool has_header;
    size_t column;
    pop_status status = pop_records_open(&series->records, path, error);
    if (status || (status = find_header(&series->records, &has_header, error)) ||
        (status = name_columns(series, has_header, error)) ||
        (time_column && (status = pop_series_find(series, time_column, &column, error))))
        return status;
    series->time_column = time_column ? column : usual_time_column(series);
    if ((status = read_rows(series, has_header, error)))
        return status;
    if (!series->rows)
        return refuse_empty(&series->records, error);
    if (!is_in_order(series))
        qsort(series->rows, series->row_count, sizeof *series->rows, compare_rows);
    for (const pop_series_row *row = series->rows + 1; row < series->rows + series->row_count;
         row++)
        if (row->time == row[-1].time)
            return pop_error_set(error, POP_EINPUT,
                                 "%s:%zu: line %zu has the same time; keep one row for each", path,
                                 row->place.line, row[-1].place.line);
    return POP_OK;
}

void pop_series_close(pop_series *series) {
    for (size_t i = 0; i < series->column_count; i++)
        free(series->names[i]);
    free((void *)series->names);
    free(series->rows);
    pop_records_close(&series->records);
}

pop_status pop_series_values(pop_series *series, size_t column, double *values, pop_error *error) {
    pop_records *records = &series->records;
    pop_decimals seen = {.semicolons = records->separator == ';'};
    for (size_t row = 0; row < series->row_count; row++) {
        pop_status status = pop_records_return(records, series->rows[row].place, error);
        if (status)
            return status;
        pop_field field = pop_records_field(records, column);
        if (pop_field_is(field, "true") || pop_field_is(field, "false"))
            values[row] = pop_field_is(field, "true");
        else if (!field.length || pop_field_is_missing(field))
            values[row] = (double)NAN;
        else if (!pop_decimals_read(&seen, field, records->line, &values[row]))
            return pop_records_fail(records, error, "expected a number under %s, found \"%.*s\"",
                                    series->names[column], POP_FIELD_SHOWN(field));
    }
    return pop_decimals_check(&seen, records->path, error);
}
