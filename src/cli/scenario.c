#include "cli/scenario.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/format.h"
#include "engine/model.h"
#include "io/matrix.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pop_status read_cells(const pop_param_def *param, cli_table_file *table, pop_error *error) {
    size_t count = (size_t)param->rows * param->columns;
    float *cells = calloc(count, sizeof *cells);
    size_t widest_cell = sizeof(pop_number_text);
    char *end = table->cells = calloc(count + 1, widest_cell);
    pop_status status =
        cells && end ? pop_matrix_read(table->path, param->rows, param->columns, cells, error)
                     : pop_error_no_memory(error);
    for (size_t i = 0; cells && end && i < count && !status; i++)
        end += sprintf(end, "%s ", pop_number_format(cells[i], true).text);
    free(cells);
    return status;
}

static pop_status add_table(cli_scenario *scenario, cli_table_file *table, pop_error *error) {
    uint32_t index;
    pop_status status = pop_model_find_param(scenario->model, table->id, &index, error);
    if (status)
        return status;
    const pop_param_def *param = &pop_model_describe(scenario->model)->params[index];
    if (param->kind != POP_TABLE)
        return pop_error_set(error, POP_EINPUT, "%s is not a table; use --set %s=VALUE", table->id,
                             table->id);
    for (size_t i = 0; i < scenario->setting_count; i++)
        if (strcmp(scenario->settings[i].id, table->id) == 0)
            return pop_error_set(error, POP_EINPUT, "the table %s is given twice", table->id);
    if ((status = read_cells(param, table, error)))
        return status;
    pop_setting setting = {table->id, table->cells};
    scenario->settings[scenario->setting_count++] = setting;
    pop_error cause;
    if ((status = pop_params_set(scenario->model, NULL, setting, false, &cause)))
        pop_error_set(error, status, "%s: %s", table->path, cause.message);
    return status;
}

static pop_status check_events(const cli_scenario *scenario, uint64_t last_tick, pop_error *error) {
    pop_status status =
        pop_model_check_events(scenario->model, scenario->events, scenario->event_count, error);
    for (size_t i = 0; i < scenario->event_count && !status; i++)
        if (scenario->events[i].tick > last_tick)
            status = pop_error_set(error, POP_EINPUT,
                                   "%s is due at tick %" PRIu64
                                   ", but the run ends at tick %" PRIu64 "; raise --steps",
                                   scenario->events[i].id, scenario->events[i].tick, last_tick);
    return status;
}

pop_status cli_scenario_open(cli_scenario *scenario, uint64_t last_tick, pop_error *error) {
    pop_model_options options = {.isa = (pop_isa)scenario->isa};
    pop_status status = pop_model_open(scenario->model_name, &options, &scenario->model, error);
    for (size_t i = 0; i < scenario->setting_count && !status; i++)
        status = pop_params_set(scenario->model, NULL, scenario->settings[i], false, error);
    for (size_t i = 0; i < scenario->table_count && !status; i++)
        status = add_table(scenario, &scenario->tables[i], error);
    return status ? status : check_events(scenario, last_tick, error);
}

pop_status cli_scenario_read_network(cli_scenario *scenario, pop_error *error) {
    if (!scenario->network_path)
        return POP_OK;
    pop_network_options options = {.columns = scenario->network_columns};
    pop_status status =
        pop_network_read(scenario->network_path, &options, &scenario->network, error);
    const pop_network *network = scenario->network;
    if (!status)
        fprintf(stderr, "%s: read %s and %s; dropped %s and %s\n", scenario->network_path,
                cli_format_count(network->node_count, "node").text,
                cli_format_count(network->edge_count, "edge").text,
                cli_format_count(network->self_loops, "self-loop").text,
                cli_format_count(network->duplicates, "duplicate").text);
    return status;
}

pop_options cli_scenario_options(const cli_scenario *scenario) {
    pop_options options = pop_options_default();
    options.seed = scenario->seed;
    options.threads = (uint32_t)scenario->threads;
    options.settings = scenario->settings;
    options.setting_count = scenario->setting_count;
    options.network = scenario->network;
    options.network_graph = scenario->network_graph;
    options.device = (pop_device_kind)scenario->device;
    options.device_number = (uint32_t)scenario->device_number;
    options.time_phases = scenario->time_phases;
    return options;
}

pop_status cli_scenario_build(const cli_scenario *scenario, pop_sim **sim, double *seconds,
                              pop_error *error) {
    pop_options options = cli_scenario_options(scenario);
    double start = pop_seconds();
    pop_status status = pop_sim_create(scenario->model, &options, sim, error);
    *seconds = pop_seconds() - start;
    return status;
}

void cli_scenario_close(cli_scenario *scenario) {
    for (size_t i = 0; i < scenario->table_count; i++)
        free(scenario->tables[i].cells);
    free(scenario->tables);
    free(scenario->events);
    free(scenario->settings);
    pop_network_free(scenario->network);
    pop_model_close(scenario->model);
}
