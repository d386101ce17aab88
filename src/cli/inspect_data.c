/* `inspect` on timed contacts, rasters and series. */
#include "cli/inspect.h"

#include "base/error.h"
#include "cli/format.h"
#include "io/files/dates.h"
#include "io/files/lines.h"
#include "io/read/raster.h"
#include "io/read/series.h"
#include "io/scenario/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

enum { HEAD_BYTES = 1 << 16, MOST_TICKS_LISTED = 1000, LEAST_MATRIX_COLUMNS = 12 };

static bool read_head(const char *path, char *head) {
    struct stat facts;
    gzFile file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? gzopen(path, "rbe") : NULL;
    int size = file ? gzread(file, head, HEAD_BYTES - 1) : 0;
    if (file)
        gzclose(file);
    head[size > 0 ? size : 0] = '\0';
    if (size >= 3 && strncmp(head, "\xEF\xBB\xBF", 3) == 0)
        memset(head, ' ', 3);
    return size > 0;
}

static size_t count_words(pop_field line) {
    size_t count = 0;
    for (size_t i = 0; i < line.length; i++)
        count += !strchr(" \t,;", line.text[i]) && (!i || strchr(" \t,;", line.text[i - 1]));
    return count;
}

bool cli_is_raster(const char *path) {
    char head[HEAD_BYTES];
    if (!read_head(path, head))
        return false;
    pop_line first = pop_line_at(head);
    return pop_raster_format_of(head) != POP_PLAIN_MATRIX ||
           (first.numeric && count_words(first.content) >= LEAST_MATRIX_COLUMNS &&
            count_words(pop_line_at(first.next).content) == count_words(first.content));
}

bool cli_is_series(const char *path) {
    char head[HEAD_BYTES];
    if (!read_head(path, head))
        return false;
    const char *name = head + strspn(head, " \"");
    pop_field first = {name, strcspn(name, "\",;\t ")};
    if (!pop_field_is(first, "date") && !pop_field_is(first, "tick") && !pop_field_is(first, "day"))
        return false;
    pop_series series;
    bool opened = pop_series_open(&series, path, NULL, NULL) == POP_OK;
    pop_series_close(&series);
    return opened;
}

static void add_number(cli_inspection *inspection, const char *key, const char *label,
                       double value) {
    cli_inspection_add(inspection, key, label, pop_json_number(value));
}

/* For people, who must see a time or a coordinate to its last digit. */
static void add_exact(cli_inspection *inspection, const char *key, const char *label, double value,
                      bool dated) {
    json_t *text =
        json_string((dated ? pop_date_format(value) : pop_number_format(value, false)).text);
    cli_inspection_add(inspection, dated ? key : NULL, label, text);
    if (!dated)
        add_number(inspection, key, NULL, value);
}

static void add_ticks(cli_inspection *inspection, const pop_contacts *contacts) {
    const pop_timeline *timeline = contacts->network->timeline;
    add_number(inspection, "tick_seconds", "seconds in a tick", timeline->tick_seconds);
    add_exact(inspection, "from", "tick 0 begins", contacts->from, contacts->dated);
    add_number(inspection, "ticks", "ticks", (double)timeline->tick_count);
    if (timeline->tick_count > MOST_TICKS_LISTED)
        return;
    json_t *list = json_array();
    for (size_t tick = 0, i = 0; tick < timeline->tick_count; tick++) {
        double shares = 0;
        for (; i < timeline->count && timeline->ticks[i] == tick; i++)
            shares += timeline->weights[i];
        list = pop_json_append(list, pop_json_number((float)(shares * timeline->tick_seconds)));
    }
    cli_inspection_add(inspection, "seconds_by_tick", NULL, list);
}

pop_status cli_inspect_contacts(cli_inspection *inspection, pop_error *error) {
    pop_contacts_options options = {.tick_seconds = POP_DAY_SECONDS};
    pop_contacts *contacts;
    pop_status status = pop_scenario_contacts_options(inspection->scenario, &options, error);
    if (status || (status = pop_contacts_read(inspection->path, &options, &contacts, error)))
        return status;
    inspection->kept = contacts;
    inspection->release = pop_scenario_release_contacts;
    if ((status = cli_inspection_add_network(inspection, contacts->network, error)))
        return status;
    add_number(inspection, "rows", "rows", (double)contacts->rows);
    add_number(inspection, "rows_outside", "rows out of time", (double)contacts->outside);
    add_number(inspection, "ignored_columns", "columns ignored", contacts->ignored_columns);
    add_number(inspection, "most_rows_of_a_pair", "most rows of a pair",
               (double)contacts->most_rows_of_a_pair);
    add_exact(inspection, "first_time", "first time", contacts->first_time, contacts->dated);
    add_exact(inspection, "last_time", "last time", contacts->last_time, contacts->dated);
    add_number(inspection, "distinct_times", "distinct times", (double)contacts->distinct_times);
    add_number(inspection, "row_seconds", "seconds in a row",
               contacts->row_seconds > 0 ? contacts->row_seconds : NAN);
    cli_inspection_add(inspection, "rows_end_at_times", "rows end at times",
                       json_boolean(contacts->rows_end_at_times));
    add_ticks(inspection, contacts);
    return pop_scenario_add(inspection->scenario, "contacts", inspection->path, error);
}

typedef struct {
    double least, greatest, sum;
    size_t missing;
} summary;

#define EMPTY_SUMMARY \
    { NAN, NAN, 0, 0 }

static void summarize(summary *values, double value) {
    values->least = fmin(values->least, value);
    values->greatest = fmax(values->greatest, value);
    values->sum += isnan(value) ? 0 : value;
    values->missing += isnan(value) != 0;
}

static pop_status add_point(cli_inspection *inspection, const pop_raster *raster,
                            pop_error *error) {
    char text[128], *y_text = text;
    snprintf(text, sizeof text, "%s", inspection->point);
    const char *x_text = strsep(&y_text, ",");
    double x, y;
    if (!y_text || !pop_number_parse(x_text, &x) || !pop_number_parse(y_text, &y))
        return pop_error_set(error, POP_EINPUT, "--at takes X,Y, not \"%s\"", inspection->point);
    uint32_t cell = pop_map_cell(&raster->map, x, y);
    if (cell == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s is outside %s; give east first, then north",
                             inspection->point, inspection->path);
    add_number(inspection, "cell", "the cell there", cell);
    add_number(inspection, "value", "its value", pop_raster_value(raster, cell));
    return POP_OK;
}

static void add_place(cli_inspection *inspection, const pop_map *map) {
    add_exact(inspection, "x", "south-west x", map->x, false);
    add_exact(inspection, "y", "south-west y", map->y, false);
    cli_inspection_add(inspection, "centered", "at a cell's centre", json_boolean(map->centered));
    add_exact(inspection, "cell_width", "cell width", map->cell_width, false);
    add_exact(inspection, "cell_height", "cell height", map->cell_height, false);
    add_number(inspection, "nodata", "NODATA value", map->nodata);
    cli_inspection_add(inspection, "has_projection", "with a .prj file",
                       json_boolean(map->projection));
}

pop_status cli_inspect_raster(cli_inspection *inspection, pop_error *error) {
    static const char *const formats[] = {"ESRI ASCII raster", "matrix", "Life RLE"};
    pop_raster *raster;
    pop_status status = pop_raster_read(inspection->path, &raster, error);
    if (status)
        return status;
    summary values = EMPTY_SUMMARY;
    size_t nonzero = 0;
    for (size_t cell = 0; cell < (size_t)raster->map.columns * raster->map.rows; cell++) {
        summarize(&values, pop_raster_value(raster, cell));
        nonzero += fabs(pop_raster_value(raster, cell)) > 0;
    }
    cli_inspection_add(inspection, "format", "format", json_string(formats[raster->format]));
    add_number(inspection, "columns", "columns", raster->map.columns);
    add_number(inspection, "rows", "rows", raster->map.rows);
    if (raster->format == POP_ESRI_ASCII)
        add_place(inspection, &raster->map);
    if (*raster->rule)
        cli_inspection_add(inspection, "rule", "rule", pop_json_text(raster->rule));
    add_number(inspection, "nodata_cells", "cells with no data", (double)values.missing);
    add_number(inspection, "nonzero_cells", "cells other than 0", (double)nonzero);
    add_number(inspection, "min", "least", values.least);
    add_number(inspection, "max", "greatest", values.greatest);
    add_number(inspection, "sum", "sum", values.sum);
    status = inspection->point ? add_point(inspection, raster, error) : POP_OK;
    pop_raster_free(raster);
    return status;
}

static json_t *describe_column(cli_inspection *inspection, pop_series *series, size_t column,
                               double *values) {
    pop_error text;
    if (pop_series_values(series, column, values, &text)) {
        cli_inspection_note(inspection, text.message);
        return json_pack("{so}", "name", pop_json_text(series->names[column]));
    }
    summary found = EMPTY_SUMMARY;
    for (size_t row = 0; row < series->row_count; row++)
        summarize(&found, values[row]);
    pop_error_set(&text, POP_OK, "%.120s: from %s to %s, sum %s; %zu missing",
                  series->names[column], cli_format_number(found.least).text,
                  cli_format_number(found.greatest).text, cli_format_number(found.sum).text,
                  found.missing);
    cli_inspection_add(inspection, NULL, "column", pop_json_text(text.message));
    return json_pack("{so so so so sI}", "name", pop_json_text(series->names[column]), "min",
                     pop_json_number(found.least), "max", pop_json_number(found.greatest), "sum",
                     pop_json_number(found.sum), "missing", (json_int_t)found.missing);
}

static pop_status add_series(cli_inspection *inspection, pop_series *series, pop_error *error) {
    static const char *const formats[] = {"series by tick", "series by day", "series by date"};
    double *values = calloc(series->row_count, sizeof *values);
    if (!values)
        return pop_error_no_memory(error);
    double unit = series->clock == POP_BY_DAY ? POP_DAY_SECONDS : 1;
    bool dated = series->clock == POP_BY_DATE;
    cli_inspection_add(inspection, "format", "format", json_string(formats[series->clock]));
    add_number(inspection, "rows", "rows", (double)series->row_count);
    add_exact(inspection, "first", "first", series->rows[0].time / unit, dated);
    add_exact(inspection, "last", "last", series->rows[series->row_count - 1].time / unit, dated);
    json_t *columns = json_array();
    for (size_t column = 0; column < series->column_count; column++)
        if (pop_series_has_values(series, column))
            columns = pop_json_append(columns, describe_column(inspection, series, column, values));
    cli_inspection_add(inspection, "columns", NULL, columns);
    free(values);
    return POP_OK;
}

pop_status cli_inspect_series(cli_inspection *inspection, pop_error *error) {
    pop_series series;
    pop_status status = pop_series_open(&series, inspection->path, NULL, error);
    if (!status)
        status = add_series(inspection, &series, error);
    pop_series_close(&series);
    return status;
}
