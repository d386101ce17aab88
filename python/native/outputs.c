#include "outputs.h"

#include "io/output.h"

#include <populace/chart.h>
#include <populace/export.h>
#include <populace/raster.h>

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
