/* Reading a raster of any format, and the plain matrix. */
#include "io/read/raster.h"

#include "base/bytes.h"
#include "base/error.h"
#include "io/files/decimals.h"
#include "io/files/text_file.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { LONGEST_PROJECTION = 1 << 20 };

pop_raster_format pop_raster_format_of(const char *text) {
    return pop_esri_starts(text)  ? POP_ESRI_ASCII
           : pop_rle_starts(text) ? POP_LIFE_RLE
                                  : POP_PLAIN_MATRIX;
}

static bool is_words(const pop_records *records) {
    bool words = false;
    for (size_t i = 0; i < records->count; i++)
        words |= records->fields[i].length && !pop_field_is_missing(records->fields[i]);
    return words && !pop_records_numbers(records);
}

/* Leaves the first row of numbers as the current record. pandas names columns 0, 1, 2 and so on,
 * after an empty corner if it writes row names too. */
static pop_status skip_header(pop_records *records, size_t *labels, pop_error *error) {
    size_t header_width = 0;
    pop_status status;
    *labels = 0;
    while (
        !(status = pop_records_next(records, error)) && records->count &&
        (is_words(records) || (!records->fields[0].length && pop_records_count_up(records, 1)))) {
        header_width = records->count;
        *labels = !records->fields[0].length;
    }
    *labels |= header_width > 1 && records->count == header_width + 1;
    if (!status && !header_width && records->separator != ' ' && records->count > 2 &&
        pop_records_count_up(records, 0))
        return pop_records_fail(records, error,
                                "this may be a row or the columns' numbers; start a header with #, "
                                "or write a row's first value as 0.0");
    return status;
}

static pop_status read_row(const pop_records *records, size_t labels, pop_decimals *seen,
                           double *row, pop_error *error) {
    for (size_t i = labels; i < records->count; i++, row++)
        if (!pop_decimals_read(seen, records->fields[i], records->line, row)) {
            if (records->fields[i].length && !pop_field_is_missing(records->fields[i]))
                return pop_records_fail(records, error,
                                        "expected a number in column %zu, found \"%.*s\"", i + 1,
                                        POP_FIELD_SHOWN(records->fields[i]));
            *row = (double)NAN;
        }
    return POP_OK;
}

static pop_status read_matrix(pop_records *records, pop_raster *raster, pop_error *error) {
    pop_decimals seen = {.semicolons = records->separator == ';'};
    pop_bytes values = {0};
    size_t labels;
    pop_status status = skip_header(records, &labels, error);
    size_t width = records->count;
    if (!status && width <= labels)
        return pop_error_set(error, POP_EINPUT, "%s has no rows of numbers", records->path);
    for (; !status && records->count; raster->map.rows++) {
        double *row = NULL;
        if (records->count != width)
            status = pop_records_fail(records, error,
                                      "expected %zu columns as in the first row, found %zu; write "
                                      "NA for a cell with no data",
                                      width, records->count);
        else if (values.size / sizeof *row + width > POP_MAX_ROWS)
            status = pop_records_fail(records, error, "a grid has at most %d cells", POP_MAX_ROWS);
        else if (!(row = pop_bytes_extend(&values, (width - labels) * sizeof *row)))
            status = pop_error_no_memory(error);
        else if (!(status = read_row(records, labels, &seen, row, error)))
            status = pop_records_next(records, error);
    }
    raster->values = (double *)values.data;
    raster->map.columns = (uint32_t)(width - labels);
    return status ? status : pop_decimals_check(&seen, records->path, error);
}

char *pop_projection_path(const char *path, const char *suffix) {
    size_t length = strlen(path), folder = strrchr(path, '/') ? strrchr(path, '/') + 1 - path : 0;
    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
        length -= 3;
    const char *dot = length > folder ? memrchr(path + folder, '.', length - folder) : NULL;
    char *beside;
    return asprintf(&beside, "%.*s%s", (int)(dot ? (size_t)(dot - path) : length), path, suffix) < 0
               ? NULL
               : beside;
}

static pop_status read_projection(const char *path, const char *suffix, pop_map *map,
                                  pop_error *error) {
    char *beside = pop_projection_path(path, suffix), *text = NULL;
    if (!beside)
        return pop_error_no_memory(error);
    struct stat file;
    pop_status status = POP_OK;
    if (stat(beside, &file) == 0 && S_ISREG(file.st_mode))
        status = file.st_size > LONGEST_PROJECTION
                     ? pop_error_set(error, POP_EINPUT, "%s is too long for a projection", beside)
                     : pop_text_file_read(beside, &text, &(size_t){0}, error);
    map->projection = text;
    free(beside);
    return status;
}

pop_status pop_raster_read(const char *path, pop_raster **result, pop_error *error) {
    *result = NULL;
    pop_raster *raster = calloc(1, sizeof *raster);
    if (!raster)
        return pop_error_no_memory(error);
    raster->map.cell_width = raster->map.cell_height = 1;
    pop_records records;
    pop_status status = pop_records_open(&records, path, error);
    if (!status) {
        raster->format = pop_raster_format_of(records.text);
        status = raster->format == POP_ESRI_ASCII ? pop_esri_read(&records, raster, error)
                 : raster->format == POP_LIFE_RLE ? pop_rle_read(&records, raster, error)
                                                  : read_matrix(&records, raster, error);
    }
    pop_records_close(&records);
    for (int upper = 0; upper < 2 && raster->format == POP_ESRI_ASCII; upper++)
        if (!status && !raster->map.projection)
            status = read_projection(path, upper ? ".PRJ" : ".prj", &raster->map, error);
    if (status)
        pop_raster_free(raster);
    else
        *result = raster;
    return status;
}

void pop_raster_free(pop_raster *raster) {
    if (!raster)
        return;
    free((char *)raster->map.projection);
    free(raster->values);
    free(raster->states);
    free(raster);
}

double pop_raster_value(const pop_raster *raster, size_t cell) {
    return raster->values ? raster->values[cell] : raster->states[cell];
}
