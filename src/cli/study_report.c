/* What a finished study holds, and the command that repeats a run. */
#include "cli/study.h"

#include "base/text.h"
#include "cli/format.h"
#include "cli/json.h"
#include "io/files/output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

pop_status cli_study_print_command(FILE *file, pop_results *results, uint64_t point, uint64_t seed,
                                   pop_error *error) {
    const pop_results_outline *outline = pop_results_describe(results);
    pop_scenario *scenario;
    pop_status status = pop_results_scenario(results, point, &scenario, error);
    if (status)
        return status;
    fputs("populace run ", file);
    pop_output_shell_word(file, outline->model);
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++) {
        fprintf(file, " --%s%s", entry->key->name, entry->key->form ? " " : "");
        if (entry->key->form)
            pop_output_shell_word(file, entry->value);
    }
    fprintf(file, " --steps %" PRIu64 " --seed %" PRIu64 "\n", outline->steps, seed);
    pop_scenario_free(scenario);
    return POP_OK;
}

typedef struct {
    const pop_results_outline *outline;
    uint64_t point, seed; /**< of the first run that failed */
    uint64_t cells_filled;
    bool has_trials, has_best, as_json;
    json_t *json;
} outcome;

static void print_failure(void *context, const pop_results_run *run) {
    outcome *self = context;
    self->point = run->point.index;
    self->seed = run->seed;
    fprintf(stderr, "The first is %s:%" PRIu32 ": %s\nTo run it alone: ", run->point.name,
            run->replicate, run->reason);
}

static void print_best(const pop_results_outline *outline, const pop_results_trial *trial) {
    printf("The best point is %s:\n", trial->point.name);
    for (uint32_t i = 0; i < outline->factor_count; i++)
        printf("  %s = %s\n", outline->factors[i], trial->point.levels[i]);
    printf("Its objective is %s", cli_format_number(trial->outputs[0]).text);
    if (!isnan(trial->confirmed))
        printf(", and %s on fresh seeds (standard error %s)",
               cli_format_number(trial->confirmed).text,
               cli_format_number(trial->confirmed_error).text);
    puts(".");
}

static json_t *best_json(const pop_results_outline *outline, const pop_results_trial *trial) {
    json_t *levels = json_object();
    for (uint32_t i = 0; i < outline->factor_count; i++)
        levels = pop_json_set(levels, outline->factors[i],
                              outline->factor_has_labels[i] || isinf(trial->point.values[i])
                                  ? pop_json_text(trial->point.levels[i])
                                  : pop_json_number(trial->point.values[i]));
    return json_pack("{ss so so so so}", "point", trial->point.name, "levels", levels, "objective",
                     pop_json_number(trial->outputs[0]), "confirmed",
                     pop_json_number(trial->confirmed), "confirmed_error",
                     pop_json_number(trial->confirmed_error));
}

static void note_trial(void *context, const pop_results_trial *trial) {
    outcome *self = context;
    if (self->outline->is_pattern)
        self->cells_filled = (uint64_t)fmax(trial->best_so_far, 0);
    self->has_trials = true;
    self->has_best |= trial->is_best;
    if (trial->is_best && self->as_json)
        self->json = pop_json_set(self->json, "best", best_json(self->outline, trial));
    else if (trial->is_best)
        print_best(self->outline, trial);
}

static pop_status report_search(pop_results *results, outcome *self, pop_error *error) {
    pop_status status = pop_results_trials(results, 0, 0, note_trial, self, error);
    if (status || self->has_best)
        return status;
    if (!self->outline->is_pattern) {
        self->json = pop_json_set(self->json, "best", json_null());
        fflush(stdout);
        if (self->has_trials)
            fputs(
                "No point has an objective: each has a run that failed, or that lacks the measure. "
                "See runs.csv.\n",
                stderr);
    } else if (self->as_json) {
        self->json = pop_json_set(self->json, "cells_filled", pop_json_count(self->cells_filled));
    } else {
        printf("It filled %s of the grid.\n", pop_count_format(self->cells_filled, "cell").text);
    }
    return POP_OK;
}

static pop_status report_failures(pop_results *results, uint64_t count, outcome *self,
                                  pop_error *error) {
    cli_runs_failed = true;
    fflush(stdout);
    fprintf(stderr, "%s failed; runs.csv has the reasons, and --retry does them again.\n",
            pop_count_format(count, "run").text);
    pop_status status = pop_results_runs(
        results, &(pop_results_query){.most = 1, .only_failed = true}, print_failure, self, error);
    return status ? status
                  : cli_study_print_command(stderr, results, self->point, self->seed, error);
}

static pop_status print_outcome(const char *folder, pop_results *results, bool json,
                                pop_error *error) {
    outcome self = {.outline = pop_results_describe(results), .as_json = json};
    pop_results_counts counts;
    pop_status status = pop_results_count(results, &counts, error);
    if (status)
        return status;
    if (!json)
        printf("%s holds %s: runs.csv, summary.csv%s%s.\n", folder,
               pop_count_format(counts.done, "run").text,
               self.outline->is_search ? ", search.csv" : "",
               self.outline->series_count ? ", series.csv" : "");
    else
        self.json = json_pack("{so so so so}", "folder", pop_json_text(folder), "points",
                              pop_json_count(counts.points), "runs", pop_json_count(counts.done),
                              "failed", pop_json_count(counts.failed));
    if (self.outline->is_search)
        status = report_search(results, &self, error);
    if (!status && json)
        status = cli_json_print(json_incref(self.json), error);
    json_decref(self.json);
    return status || !counts.failed ? status
                                    : report_failures(results, counts.failed, &self, error);
}

pop_status cli_study_print_outcome(const char *folder, bool json, pop_error *error) {
    pop_results *results;
    pop_status status = pop_results_open(folder, &results, error);
    if (!status)
        status = print_outcome(folder, results, json, error);
    pop_results_close(results);
    return status;
}
