/* Everything that `run` can write. A new output is a row of the table at the end. */
#include "cli/run.h"

#include "base/error.h"

#include <populace/export.h>
#include <populace/log.h>

#include <stdlib.h>
#include <string.h>

static pop_status start_stats(cli_job *job, cli_output *output, POP_UNUSED pop_error *error) {
    pop_stats_write_header(output->output.file, pop_sim_model(job->sim));
    return POP_OK;
}

static pop_status sample_stats(cli_job *job, cli_output *output, const double *columns,
                               POP_UNUSED pop_error *error) {
    pop_stats_write_row(output->output.file, pop_sim_model(job->sim), pop_tick(job->sim), columns);
    return POP_OK;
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

static pop_status prepare_agents(cli_job *job, POP_UNUSED cli_output *output, pop_error *error) {
    const pop_model *model = job->request->scenario.model;
    if (pop_model_has_agents(model) || pop_model_part(model, POP_GRID_PART, 0) != POP_NONE)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "%s has no population or grid for --agents to write",
                         pop_model_describe(model)->id);
}

static pop_status write_agents(cli_job *job, cli_output *output, pop_error *error) {
    return pop_agents_write(output->output.file, job->sim, error);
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

static pop_status write_picture(cli_job *job, cli_output *output, pop_error *error) {
    return pop_sim_write_png(job->sim, output->output.file, &job->request->picture, error);
}

const cli_output_kind cli_output_kinds[] = {
    {"--stats", "FILE", "write the statistics as CSV; - is standard output", .streams = true,
     .shares_output = true, .start = start_stats, .sample = sample_stats},
    {"--agents", "FILE", "write the final agents as CSV", .stage = "writing agents",
     .prepare = prepare_agents, .write = write_agents},
    {"--events", "FILE", "write the events that the model reports as CSV", .streams = true,
     .prepare = prepare_events},
    {"--history", "FILE", "write the past values that the model kept as CSV",
     .stage = "writing history", .write = write_history},
    {"--picture", "FILE", "draw the final state as a PNG", .stage = "drawing", .is_binary = true,
     .write = write_picture},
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
