#include "io/read/matrix.h"

#include "base/error.h"
#include "io/files/decimals.h"
#include "io/files/records.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pop_records records;
    size_t rows, columns;
    size_t labels;       /* 1 if each row starts with a label */
    size_t header_width; /* 0 without a header */
    pop_decimals decimals;
    pop_error *error;
} reader;

static pop_status read_cell(reader *in, size_t column, float *cell) {
    const pop_records *records = &in->records;
    pop_field field = records->fields[column];
    double value;
    if (!pop_decimals_read(&in->decimals, field, records->line, &value) || fabs(value) > FLT_MAX)
        return pop_records_fail(records, in->error,
                                "expected a finite number in column %zu, found \"%.*s\"",
                                column + 1, POP_FIELD_SHOWN(field));
    *cell = (float)value;
    return POP_OK;
}

static bool starts_with_number(const pop_records *records) {
    return pop_field_is_numeric(pop_records_field(records, 0));
}

/* Leaves the first row of numbers as the current record. A row of numbers too many must not pass
 * for a header, or a table of the wrong shape would be read as a smaller one. */
static pop_status skip_header(reader *in) {
    pop_records *records = &in->records;
    pop_records_place first;
    pop_status status;
    do { /* titles */
        first = records->next;
        status = pop_records_next(records, in->error);
    } while (status == POP_OK && records->count == 1 && !pop_records_numbers(records));
    if (status != POP_OK || !records->count)
        return status;
    size_t width = records->count, numbers = pop_records_numbers(records), below = 0;
    bool corner = !starts_with_number(records), empty_corner = !records->fields[0].length;
    bool named =
        width - numbers > corner || (records->count > 1 && pop_records_count_up(records, 0));
    while ((status = pop_records_next(records, in->error)) == POP_OK && records->count)
        if (below++ == 0)
            named |= corner && starts_with_number(records);
    records->next = first;
    if (status == POP_OK && (!numbers || (below >= in->rows && (named || empty_corner)))) {
        in->header_width = width;
        status = pop_records_next(records, in->error);
    }
    return status == POP_OK ? pop_records_next(records, in->error) : status;
}

static bool has_label(const reader *in) {
    const pop_records *records = &in->records;
    if (records->count != in->columns + 1)
        return false;
    return !starts_with_number(records) ||
           (in->header_width && pop_field_is_whole(records->fields[0]));
}

static pop_status read_row(reader *in, float *cells) {
    const pop_records *records = &in->records;
    if (records->count != in->labels + in->columns)
        return pop_records_fail(records, in->error, "expected %zu numbers%s, found %zu",
                                in->columns, in->labels ? " after the label" : "",
                                records->count - in->labels);
    pop_status status = POP_OK;
    for (size_t i = 0; i < in->columns && status == POP_OK; i++)
        status = read_cell(in, in->labels + i, &cells[i]);
    return status;
}

static pop_status read_rows(reader *in, float *cells) {
    pop_records *records = &in->records;
    pop_status status = skip_header(in);
    if (status != POP_OK)
        return status;
    in->labels = has_label(in);
    in->decimals.semicolons = records->separator == ';';
    for (size_t row = 0; row < in->rows; row++) {
        if (!records->count)
            return pop_error_set(in->error, POP_EINPUT,
                                 "%s: expected %zu rows of %zu numbers, found %zu", records->path,
                                 in->rows, in->columns, row);
        if ((status = read_row(in, cells + row * in->columns)) != POP_OK ||
            (status = pop_records_next(records, in->error)) != POP_OK)
            return status;
    }
    if (records->count)
        return pop_records_fail(
            records, in->error, "expected %zu rows of numbers, found more%s", in->rows,
            in->header_width ? "" : "; if the first is a header, start it with #");
    return pop_decimals_check(&in->decimals, records->path, in->error);
}

pop_status pop_matrix_read(const char *path, size_t rows, size_t columns, float *cells,
                           pop_error *error) {
    size_t count;
    if (__builtin_mul_overflow(rows, columns, &count) || !count)
        return pop_error_set(error, POP_EINPUT, "%s: a table cannot have %zu rows and %zu columns",
                             path, rows, columns);
    float *read = calloc(count, sizeof *read);
    if (!read)
        return pop_error_no_memory(error);
    reader in = {.rows = rows, .columns = columns, .error = error};
    pop_status status = pop_records_open(&in.records, path, error);
    if (status == POP_OK)
        status = read_rows(&in, read);
    if (status == POP_OK)
        memcpy(cells, read, count * sizeof *cells);
    pop_records_close(&in.records);
    free(read);
    return status;
}
