#include "cli/run.h"

#include "base/error.h"
#include "cli/chart.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"

#include <populace/export.h>

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const cli_request *request;
    pop_output *stats, *agents, *picture, *past, *traced;
    pop_trace trace;
    pop_sim *sim;
    cli_timing timing;
    cli_progress progress;
    cli_history history;
    bool results_taken; /**< whether an output goes to standard output */
    bool past_is_empty; /**< whether --history found nothing to write */
    bool flush_due;     /**< so that whoever reads a pipe sees a slow run's rows as they come */
} run;

static pop_status refuse_impossible(const run *job, pop_error *error) {
    const pop_model *model = job->request->scenario.model;
    const char *id = pop_model_describe(model)->id;
    if (job->request->chart && !pop_model_column_count(model))
        return pop_error_set(error, POP_EINPUT, "%s has no statistics for --chart to draw", id);
    if (job->agents->file && !pop_model_has_agents(model) &&
        pop_model_part(model, POP_GRID_PART, 0) == POP_NONE)
        return pop_error_set(error, POP_EINPUT,
                             "%s has no population or grid for --agents to write", id);
    if (job->picture->file && isatty(fileno(job->picture->file)))
        return pop_error_set(error, POP_EINPUT, "a terminal cannot show a PNG; name a file");
    if (job->request->json && job->past->file == stdout)
        return pop_error_set(
            error, POP_EINPUT,
            "--history and --json would both write to standard output; name a file");
    if (job->request->json && (job->agents->file == stdout || job->picture->file == stdout))
        return pop_error_set(error, POP_EINPUT,
                             "%s and --json would both write to standard output; name a file",
                             job->agents->file == stdout ? "--agents" : "--picture");
    return POP_OK;
}

static pop_status prepare(run *job, cli_request *request, pop_error *error) {
    pop_status status =
        cli_outputs_open(request->outputs, CLI_OUTPUT_COUNT, &request->scenario, error);
    if (status || (status = refuse_impossible(job, error)) ||
        (status = cli_scenario_read(&request->scenario, error)))
        return status;
    job->progress = cli_progress_create();
    for (int i = 0; i < CLI_OUTPUT_COUNT; i++) {
        FILE *file = request->outputs[i].output.file;
        job->results_taken |= file == stdout;
        if (file)
            cli_progress_give_way(&job->progress, file);
    }
    cli_progress_stage(&job->progress, "building");
    status = cli_scenario_build(&request->scenario, &job->sim, &job->timing.build_seconds, error);
    if (status || !request->traced)
        return status;
    return pop_trace_start(job->traced->file, job->sim, request->traced, &job->trace, error);
}

static pop_status end_row(const run *job, pop_output *output, pop_error *error) {
    if (job->flush_due)
        fflush(output->file);
    return pop_output_check(output, error);
}

static pop_status on_sample(void *context, uint64_t tick, const double *columns, pop_error *error) {
    run *job = context;
    if (job->request->chart)
        cli_history_add(&job->history, tick, columns);
    pop_status status = POP_OK;
    if (job->stats->file) {
        pop_stats_write_row(job->stats->file, pop_sim_model(job->sim), tick, columns);
        status = end_row(job, job->stats, error);
    }
    if (job->traced->file && !status &&
        !(status = pop_trace_write(job->traced->file, job->sim, &job->trace, error)))
        status = end_row(job, job->traced, error);
    job->flush_due = false;
    return status;
}

static void on_progress(void *context, uint64_t tick) {
    run *job = context;
    job->flush_due = true;
    cli_progress_tick(&job->progress, tick, job->request->steps);
}

static void on_event(void *context, const pop_event *event, uint64_t tick) {
    run *job = context;
    if (!event->when)
        return;
    cli_progress_clear(&job->progress);
    fprintf(stderr, "tick %" PRIu64 ": %s, so %s%s%s\n", tick, event->when, event->id,
            event->value ? "=" : "", event->value ? event->value : "");
}

static pop_status step(run *job, pop_error *error) {
    const cli_request *request = job->request;
    pop_plan plan = {.until = request->steps,
                     .sample =
                         job->stats->file || request->chart || request->traced ? on_sample : NULL,
                     .every = request->every,
                     .happened = on_event,
                     .progress = on_progress,
                     .context = job,
                     .stop = &cli_stop_signal};
    pop_scenario_fill_plan(request->scenario.given, &plan);
    cli_signals_defer();
    cli_history_start(&job->history, request->scenario.model);
    if (job->stats->file)
        pop_stats_write_header(job->stats->file, request->scenario.model);
    job->flush_due = true;
    cli_progress_stage(&job->progress, "running");
    return pop_sim_run(job->sim, &plan, &job->timing.step_seconds, error);
}

static pop_status write_final_state(run *job, pop_error *error) {
    pop_status status = POP_OK;
    if (job->agents->file) {
        cli_progress_stage(&job->progress, "writing agents");
        if (!(status = pop_agents_write(job->agents->file, job->sim, error)))
            status = pop_output_commit(job->agents, error);
    }
    uint64_t records;
    if (job->past->file && !status) {
        cli_progress_stage(&job->progress, "writing history");
        if (!(status = pop_history_write(job->past->file, job->sim, &records, error)))
            status = pop_output_commit(job->past, error);
        job->past_is_empty = !records;
    }
    if (job->picture->file && !status) {
        cli_progress_stage(&job->progress, "drawing");
        if (!(status =
                  pop_sim_write_png(job->sim, job->picture->file, &job->request->picture, error)))
            status = pop_output_commit(job->picture, error);
    }
    return status;
}

static pop_status print_results(run *job, pop_error *error) {
    bool json = job->request->json;
    cli_progress_clear(&job->progress);
    if (job->past_is_empty)
        fputs("populace: the history is empty; a model keeps one by calling pop_record\n", stderr);
    if (job->request->traced && !job->trace.rows)
        fprintf(stderr, "populace: the trace is empty; agent %s %s\n", job->request->traced,
                job->trace.born ? "was not alive at any sampled tick" : "was never born");
    if (job->request->chart)
        cli_chart_print(&job->history, json || job->results_taken ? stderr : stdout);
    return json || !job->results_taken ? cli_report(job->sim, job->timing, json, error) : POP_OK;
}

/* Ends a run that `outcome` describes, and keeps what is worth keeping. */
static pop_status finish(run *job, pop_status outcome, pop_error *error) {
    bool has_rows = job->stats->file && !ferror(job->stats->file);
    bool rows_in_file = has_rows && job->stats->file != stdout;
    pop_status status = has_rows ? pop_output_commit(job->stats, error) : POP_OK;
    if (status)
        return status;
    if (outcome == POP_OK || outcome == POP_ESTOPPED) {
        if ((status = write_final_state(job, error)) || (status = print_results(job, error)))
            return status;
        if (cli_stop_signal)
            outcome = pop_error_set(error, POP_ESTOPPED, "stopped at tick %" PRIu64 " of %" PRIu64,
                                    pop_tick(job->sim), job->request->steps);
    }
    if (outcome && rows_in_file)
        pop_error_append(error, "; the rows so far are in %s",
                         job->request->outputs[CLI_STATS].path);
    return outcome;
}

pop_status cli_request_run(cli_request *request, pop_error *error) {
    run job = {.request = request,
               .stats = &request->outputs[CLI_STATS].output,
               .agents = &request->outputs[CLI_AGENTS].output,
               .picture = &request->outputs[CLI_PICTURE].output,
               .past = &request->outputs[CLI_HISTORY].output,
               .traced = &request->outputs[CLI_TRACE].output};
    pop_status status = prepare(&job, request, error);
    if (!status) {
        status = finish(&job, step(&job, error), error);
        /* The input was accepted, so whatever went wrong since is a failure of the run. */
        if (status == POP_EINPUT || status == POP_ENOMEM)
            status = POP_EMODEL;
    }
    cli_progress_clear(&job.progress);
    for (int i = 0; i < CLI_OUTPUT_COUNT; i++)
        pop_output_discard(&request->outputs[i].output);
    pop_sim_free(job.sim);
    return status;
}
