#include "base/error.h"
#include "base/text.h"
#include "cli/compare_report.h"
#include "cli/models.h"
#include "cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_RUNS = 300, DEFAULT_STEPS = 100, MOST_RUNS = 100000000, NO_EXPECTATION = 99 };

typedef struct {
    cli_scenario shared, sides[2];
    pop_scenario *own[2]; /**< what is given for one side alone */
    uint64_t runs, steps; /**< 0 until given */
    const char *measures;
    pop_tolerance tolerance;
    unsigned expected;
    bool json;
    pop_run_table *tables[2];
    pop_comparison *comparison;
    cli_progress progress;
} compare;

static pop_status take_tolerance(const cli_option *option, char *text, pop_error *error) {
    pop_tolerance *tolerance = option->target;
    char number[64];
    int length = (int)strspn(text, "0123456789.eE+-");
    const char *unit = text + length + strspn(text + length, " ");
    snprintf(number, sizeof number, "%.*s", length, text);
    tolerance->of_mean = strcmp(unit, "%") == 0;
    if (!pop_number_parse(number, &tolerance->amount) || tolerance->amount <= 0 ||
        !(tolerance->of_mean || strcasecmp(unit, "sd") == 0))
        return pop_error_set(error, POP_EINPUT,
                             "--tolerance takes a share of the mean, like 5%%, or a number of "
                             "standard deviations, like 0.5sd, not \"%s\"",
                             text);
    tolerance->amount /= tolerance->of_mean ? 100 : 1;
    return POP_OK;
}

/* Any other word is taken for a model's id, so that a misspelt one gets its nearest match. */
static bool names_a_file(const char *name) {
    for (size_t i = 0; pop_shipped_id(i); i++)
        if (strcmp(name, pop_shipped_id(i)) == 0)
            return false;
    const char *extension = strrchr(name, '.');
    return extension ? !cli_names_model_source(name) : strchr(name, '/') || access(name, F_OK) == 0;
}

static bool changes_a_model(const pop_scenario *given) {
    return pop_scenario_entry_at(given, 0);
}

static pop_status take_for_side(const cli_option *option, char *text, pop_error *error) {
    const char *key = strncmp(option->name, "--set", strlen("--set")) == 0 ? "set" : "act";
    return pop_scenario_add(*(pop_scenario **)option->target, key, text, error);
}

static pop_status refuse_pipes(const pop_scenario *given, pop_error *error) {
    const pop_scenario_entry *entry;
    struct stat file;
    for (size_t i = 0; (entry = pop_scenario_entry_at(given, i)); i++)
        if (entry->file && stat(entry->file, &file) == 0 && S_ISFIFO(file.st_mode))
            return pop_error_set(error, POP_EINPUT, "each side reads %s, so it cannot be a pipe",
                                 entry->file);
    return POP_OK;
}

static pop_status add_entries(pop_scenario *to, const pop_scenario *from, pop_error *error) {
    pop_status status = POP_OK;
    const pop_scenario_entry *entry;
    for (size_t i = 0; !status && (entry = pop_scenario_entry_at(from, i)); i++)
        status = pop_scenario_add(to, entry->key->name, entry->value, error);
    return status;
}

static pop_status settle_options(compare *job, pop_error *error) {
    job->sides[0].model_name = job->shared.model_name;
    job->sides[1].model_name = job->shared.second_operand;
    int files = 0;
    for (int i = 0; i < 2; i++) {
        if (!names_a_file(job->sides[i].model_name))
            continue;
        files++;
        if (changes_a_model(job->own[i]))
            return pop_error_set(
                error, POP_EINPUT,
                "%s is a file of results, which --set-%c and --act-%c cannot change",
                job->sides[i].model_name, "ab"[i], "ab"[i]);
    }
    if (files == 2 && (changes_a_model(job->shared.given) || job->runs || job->steps))
        return pop_error_set(error, POP_EINPUT,
                             "both sides are files of results, so nothing is run; leave out "
                             "--runs, --steps and the models' settings");
    if (files == 1 && !job->steps)
        return pop_error_set(error, POP_EINPUT,
                             "give --steps: the number of ticks in each of the file's runs");
    job->runs = job->runs ? job->runs : DEFAULT_RUNS;
    job->steps = job->steps ? job->steps : DEFAULT_STEPS;
    return files ? POP_OK : refuse_pipes(job->shared.given, error);
}

static pop_status open_side(compare *job, int index, pop_error *error) {
    cli_scenario *side = &job->sides[index];
    if (names_a_file(side->model_name))
        return pop_run_table_read(side->model_name, &job->tables[index], error);
    side->isa = job->shared.isa;
    side->threads = job->shared.threads;
    pop_status status = pop_scenario_create(&side->given, error);
    if (status || (status = add_entries(side->given, job->shared.given, error)) ||
        (status = add_entries(side->given, job->own[index], error)) ||
        (status = cli_scenario_open(side, job->steps, error)))
        return status;
    return pop_run_table_create(side->model, (uint32_t)job->runs, &job->tables[index], error);
}

/* Both sides read the same files, so one report is enough. */
static pop_status read_sides(compare *job, pop_error *error) {
    cli_scenario *a = &job->sides[0], *b = &job->sides[1];
    pop_status status = a->model ? cli_scenario_read(a, error) : POP_OK;
    if (status || !b->model)
        return status;
    return a->model ? pop_scenario_read(b->given, error) : cli_scenario_read(b, error);
}

static void show_progress(void *context, uint32_t runs_done) {
    compare *job = context;
    cli_progress_tick(&job->progress, runs_done, job->runs);
}

static pop_status run_side(compare *job, int index, pop_error *error) {
    const cli_scenario *side = &job->sides[index];
    if (!side->model)
        return POP_OK;
    pop_plan plan = cli_scenario_plan(side);
    pop_replicates replicates = {.options = cli_scenario_options(&job->shared),
                                 .scenario = side->given,
                                 .steps = job->steps,
                                 .events = plan.events,
                                 .event_count = plan.event_count,
                                 .stop_when = plan.stop_when,
                                 .progress = show_progress,
                                 .context = job};
    job->progress = cli_progress_create();
    job->progress.unit = index ? "B: run" : "A: run";
    cli_progress_stage(&job->progress, index ? "Running B" : "Running A");
    pop_error cause;
    pop_status status = pop_run_table_fill(job->tables[index], side->model, &replicates, &cause);
    cli_progress_clear(&job->progress);
    return status ? pop_error_set(error, status, "side %c: %s", "AB"[index], cause.message)
                  : POP_OK;
}

static pop_status report(const compare *job, pop_error *error) {
    cli_compare_report found = {job->sides, job->comparison, job->tolerance, job->shared.seed,
                                job->steps};
    pop_status status = POP_OK;
    if (job->json)
        status = cli_compare_print_json(&found, error);
    else
        cli_compare_print(&found);
    if (!status && job->expected != NO_EXPECTATION && job->expected != job->comparison->verdict)
        return pop_error_set(error, POP_EMODEL, "the verdict is \"%s\", not \"%s\"",
                             pop_agreement_name(job->comparison->verdict),
                             pop_agreement_name((pop_agreement)job->expected));
    return status;
}

static pop_status compare_sides(compare *job, pop_error *error) {
    pop_status status;
    if ((status = settle_options(job, error)) || (status = open_side(job, 0, error)) ||
        (status = open_side(job, 1, error)) ||
        (status = pop_comparison_create(job->tables[0], job->tables[1], job->measures,
                                        &job->comparison, error)) ||
        (status = read_sides(job, error)))
        return status;
    if (!job->measures)
        cli_compare_note_unpaired(job->comparison);
    if ((status = run_side(job, 0, error)) || (status = run_side(job, 1, error)))
        return status;
    pop_comparison_judge(job->comparison, job->tolerance);
    return report(job, error);
}

static pop_status run(const cli_command *command, int argc, char **argv, pop_error *error) {
    compare job = {.tolerance = {.amount = 0.5}, .expected = NO_EXPECTATION};
    pop_scenario **a = &job.own[0], **b = &job.own[1];
    const char *const verdicts[] = {pop_agreement_name(POP_AGREE), pop_agreement_name(POP_DIFFER),
                                    NULL};
    const cli_option options[] = {
        CLI_CUSTOM("--set-a", "ID=VALUE[@WHEN]", "--set for A alone", take_for_side, (void *)a),
        CLI_CUSTOM("--set-b", "ID=VALUE[@WHEN]", "--set for B alone", take_for_side, (void *)b),
        CLI_CUSTOM("--act-a", "ID@WHEN", "--act for A alone", take_for_side, (void *)a),
        CLI_CUSTOM("--act-b", "ID@WHEN", "--act for B alone", take_for_side, (void *)b),
        CLI_COUNT("--runs", "N", "runs of each model (default 300)", &job.runs, 2, MOST_RUNS),
        CLI_COUNT("--steps", "N", "ticks in each run (default 100)", &job.steps, 1, INT64_MAX),
        CLI_TEXT("--measures", "ID,ID", "only these, such as infected.max, infected or final",
                 &job.measures),
        CLI_CUSTOM("--tolerance", "AMOUNT", "how close is close enough: 5% or 0.5sd (default)",
                   take_tolerance, &job.tolerance),
        CLI_CHOICE("--expect", "VERDICT", "agree or differ: exit with 1 on any other verdict",
                   &job.expected, verdicts),
        CLI_FLAG("--json", "print a JSON object", &job.json),
        {0}};
    pop_status status;
    if (!(status = pop_scenario_create(a, error)) && !(status = pop_scenario_create(b, error)) &&
        !(status = cli_scenario_parse(&job.shared, command, argc, argv, options, error)))
        status = compare_sides(&job, error);
    pop_comparison_free(job.comparison);
    for (int i = 0; i < 2; i++) {
        pop_run_table_free(job.tables[i]);
        pop_scenario_free(job.own[i]);
        cli_scenario_close(&job.sides[i]);
    }
    cli_scenario_close(&job.shared);
    return status;
}

const cli_command cli_compare = {
    .name = "compare",
    .operand = "A B",
    .summary = "Test whether two models, settings or CSV files of runs agree",
    .examples = "  populace compare virus_network virus_network --set-b recovery_chance=0.055\n"
                "  populace compare flu.c faster_flu.c --runs 1000 --tolerance 2% --expect agree\n"
                "  populace compare flu.c netlogo_runs.csv --steps 200\n",
    .run = run,
};
