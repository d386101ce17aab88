#include "cli/run.h"

#include "base/error.h"
#include "base/parallel.h"
#include "cli/chart.h"
#include "cli/report.h"
#include "cli/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/** An output that was asked for. */
typedef struct {
    const cli_output_kind *kind;
    cli_output *output;
    bool streams;
} chosen;

typedef struct {
    cli_job job; /**< first, so that a job is its run */
    chosen outputs[CLI_MOST_OUTPUTS], *end;
    cli_timing timing;
    pop_chart *chart;   /**< for the terminal */
    bool results_taken; /**< whether an output goes to standard output */
    bool flush_due;     /**< so that whoever reads a pipe sees a slow run's rows as they come */
} run;

static pop_status prepare_output(run *self, const chosen *next, pop_error *error) {
    const cli_output_kind *kind = next->kind;
    FILE *file = next->output->output.file;
    if (file && kind->is_binary && isatty(fileno(file)))
        return pop_error_set(error, POP_EINPUT,
                             "a terminal cannot show what %s writes; name a file", kind->option);
    if (file == stdout && self->job.request->json && !kind->shares_output)
        return pop_error_set(error, POP_EINPUT,
                             "%s and --json would both write to standard output; name a file",
                             kind->option);
    self->results_taken |= file == stdout;
    if (file)
        cli_progress_give_way(&self->job.progress, file);
    return kind->prepare ? kind->prepare(&self->job, next->output, error) : POP_OK;
}

static const cli_output_kind *kind_of(cli_request *request, const cli_output *output) {
    return &cli_output_kinds[cli_request_output(request, output->option) - request->outputs];
}

static pop_status prepare(run *self, pop_error *error) {
    cli_request *request = self->job.request;
    if (request->chart && pop_chart_create(request->scenario.model, &self->chart, error))
        return error->status;
    pop_status status =
        cli_outputs_open(request->outputs, request->output_count, &request->scenario, error);
    for (size_t i = 0; i < request->output_count && !status; i++) {
        cli_output *output = &request->outputs[i];
        const cli_output_kind *kind = kind_of(request, output);
        if (!output->path)
            continue;
        *self->end =
            (chosen){kind, output, kind->streams && (output->every || !kind->every_option)};
        status = prepare_output(self, self->end++, error);
    }
    return status ? status : cli_scenario_read(&request->scenario, error);
}

static pop_status build(run *self, pop_error *error) {
    cli_job *job = &self->job;
    cli_progress_stage(&job->progress, "building");
    double start = pop_seconds();
    pop_status status =
        pop_scenario_build(job->request->scenario.given, &job->options, &job->sim, error);
    self->timing.build_seconds = pop_seconds() - start;
    if (status)
        return status;
    job->first_tick = pop_tick(job->sim);
    if (job->first_tick > job->request->steps)
        return pop_error_set(error, POP_EINPUT,
                             "the checkpoint is at tick %" PRIu64 ", and --steps N runs until tick "
                             "N; raise --steps from %" PRIu64,
                             job->first_tick, job->request->steps);
    job->progress.first_tick = job->first_tick;
    for (const chosen *next = self->outputs; next < self->end && !status; next++)
        if (next->kind->start)
            status = next->kind->start(job, next->output, error);
    return status;
}

static pop_status end_rows(const run *self, pop_output *output, pop_error *error) {
    if (!output->file)
        return POP_OK;
    if (self->flush_due)
        fflush(output->file);
    return pop_output_check(output, error);
}

/* A file that goes on from an earlier run gets only the rows that one whole run would have. */
static bool is_due(const run *self, const cli_output *output, uint64_t every) {
    uint64_t tick = pop_tick(self->job.sim);
    return tick % every == 0 || (tick == self->job.first_tick && !output->continued);
}

static pop_status on_sample(void *context, uint64_t tick, const double *columns, pop_error *error) {
    run *self = context;
    if (self->job.request->chart)
        pop_chart_add(self->chart, tick, columns);
    pop_status status = POP_OK;
    for (const chosen *next = self->outputs; next < self->end && !status; next++)
        if (next->kind->sample &&
            (tick != self->job.first_tick || tick == self->job.request->steps ||
             is_due(self, next->output, self->job.request->every)) &&
            !(status = next->kind->sample(&self->job, next->output, columns, error)))
            status = end_rows(self, &next->output->output, error);
    self->flush_due = false;
    return status;
}

/* The last tick's writes are left to `finish`. */
static pop_status on_visit(void *context, uint64_t tick, uint64_t *next_visit, pop_error *error) {
    run *self = context;
    pop_status status = POP_OK;
    for (const chosen *next = self->outputs; next_visit && next < self->end && !status; next++) {
        uint64_t every = next->output->every;
        if (!every)
            continue;
        if (tick - tick % every + every < *next_visit)
            *next_visit = tick - tick % every + every;
        if (is_due(self, next->output, every) &&
            !(status = next->kind->write(&self->job, next->output, error)))
            status = end_rows(self, &next->output->output, error);
    }
    return status;
}

static void on_progress(void *context, uint64_t tick) {
    run *self = context;
    self->flush_due = true;
    cli_progress_tick(&self->job.progress, tick, self->job.request->steps);
}

static void on_event(void *context, const pop_event *event, uint64_t tick) {
    run *self = context;
    if (!event->when)
        return;
    cli_progress_clear(&self->job.progress);
    fprintf(stderr, "tick %" PRIu64 ": %s, so %s%s%s\n", tick, event->when, event->id,
            event->value ? "=" : "", event->value ? event->value : "");
}

static pop_status step(run *self, pop_error *error) {
    const cli_request *request = self->job.request;
    pop_plan plan = {.until = request->steps,
                     .sample = request->chart ? on_sample : NULL,
                     .every = request->every,
                     .visit = on_visit,
                     .happened = on_event,
                     .progress = on_progress,
                     .context = self,
                     .stop = &cli_stop_signal};
    for (const chosen *next = self->outputs; next < self->end; next++) {
        plan.sample = next->kind->sample ? on_sample : plan.sample;
        if (next->streams)
            cli_signals_keep_on_crash(&next->output->output);
    }
    pop_scenario_fill_plan(request->scenario.given, &plan);
    cli_signals_defer();
    self->flush_due = true;
    cli_progress_stage(&self->job.progress, "running");
    return pop_sim_run(self->job.sim, &plan, &self->timing.step_seconds, error);
}

/* One output's failure must not cost the others, a checkpoint least of all. */
static pop_status write_last(run *self, pop_error *error) {
    pop_status first_failure = POP_OK;
    self->job.has_ended = true;
    for (const chosen *next = self->outputs; next < self->end; next++) {
        pop_error *told = first_failure ? NULL : error;
        if (next->kind->stage)
            cli_progress_stage(&self->job.progress, next->kind->stage);
        pop_status status =
            next->kind->write ? next->kind->write(&self->job, next->output, told) : POP_OK;
        if (!status && next->output->output.file)
            status = pop_output_commit(&next->output->output, told);
        next->output->past.is_kept &= !status;
        first_failure = first_failure ? first_failure : status;
    }
    return first_failure;
}

static pop_status print_results(run *self, pop_error *error) {
    bool json = self->job.request->json;
    cli_progress_clear(&self->job.progress);
    if (self->job.request->chart)
        cli_chart_print(self->chart, json || self->results_taken ? stderr : stdout);
    return json || !self->results_taken ? cli_report(self->job.sim, self->timing, json, error)
                                        : POP_OK;
}

/* Ends a run that `outcome` describes, and keeps what is worth keeping. */
static pop_status finish(run *self, pop_status outcome, pop_error *error) {
    const char *kept[CLI_MOST_OUTPUTS];
    size_t kept_count = 0;
    bool failed = outcome != POP_OK && outcome != POP_ESTOPPED;
    for (const chosen *next = self->outputs; next < self->end; next++) {
        pop_output *output = &next->output->output;
        if (next->streams && output->file && output->file != stdout && !ferror(output->file) &&
            !(failed && pop_output_commit(output, NULL)))
            kept[kept_count++] = next->output->path;
    }
    pop_status status = failed ? POP_OK : write_last(self, error);
    if (status || (!failed && (status = print_results(self, error))))
        return status;
    if (!failed && cli_stop_signal)
        outcome = pop_error_set(error, POP_ESTOPPED, "stopped at tick %" PRIu64 " of %" PRIu64,
                                pop_tick(self->job.sim), self->job.request->steps);
    const char *saved = cli_request_output(self->job.request, "--save")->path;
    if (outcome == POP_ESTOPPED && saved)
        pop_error_append(error, "; to go on, add --resume %s", saved);
    for (size_t i = 0; outcome && i < kept_count; i++)
        pop_error_append(error, "%s%s", i ? " and " : "; the rows so far are in ", kept[i]);
    return outcome;
}

pop_status cli_job_publish_rows(cli_job *job, pop_error *error) {
    const run *self = (const run *)job;
    pop_status status = POP_OK;
    for (const chosen *next = self->outputs; next < self->end && !status; next++)
        if (next->streams && next->output->output.file)
            status = pop_output_publish(&next->output->output, error);
    return status;
}

pop_status cli_request_run(cli_request *request, pop_error *error) {
    run self = {.job = {.request = request,
                        .options = cli_scenario_options(&request->scenario),
                        .progress = cli_progress_create()}};
    self.end = self.outputs;
    pop_status status = prepare(&self, error);
    if (!status && !(status = build(&self, error))) {
        status = finish(&self, step(&self, error), error);
        /* The input was accepted, so whatever went wrong since is a failure of the run. */
        if (status == POP_EINPUT || status == POP_ENOMEM)
            status = POP_EMODEL;
    }
    cli_progress_clear(&self.job.progress);
    cli_signals_keep_on_crash(NULL);
    for (size_t i = 0; i < request->output_count; i++) {
        cli_output *output = &request->outputs[i];
        const cli_output_kind *kind = kind_of(request, output);
        if (output->kept)
            (kind->release ? kind->release : free)(output->kept);
        pop_output_discard(&output->output);
    }
    pop_chart_free(self.chart);
    pop_sim_free(self.job.sim);
    return status;
}
