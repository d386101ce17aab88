/* Everything that `run` can write. A new output is a row of the table at the end. */
#include "cli/run.h"

#include "base/error.h"
#include "base/text.h"
#include "io/checkpoint/checkpoint.h"
#include "io/scenario/scenario.h"

#include <populace/export.h>
#include <populace/log.h>
#include <populace/raster.h>

#include <stdlib.h>
#include <string.h>

static pop_status sample_stats(cli_job *job, cli_output *output, const double *columns,
                               POP_UNUSED pop_error *error) {
    pop_stats_write_row(output->output.file, pop_sim_model(job->sim), pop_tick(job->sim), columns);
    return POP_OK;
}

static pop_status start_stats(cli_job *job, cli_output *output, pop_error *error) {
    pop_stats_write_header(output->output.file, pop_sim_model(job->sim));
    return cli_output_continue(output, job->sim, error);
}

static pop_status start_trace(cli_job *job, cli_output *output, pop_error *error) {
    if (!(output->kept = malloc(sizeof(pop_trace))))
        return pop_error_no_memory(error);
    return pop_trace_start(output->output.file, job->sim, job->request->traced, output->kept,
                           error);
}

static pop_status sample_trace(cli_job *job, cli_output *output, POP_UNUSED const double *columns,
                               pop_error *error) {
    return pop_trace_write(output->output.file, job->sim, output->kept, error);
}

static pop_status end_trace(cli_job *job, cli_output *output, POP_UNUSED pop_error *error) {
    const pop_trace *trace = output->kept;
    cli_progress_clear(&job->progress);
    if (!trace->rows)
        fprintf(stderr, "populace: the trace is empty; agent %s %s\n", job->request->traced,
                trace->born ? "was not alive at any sampled tick" : "was never born");
    return POP_OK;
}

static pop_rows_form form_of(const cli_output *output) {
    return (pop_rows_form){.cells = strcmp(output->option, "--cells") == 0, .ticks = output->every};
}

static pop_status prepare_rows(cli_job *job, cli_output *output, pop_error *error) {
    const pop_model *model = job->request->scenario.model;
    bool cells = form_of(output).cells;
    if ((!cells && pop_model_has_agents(model)) ||
        pop_model_part(model, POP_GRID_PART, 0) != POP_NONE)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "%s has no %sgrid for %s to write",
                         pop_model_describe(model)->id, cells ? "" : "population or ",
                         output->option);
}

static pop_status write_rows_header(cli_job *job, cli_output *output, pop_error *error) {
    return pop_rows_write_header(output->output.file, pop_sim_model(job->sim), form_of(output),
                                 error);
}

static pop_status start_rows(cli_job *job, cli_output *output, pop_error *error) {
    pop_status status = output->every ? write_rows_header(job, output, error) : POP_OK;
    return status || !output->every ? status : cli_output_continue(output, job->sim, error);
}

static pop_status write_rows(cli_job *job, cli_output *output, pop_error *error) {
    pop_status status = output->every ? POP_OK : write_rows_header(job, output, error);
    return status ? status : pop_rows_write(output->output.file, job->sim, form_of(output), error);
}

static pop_status write_history(cli_job *job, cli_output *output, pop_error *error) {
    uint64_t records;
    pop_status status = pop_history_write(output->output.file, job->sim, &records, error);
    cli_progress_clear(&job->progress);
    if (!status && !records)
        fputs("populace: the history is empty; a model keeps one by calling pop_record\n", stderr);
    return status;
}

static pop_status write_event(void *context, const pop_sim *sim, const pop_log_entry *entry,
                              pop_error *error) {
    const cli_output *output = context;
    pop_log_write(output->kept, sim, entry, error);
    return pop_output_check(&output->output, error);
}

static pop_status prepare_events(cli_job *job, cli_output *output, pop_error *error) {
    pop_log_writer *writer;
    pop_status status =
        pop_log_writer_start(output->output.file, job->request->scenario.model, &writer, error);
    output->kept = writer;
    job->options.listener = write_event;
    job->options.listener_context = output;
    return status;
}

/* Those of the checkpoint's own tick have happened. */
static pop_status start_events(cli_job *job, cli_output *output, pop_error *error) {
    output->past.ends_with_tick = true;
    return cli_output_continue(output, job->sim, error);
}

static pop_status prepare_save(POP_UNUSED cli_job *job, cli_output *output, pop_error *error) {
    if (!output->every || output->output.destination)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "--save-every needs a regular file, which %s is not",
                         output->path);
}

/* Rows go first, so that after a kill they reach at least as far as the checkpoint. */
static pop_status write_checkpoint(cli_job *job, cli_output *output, pop_error *error) {
    pop_output *saved = &output->output;
    if (!job->has_ended && (pop_tick(job->sim) == job->first_tick))
        return POP_OK;
    pop_status status = job->has_ended ? POP_OK : cli_job_publish_rows(job, error);
    uint64_t hashes[CLI_MOST_OUTPUTS];
    pop_save_options options = {.outputs = hashes};
    /* Rows that cannot be read are a failure, but no reason to lose the checkpoint. */
    pop_status unread = POP_OK;
    for (cli_output *rows = job->request->outputs; rows < output; rows++)
        if (rows->past.is_kept && !status && !unread &&
            !(unread = cli_output_hash_past(rows, job->sim, error)))
            hashes[options.output_count++] = rows->past.hash;
    if (status || (!saved->file && (status = pop_output_open(output->path, saved, error))) ||
        (status = pop_sim_save_to(job->sim, saved->file, options, error)))
        return status;
    status = pop_output_commit(saved, error);
    return status ? status : unread;
}

static pop_status choose_graph(const cli_job *job, const cli_output *output, pop_graph *graph,
                               pop_network_format *format, pop_error *error) {
    const cli_scenario *scenario = &job->request->scenario;
    const char *id =
        job->request->graph ? job->request->graph : pop_scenario_value(scenario->given, "graph");
    if ((graph->part = pop_model_part(scenario->model, POP_GRAPH_PART, 0)) == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s has no graph for --network-out to write",
                             pop_model_describe(scenario->model)->id);
    if (id && pop_model_find_part(scenario->model, POP_GRAPH_PART, id, &graph->part, error))
        return POP_EINPUT;
    return pop_network_format_for(output->path, format, error);
}

static pop_status prepare_network(cli_job *job, cli_output *output, pop_error *error) {
    return choose_graph(job, output, &(pop_graph){0}, &(pop_network_format){0}, error);
}

static pop_status write_network(cli_job *job, cli_output *output, pop_error *error) {
    pop_graph graph;
    pop_network_format format;
    pop_status status = choose_graph(job, output, &graph, &format, error);
    if (status || (status = pop_graph_write(output->output.file, job->sim, graph, format, error)) ||
        format == POP_GRAPHML || cli_request_output(job->request, "--agents")->path)
        return status;
    pop_population nodes = {pop_model_describe(pop_sim_model(job->sim))->parts[graph.part]->owner};
    uint32_t isolated = 0;
    for (uint32_t slot = 0; slot < pop_slots(job->sim, nodes); slot++)
        isolated += pop_alive(job->sim, nodes, slot) && !pop_graph_degree(job->sim, graph, slot);
    cli_progress_clear(&job->progress);
    if (isolated)
        fprintf(stderr,
                "populace: an edge list cannot hold %s with no edge; add --agents FILE, or "
                "write a .graphml\n",
                pop_count_format(isolated, "node").text);
    return POP_OK;
}

static pop_status prepare_raster(cli_job *job, cli_output *output, pop_error *error) {
    if (!(output->kept = malloc(sizeof(pop_lane))))
        return pop_error_no_memory(error);
    return pop_model_find_grid_lane(job->request->scenario.model, output->lane, output->kept,
                                    error);
}

static pop_status write_raster(cli_job *job, cli_output *output, pop_error *error) {
    pop_status status =
        pop_raster_write(output->output.file, job->sim, *(pop_lane *)output->kept, error);
    bool is_file = output->output.temporary;
    return status || !is_file ? status : pop_raster_write_projection(output->path, job->sim, error);
}

const cli_output_kind cli_output_kinds[] = {
    {"--stats", "FILE", "write the statistics as CSV; - is standard output", .streams = true,
     .shares_output = true, .start = start_stats, .sample = sample_stats},
    {"--agents", "FILE", "write the final agents as CSV", "--agents-every",
     "and those of every Nth tick, under a column tick", "writing agents", .streams = true,
     .prepare = prepare_rows, .start = start_rows, .write = write_rows},
    {"--cells", "FILE", "write the grids' final cells as CSV", "--cells-every",
     "and those of every Nth tick, under a column tick", "writing cells", .streams = true,
     .prepare = prepare_rows, .start = start_rows, .write = write_rows},
    {"--events", "FILE", "write the events that the model reports as CSV", .streams = true,
     .prepare = prepare_events, .start = start_events},
    /* After those that stream, and before those that take long. */
    {"--save", "FILE", "save a checkpoint at the end, or when stopped", "--save-every",
     "and at every Nth tick", "saving", .is_binary = true, .prepare = prepare_save,
     .write = write_checkpoint},
    {"--network-out", "FILE", "write the final graph: GraphML if FILE ends in .graphml, else CSV",
     .stage = "writing the network", .prepare = prepare_network, .write = write_network},
    {"--raster-out", .stage = "writing the raster", .prepare = prepare_raster,
     .write = write_raster},
    {"--history", "FILE", "write the past values that the model kept as CSV",
     .stage = "writing history", .write = write_history},
    {"--svg", "FILE", "draw the statistics as an SVG chart", .prepare = cli_prepare_chart,
     .sample = cli_sample_chart, .write = cli_write_chart, .release = cli_release_chart},
    {"--frames", "FOLDER", "draw numbered PNGs for a film", "--frames-every",
     "at every Nth tick (default 1)", "drawing", .is_folder = true, .start = cli_start_film,
     .write = cli_write_frame, .release = cli_release_film},
    {"--picture", "FILE", "draw the final state as a PNG", .stage = "drawing", .is_binary = true,
     .write = cli_write_picture},
    {"--trace", .streams = true, .shares_output = true, .start = start_trace,
     .sample = sample_trace, .write = end_trace},
};

const size_t cli_output_kind_count = sizeof cli_output_kinds / sizeof *cli_output_kinds;
_Static_assert(sizeof cli_output_kinds <= CLI_MOST_OUTPUTS * sizeof *cli_output_kinds,
               "raise CLI_MOST_OUTPUTS");

cli_output *cli_request_output(cli_request *request, const char *option) {
    cli_output *output = request->outputs;
    while (strcmp(output->option, option) != 0)
        output++;
    return output;
}
