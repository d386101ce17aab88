#include "outputs.h"

#include "io/files/output.h"
#include "io/write/csv_fields.h"

#include <populace/chart.h>
#include <populace/export.h>
#include <populace/raster.h>

#include <math.h>
#include <string.h>

static pop_status finish(pop_output *output, pop_status status, pop_error *error) {
    if (!status)
        return pop_output_commit(output, error);
    pop_output_discard(output);
    return status;
}

pop_status python_write_graph(const char *path, pop_sim *sim, pop_graph graph, pop_error *error) {
    pop_network_format format;
    pop_output output;
    pop_status status;
    if ((status = pop_network_format_for(path, &format, error)) ||
        (status = pop_output_open(path, &output, error)))
        return status;
    return finish(&output, pop_graph_write(output.file, sim, graph, format, error), error);
}

pop_status python_write_raster(const char *path, pop_sim *sim, pop_lane lane, pop_error *error) {
    pop_output output;
    pop_status status = pop_output_open(path, &output, error);
    if (status)
        return status;
    status = pop_raster_write(output.file, sim, lane, error);
    if (!status && output.temporary)
        status = pop_raster_write_projection(path, sim, error);
    return finish(&output, status, error);
}

pop_status python_write_chart(const char *path, const pop_model *model, const python_series *series,
                              pop_error *error) {
    pop_chart *chart;
    pop_status status = pop_chart_create(model, &chart, error);
    if (status)
        return status;
    for (size_t i = 0; i < series->count; i++)
        pop_chart_add(chart, series->ticks[i], series->values + i * series->width);
    pop_output output;
    if (!(status = pop_output_open(path, &output, error))) {
        pop_chart_write_svg(chart, output.file);
        status = pop_output_commit(&output, error);
    }
    pop_chart_free(chart);
    return status;
}

static void put_real(pop_fields *fields, double value, bool single) {
    if (fabs(value) < 1e15 && value == trunc(value)) {
        char text[POP_NUMBER_ROOM];
        memcpy(pop_whole_put(text, (int64_t)value), ".0", sizeof ".0");
        pop_fields_word(fields, text);
    } else {
        pop_fields_real(fields, value, single);
    }
}

static void put_cell(pop_fields *fields, const python_column *column, size_t row, const char *gap) {
    if (column->missing[row]) {
        pop_fields_word(fields, gap);
    } else if (column->words) {
        const int64_t *ends = column->ends + column->wholes[row];
        pop_fields_bytes(fields, column->words + ends[0], (size_t)(ends[1] - ends[0]));
    } else if (column->wholes) {
        pop_fields_whole(fields, column->wholes[row]);
    } else {
        put_real(fields, column->reals[row], column->single);
    }
}

pop_status python_write_columns(const char *path, const char *header, const char *gap,
                                const python_column *columns, size_t column_count, size_t row_count,
                                pop_error *error) {
    pop_output output;
    pop_status status = pop_output_open(path, &output, error);
    if (status)
        return status;
    fputs(header, output.file);
    pop_fields fields;
    pop_fields_start(&fields, output.file);
    for (size_t row = 0; row < row_count && column_count; row++) {
        for (const python_column *column = columns; column < columns + column_count; column++)
            put_cell(&fields, column, row, gap);
        pop_fields_end_row(&fields);
    }
    pop_fields_flush(&fields);
    return pop_output_commit(&output, error);
}
