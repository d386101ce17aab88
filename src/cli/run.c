#include "base/error.h"
#include "cli/outputs.h"
#include "cli/report.h"
#include "cli/signals.h"

#include <populace/export.h>

enum { STATS, OUTPUT_COUNT };

typedef struct {
    cli_scenario scenario;
    cli_output outputs[OUTPUT_COUNT];
    uint64_t steps, every;
    bool json;
} run;

static pop_status sample(void *context, uint64_t tick, const double *columns, pop_error *error) {
    run *job = context;
    pop_stats_write_row(job->outputs[STATS].output.file, job->scenario.model, tick, columns);
    return pop_output_check(&job->outputs[STATS].output, error);
}

static pop_status run_model(const cli_command *command, int argc, char **argv, pop_error *error) {
    run job = {.steps = 100, .every = 1, .outputs = {{.option = "--stats"}}};
    const cli_option options[] = {
        CLI_COUNT("--steps", "N", "run until tick N (default 100)", &job.steps, 0, INT64_MAX),
        CLI_TEXT("--stats", "FILE", "write the statistics as CSV", &job.outputs[STATS].path),
        CLI_COUNT("--every", "N", "sample every Nth tick", &job.every, 1, INT64_MAX),
        CLI_FLAG("--json", "print the result as JSON", &job.json),
        {0}};
    pop_sim *sim = NULL;
    cli_timing timing;
    pop_output *stats = &job.outputs[STATS].output;
    pop_status status = cli_scenario_parse(&job.scenario, command, argc, argv, options, error);
    if (status || (status = cli_scenario_open(&job.scenario, job.steps, error)) ||
        (status = cli_outputs_open(job.outputs, OUTPUT_COUNT, &job.scenario, error)) ||
        (status = cli_scenario_read_network(&job.scenario, error)) ||
        (status = cli_scenario_build(&job.scenario, &sim, &timing.build_seconds, error)))
        goto done;
    bool summary = stats->file != stdout;
    if (stats->file)
        pop_stats_write_header(stats->file, job.scenario.model);
    pop_plan plan = {.until = job.steps,
                     .events = job.scenario.events,
                     .event_count = job.scenario.event_count,
                     .sample = stats->file ? sample : NULL,
                     .every = job.every,
                     .context = &job};
    status = pop_sim_run(sim, &plan, &timing.step_seconds, error);
    if (!status && stats->file)
        status = pop_output_commit(stats, error);
    if (!status && (job.json || summary))
        status = cli_report(sim, timing, job.json, error);
done:
    pop_output_discard(stats);
    pop_sim_free(sim);
    cli_scenario_close(&job.scenario);
    return status;
}

const cli_command cli_run = {"run", "MODEL", "Run a model", "  populace run virus_network\n",
                             run_model};
