/* The commands sweep and search, and the worker that they start. */
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/cluster.h"
#include "cli/format.h"
#include "cli/models.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/study.h"

#include <stdlib.h>
#include <sys/prctl.h>

typedef struct {
    cli_study_options options;
    cli_cluster cluster;
    cli_progress progress;
    pop_spec *spec;
    pop_model *model;
    pop_study *study;
    pop_crew *crew;
    pop_sweep *sweep;
} session;

static void show_progress(void *context) {
    session *self = context;
    if (!self->sweep)
        return;
    pop_sweep_progress now = pop_sweep_measure_progress(self->sweep);
    cli_progress_tick(&self->progress, now.done - now.earlier, now.total - now.earlier);
}

static pop_status plan(session *self, const cli_command *command, pop_error *error) {
    pop_status status;
    if ((status = cli_study_specify(&self->options, &self->spec, error)) ||
        (status = cli_model_open(pop_spec_model(self->spec), NULL, &self->model, error)) ||
        (status = pop_study_create(self->spec, self->model, &self->study, error)))
        return status;
    bool is_search = pop_study_describe(self->study)->is_search;
    if (is_search == (command == &cli_search))
        return POP_OK;
    return pop_error_set(error, POP_EINPUT,
                         is_search ? "this study is a search; use \"populace search\""
                                   : "this study has no \"search:\"; add one to its YAML file, or "
                                     "use \"populace sweep\"");
}

static pop_status run_into_folder(session *self, pop_error *error) {
    const char *folder = self->options.sweep.folder;
    double start = pop_seconds();
    cli_progress_stage(&self->progress, "Listing the runs");
    pop_status status = pop_sweep_open(self->study, &self->options.sweep, &self->sweep, error);
    cli_progress_clear(&self->progress);
    if (status)
        return status;
    pop_sweep_progress runs = pop_sweep_measure_progress(self->sweep);
    if (runs.earlier)
        fprintf(stderr, "%s has %s already.\n", folder, pop_count_format(runs.earlier, "run").text);
    cli_signals_defer();
    cli_progress_stage(&self->progress, "Running");
    status = cli_cluster_lead(&self->cluster, self->sweep, self->crew, error);
    runs = pop_sweep_measure_progress(self->sweep);
    if (status == POP_ESTOPPED)
        return pop_error_set(error, status, "stopped with %s of %s in %s; the same command goes on",
                             cli_format_number((double)runs.done).text,
                             pop_count_format(runs.total, "run").text, folder);
    if (status)
        return status;
    cli_progress_stage(&self->progress, "Writing the tables");
    status = pop_sweep_finish(self->sweep, error);
    cli_progress_clear(&self->progress);
    if (!status && runs.done > runs.earlier)
        fprintf(stderr, "Did %s in %s.\n", pop_count_format(runs.done - runs.earlier, "run").text,
                cli_format_seconds(pop_seconds() - start).text);
    return status ? status : cli_study_print_outcome(folder, self->options.json, error);
}

static pop_status lead(session *self, const cli_command *command, pop_error *error) {
    pop_status status = plan(self, command, error);
    if (status)
        return status;
    self->progress = cli_progress_create();
    self->progress.unit = "run";
    cli_progress_stage(&self->progress, "Starting");
    status = pop_crew_create(self->study, &self->options.crew, &self->crew, error);
    cli_progress_clear(&self->progress);
    if (status)
        return status;
    fputs(pop_crew_report(self->crew), stderr);
    return self->options.dry_run
               ? cli_study_print_estimate(self->study, self->crew, &self->options, error)
               : run_into_folder(self, error);
}

static pop_status run_study(const cli_command *command, int argc, char **argv, pop_error *error) {
    /* This link leads to the running program even if its file has been replaced. */
    const char *const worker[] = {"/proc/self/exe", cli_sweep_worker.name, NULL};
    session self = {.options.crew = {.worker_command = worker,
                                     .progress = show_progress,
                                     .context = &self,
                                     .stop = &cli_stop_signal}};
    pop_status status = cli_study_parse(&self.options, command, argc, argv, error);
    if (cli_python) {
        self.options.crew.worker_command = cli_python->sweep_worker;
        self.options.crew.model_text = self.options.sweep.model_text = cli_python->model_text;
    }
    pop_status joined =
        self.options.no_mpi ? POP_OK : cli_cluster_join(&self.cluster, argc, argv, error);
    status = joined ? joined : status;
    cli_cluster_share(&self.cluster, &self.options.crew);
    if (self.cluster.place.rank > 0) {
        cli_signals_defer();
        cli_cluster_follow(&self.cluster, &self.options.crew);
        status = POP_OK;
    } else if (!status) {
        status = lead(&self, command, error);
    }
    cli_progress_clear(&self.progress);
    pop_sweep_close(self.sweep);
    pop_crew_free(self.crew);
    cli_cluster_leave(&self.cluster);
    pop_study_free(self.study);
    pop_model_close(self.model);
    pop_spec_free(self.spec);
    free(self.options.entries);
    return status;
}

static pop_status serve(const cli_command *command, int argc, char **argv, pop_error *error) {
    (void)command, (void)argc, (void)argv;
    prctl(PR_SET_NAME, "populace-worker");
    return pop_crew_serve(NULL, NULL, error);
}

const cli_command cli_sweep = {
    "sweep", "STUDY", "Run a model, or a YAML file's, at many settings and seeds",
    "  populace sweep sir --vary infection_rate=0.1:0.5:0.1 --reps 20 --out rates\n"
    "  populace sweep study.yaml --dry-run\n"
    "  mpirun -n 64 populace sweep study.yaml --out results\n",
    .run = run_study};

const cli_command cli_search = {"search", "STUDY",
                                "Search for the settings that a YAML file asks for",
                                "  populace search fit.yaml --out fit\n"
                                "  populace search fit.yaml --budget 2000 --out fit\n",
                                .run = run_study};

const cli_command cli_sweep_worker = {.name = "sweep-worker", .run = serve};
