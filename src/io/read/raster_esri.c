/* ESRI ASCII: pairs of a keyword and a number, then the cells from the north-west, on any lines. */
#include "io/read/raster.h"

#include "base/error.h"
#include "io/files/decimals.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMNS, ROWS, X_CORNER, Y_CORNER, X_CENTER, Y_CENTER, CELL, DX, DY, NODATA, KEYWORDS };

static const char *const keywords[KEYWORDS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                               "xllcenter", "yllcenter",   "cellsize",  "dx",
                                               "dy",        "NODATA_value"};

typedef struct {
    pop_records *records;
    const char *at;
    pop_decimals decimals;
    double header[KEYWORDS];
    bool has[KEYWORDS];
    pop_error *error;
} reader;

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == ';' || c == '\x1a';
}

static pop_field next_word(const char **at, size_t *line) {
    for (; is_space(**at); ++*at)
        *line += **at == '\n' || (**at == '\r' && (*at)[1] != '\n');
    const char *start = *at;
    while (**at && !is_space(**at))
        ++*at;
    return (pop_field){start, (size_t)(*at - start)};
}

static int keyword_of(pop_field word) {
    int keyword = 0;
    while (keyword < KEYWORDS && !pop_field_is(word, keywords[keyword]))
        keyword++;
    return keyword;
}

bool pop_esri_starts(const char *text) {
    return keyword_of(next_word(&text, &(size_t){0})) < CELL + 1;
}

static pop_status read_number(reader *in, pop_field word, double *value) {
    if (pop_decimals_read(&in->decimals, word, in->records->line, value))
        return POP_OK;
    *value = (double)NAN;
    return pop_field_is(word, "nan") || pop_field_is(word, "-nan")
               ? POP_OK
               : pop_records_fail(in->records, in->error, "expected a number, found \"%.*s\"",
                                  POP_FIELD_SHOWN(word));
}

static pop_status read_header(reader *in) {
    for (;;) {
        const char *at = in->at;
        size_t line = in->records->line;
        int keyword = keyword_of(next_word(&at, &line));
        if (keyword == KEYWORDS)
            return POP_OK;
        pop_field word = next_word(&at, &line);
        in->at = at;
        in->records->line = line;
        if (in->has[keyword])
            return pop_records_fail(in->records, in->error, "%s is given twice", keywords[keyword]);
        in->has[keyword] = true;
        pop_status status = read_number(in, word, &in->header[keyword]);
        if (status)
            return status;
    }
}

static bool is_side(double cells) {
    return cells >= 1 && cells == floor(cells);
}

static pop_status make_map(const reader *in, pop_map *map) {
    const double *header = in->header;
    const bool *has = in->has;
    map->centered = has[X_CENTER];
    map->x = header[map->centered ? X_CENTER : X_CORNER];
    map->y = header[map->centered ? Y_CENTER : Y_CORNER];
    map->cell_width = header[has[CELL] ? CELL : DX];
    map->cell_height = header[has[CELL] ? CELL : DY];
    map->has_nodata = has[NODATA];
    map->nodata = has[NODATA] ? header[NODATA] : -9999;
    const char *need =
        !is_side(header[COLUMNS]) || !is_side(header[ROWS]) ? "whole numbers for ncols and nrows"
        : has[X_CORNER] != has[Y_CORNER] || has[X_CENTER] != has[Y_CENTER] ||
                has[X_CORNER] == has[X_CENTER] || isnan(map->x + map->y)
            ? "either xllcorner and yllcorner, or xllcenter and yllcenter"
        : !(map->cell_width > 0 && map->cell_height > 0) || (has[CELL] && (has[DX] || has[DY]))
            ? "either cellsize, or dx and dy, above 0"
            : NULL;
    if (need)
        return pop_error_set(in->error, POP_EINPUT, "%s: the header needs %s", in->records->path,
                             need);
    double cells = header[COLUMNS] * header[ROWS];
    if (cells > POP_MAX_ROWS || 2 * cells > (double)in->records->size)
        return pop_error_set(
            in->error, POP_EINPUT, "%s declares %.6g by %.6g cells, which is more than %s",
            in->records->path, header[COLUMNS], header[ROWS],
            cells > POP_MAX_ROWS ? "the limit of 2^31 - 1" : "it holds; is it cut short?");
    map->columns = (uint32_t)header[COLUMNS];
    map->rows = (uint32_t)header[ROWS];
    return POP_OK;
}

/* The lowest float is a common NODATA, which a header and a cell may round differently. */
static bool is_nodata(const pop_map *map, double value) {
    return value == map->nodata || (value < -3.4e38 && map->nodata < -3.4e38);
}

static pop_status read_cells(reader *in, pop_raster *raster) {
    const pop_map *map = &raster->map;
    size_t count = (size_t)map->columns * map->rows, cell = 0;
    if (!(raster->values = calloc(count, sizeof(double))))
        return pop_error_no_memory(in->error);
    size_t first_line = 0, on_first_line = 0;
    for (pop_field word; (word = next_word(&in->at, &in->records->line)).length; cell++) {
        double value;
        pop_status status = read_number(in, word, &value);
        if (status)
            return status;
        if (cell < count)
            raster->values[cell] = is_nodata(map, value) ? (double)NAN : value;
        first_line = cell ? first_line : in->records->line;
        on_first_line += in->records->line == first_line;
    }
    if (cell != count)
        return pop_error_set(in->error, POP_EINPUT, "%s declares %u by %u cells, but holds %zu",
                             in->records->path, map->columns, map->rows, cell);
    if (on_first_line == map->rows && map->rows != map->columns && map->rows > 1 &&
        map->columns > 1)
        return pop_error_set(
            in->error, POP_EINPUT,
            "%s has %u values on a line, but ncols is %u; are ncols and nrows swapped?",
            in->records->path, map->rows, map->columns);
    return pop_decimals_check(&in->decimals, in->records->path, in->error);
}

pop_status pop_esri_read(pop_records *records, pop_raster *raster, pop_error *error) {
    reader in = {.records = records, .at = records->text, .error = error};
    records->line = 1;
    pop_status status = read_header(&in);
    if (status || (status = make_map(&in, &raster->map)))
        return status;
    return read_cells(&in, raster);
}
