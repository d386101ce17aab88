/* What the commands for studies print. */
#include "cli/study.h"

#include "base/text.h"
#include "cli/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

pop_status cli_study_print_estimate(const pop_study *study, pop_crew *crew, pop_error *error) {
    const pop_study_outline *outline = pop_study_describe(study);
    pop_estimate cost;
    pop_status status = pop_crew_estimate(crew, &cost, error);
    if (status)
        return status;
    printf("runs    %s%s: %s with %s of %s\n", outline->is_search ? "at most " : "",
           cli_format_number((double)outline->run_count).text,
           pop_count_format(outline->point_count, "point").text,
           pop_count_format(outline->replicates, "replicate").text,
           pop_count_format(outline->steps, "tick").text);
    printf("time    about %s here, with %s at once (%s each on one thread)\n",
           cli_format_seconds(cost.seconds).text, pop_count_format(cost.workers, "run").text,
           cli_format_seconds(cost.run_seconds).text);
    printf("memory  about %s\n", cli_format_bytes(cost.memory_bytes).text);
    printf("disk    about %s\n", cli_format_bytes(cost.disk_bytes).text);
    if (cost.failures)
        fprintf(stderr, "%u of %s failed, so this is a poor guess: %s\n", cost.failures,
                pop_count_format(cost.trials, "trial run").text, cost.failure);
    return POP_OK;
}

/* Quoted for a POSIX shell, where it needs to be. */
static void print_word(FILE *file, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@:,./";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fprintf(file, " %s", quote);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", file);
        else
            fputc(*word, file);
    fputs(quote, file);
}

pop_status cli_study_print_command(FILE *file, pop_results *results, uint64_t point, uint64_t seed,
                                   pop_error *error) {
    const pop_results_outline *outline = pop_results_describe(results);
    pop_scenario *scenario;
    pop_status status = pop_results_scenario(results, point, &scenario, error);
    if (status)
        return status;
    fputs("populace run", file);
    print_word(file, outline->model);
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++) {
        fprintf(file, " --%s", entry->key->name);
        if (entry->key->form)
            print_word(file, entry->value);
    }
    fprintf(file, " --steps %" PRIu64 " --seed %" PRIu64 "\n", outline->steps, seed);
    pop_scenario_free(scenario);
    return POP_OK;
}

typedef struct {
    const pop_results_outline *outline;
    uint64_t point, seed; /**< of the first run that failed */
    double cells_filled;
} outcome;

static void print_failure(void *context, const pop_results_run *run) {
    outcome *self = context;
    self->point = run->point.index;
    self->seed = run->seed;
    fprintf(stderr, "The first is %s:%" PRIu32 ": %s\nTo run it alone: ", run->point.name,
            run->replicate, run->reason);
}

static void print_if_best(void *context, const pop_results_trial *trial) {
    outcome *self = context;
    self->cells_filled = trial->best_so_far;
    if (!trial->is_best)
        return;
    printf("The best point is %s:\n", trial->point.name);
    for (uint32_t i = 0; i < self->outline->factor_count; i++)
        printf("  %s = %s\n", self->outline->factors[i], trial->point.levels[i]);
    printf("Its objective is %s", cli_format_number(trial->outputs[0]).text);
    if (!isnan(trial->confirmed))
        printf(", and %s on fresh seeds (standard error %s)",
               cli_format_number(trial->confirmed).text,
               cli_format_number(trial->confirmed_error).text);
    puts(".");
}

static pop_status print_search(pop_results *results, outcome *self, pop_error *error) {
    pop_status status = pop_results_trials(results, 0, 0, print_if_best, self, error);
    if (!status && self->outline->is_pattern)
        printf("It filled %s of the grid.\n",
               pop_count_format((uint64_t)fmax(self->cells_filled, 0), "cell").text);
    return status;
}

static pop_status print_outcome(const char *folder, pop_results *results, pop_error *error) {
    outcome self = {.outline = pop_results_describe(results)};
    pop_results_counts counts;
    pop_status status = pop_results_count(results, &counts, error);
    if (status)
        return status;
    printf("%s holds %s: runs.csv, summary.csv%s%s.\n", folder,
           pop_count_format(counts.done, "run").text, self.outline->is_search ? ", search.csv" : "",
           self.outline->series_count ? ", series.csv" : "");
    if (self.outline->is_search)
        status = print_search(results, &self, error);
    if (status || !counts.failed)
        return status;
    cli_runs_failed = true;
    fflush(stdout);
    fprintf(stderr, "%s failed; runs.csv has the reasons, and --retry does them again.\n",
            pop_count_format(counts.failed, "run").text);
    status = pop_results_runs(results, &(pop_results_query){.most = 1, .only_failed = true},
                              print_failure, &self, error);
    return status ? status : cli_study_print_command(stderr, results, self.point, self.seed, error);
}

pop_status cli_study_print_outcome(const char *folder, pop_error *error) {
    pop_results *results;
    pop_status status = pop_results_open(folder, &results, error);
    if (!status)
        status = print_outcome(folder, results, error);
    pop_results_close(results);
    return status;
}
