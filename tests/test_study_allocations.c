/* What test_allocations.c does, for plans, comparisons and a study's folder. After any failure the
 * same command must finish the study, with the tables of one that was never refused anything. */
#include "support/allocation_trials.h"
#include "support/sample_files.h"
#include "support/sims.h"

#include "base/cache.h"
#include "base/error.h"
#include "io/files/json.h"

#include <populace/results.h>
#include <populace/study.h>
#include <populace/sweep.h>

#include <inttypes.h>

static pop_model *model;

#define SMALL \
    "model: sir\nsteps: 3\nset: {grid_width: 8, grid_height: 8, initial_infected_pct: 0.2}\n"

static const char *const files[][2] = {
    {"points.csv", "infection_rate,recovery_rate\n0.1,0.2\n0.3,0.4\n"},
    {"cases.csv", "tick,infected\n1,20\n3,30\n"},
    {"rates.csv", "tick,recovery_rate\n0,0.1\n2,0.3\n"},
    {"runs.csv", "seed,infected.final,infected.max\n1,30,31\n2,35,35\n3,20,NA\n"},
    {"plan.yaml",
     SMALL "reps: &two 2\nstop: infected == 0\nevery: *two\nkeep-series: [infected]\n"
           "measures: [infected.max, {late: 'infected.mean(2:3)'}]\n"
           "observed: {file: cases.csv}\n"
           "blocks:\n"
           "  - vary: {infection_rate: '0.1:0.3:0.1', action.seed_outbreak: [1, never]}\n"
           "  - {design: latin-hypercube, samples: 3, vary: {recovery_rate: '0:1'}}\n"
           "  - points: points.csv\n"},
    {"sweep.yaml",
     SMALL "reps: 2\nmeasures: [infected.max]\nkeep-series: [infected]\n"
           "series: {recovery_rate: rates.csv}\nvary: {infection_rate: [0.1, 0.3]}\n"},
    {"search.yaml", SMALL "reps: 1\nvary: {infection_rate: '0:1'}\n"
                          "search: {method: genetic, maximize: infected.max, budget: 4}\n"}};

static pop_status read_study(const char *path, pop_study **study, pop_error *error) {
    pop_spec *spec = NULL;
    pop_status status = pop_spec_read(path, &spec, error);
    THEN(pop_spec_add(spec, "seed", "5", error));
    THEN(pop_study_create(spec, model, study, error));
    pop_spec_free(spec);
    return status;
}

static pop_status plan_and_run(const void *path, pop_error *error) {
    pop_study *study = NULL, *again = NULL;
    pop_spec *spec = NULL;
    pop_runner *runner = NULL;
    pop_run_result result;
    double values[POP_MAX_FACTORS];
    bool extended = true;
    pop_status status = read_study(path, &study, error);
    THEN(pop_spec_parse(pop_study_json(study), &spec, error));
    THEN(pop_study_create(spec, model, &again, error));
    THEN(pop_study_continues(again, pop_study_json(study), &extended, error));
    if (!THEN(pop_runner_create(again, &(pop_options){.threads = 1}, &runner, error)))
        pop_study_point(again, 2, values);
    pop_run_request request = {.values = values, .seed = 1, .keep_series = true};
    if (!THEN(pop_runner_run(runner, &request, &result, error)))
        fprintf(told, "%s %d %" PRIu64 " %a %zu", pop_study_json(again), extended,
                result.state_hash, result.measures[1], result.sample_count);
    pop_runner_free(runner);
    pop_study_free(again);
    pop_spec_free(spec);
    pop_study_free(study);
    return status;
}

TEST(a_study_is_planned) {
    expect_clean_failures(
        (allocation_job){.name = "plan", .run = plan_and_run, .given = "plan.yaml", .stride = 3});
}

static pop_status compare(const void *path, pop_error *error) {
    pop_run_table *ours = NULL, *theirs = NULL;
    pop_comparison *comparison = NULL;
    pop_setting settings[] = {{"grid_width", "8"}, {"grid_height", "8"}};
    pop_replicates replicates = {
        .options = {.threads = 1, .settings = settings, .setting_count = 2}, .steps = 3};
    pop_status status = pop_run_table_read(path, &theirs, error);
    THEN(pop_run_table_create(model, 3, &ours, error));
    THEN(pop_comparison_create(ours, theirs, NULL, &comparison, error));
    if (!THEN(pop_run_table_fill(ours, model, &replicates, error)))
        pop_comparison_judge(comparison, (pop_tolerance){.amount = 1});
    for (size_t i = 0; !status && i < comparison->row_count; i++)
        fprintf(told, "%s %a", comparison->rows[i].name, comparison->rows[i].test.p);
    pop_comparison_free(comparison);
    pop_run_table_free(ours);
    pop_run_table_free(theirs);
    return status;
}

TEST(runs_are_compared) {
    expect_clean_failures((allocation_job){.name = "compare", .run = compare, .given = "runs.csv"});
}

/* ---- The folder ---- */

static pop_study *stored;

static pop_status fill_folder(const void *options, pop_error *error) {
    pop_sweep *sweep = NULL;
    pop_crew *crew = NULL;
    pop_status status = pop_sweep_open(stored, options, &sweep, error);
    THEN(pop_crew_create(stored, &(pop_crew_options){.cores = 1}, &crew, error));
    THEN(pop_sweep_run(sweep, crew, error));
    /* A run that does not fit is stored as failed, for a retry to do again. */
    if (!status && pop_sweep_measure_progress(sweep).failed)
        status = pop_error_no_memory(error);
    THEN(pop_sweep_finish(sweep, error));
    pop_crew_free(crew);
    pop_sweep_close(sweep);
    return status;
}

static void tell_run(void *context POP_UNUSED, const pop_results_run *run) {
    fprintf(told, "%s %s %d %" PRIu64 " %a %zu", run->point.name, run->point.levels[0], run->status,
            run->state_hash, run->measures[0], run->sample_count);
}

static void tell_summary(void *context POP_UNUSED, const pop_results_summary *summary) {
    fprintf(told, "%s %a", summary->point.name, summary->measures->mean);
}

static void tell_band(void *context POP_UNUSED, const pop_band *band) {
    fprintf(told, "%a", band->quantiles[2]);
}

static void tell_trial(void *context POP_UNUSED, const pop_results_trial *trial) {
    fprintf(told, "%s %a", trial->point.name, trial->outputs[0]);
}

static pop_status read_folder(const void *folder, pop_error *error) {
    pop_results *results = NULL;
    pop_scenario *scenario = NULL;
    pop_results_counts counts;
    pop_results_query query = {.with_series = true, .order = POP_BY_MEASURE};
    pop_status status = pop_results_open(folder, &results, error);
    if (!THEN(pop_results_count(results, &counts, error)))
        fprintf(told, "%s %" PRIu64, pop_results_describe(results)->manifest, counts.done);
    THEN(pop_results_runs(results, &query, tell_run, NULL, error));
    THEN(pop_results_summarize(results, 0, 0, tell_summary, NULL, error));
    THEN(pop_results_describe(results)->is_search
             ? pop_results_trials(results, 0, 0, tell_trial, NULL, error)
             : pop_results_bands(results, 0, 0, tell_band, NULL, error));
    THEN(pop_results_scenario(results, 1, &scenario, error));
    for (size_t i = 0; !status && pop_scenario_entry_at(scenario, i); i++)
        fputs(pop_scenario_entry_at(scenario, i)->value, told);
    pop_scenario_free(scenario);
    pop_results_close(results);
    return status;
}

static const pop_sweep_options whole = {.folder = "out", .retry = true};

static void remove_folder(void) {
    pop_scratch_remove(whole.folder);
}

static bool tell_folder(pop_status status POP_UNUSED) {
    tell_file("out/summary.csv");
    tell_file("out/series.csv");
    tell_file("out/search.csv");
    tell_file("out/manifest.json");
    return !read_folder(whole.folder, NULL);
}

static pop_status merge(const void *shards, pop_error *error) {
    return pop_sweep_merge(whole.folder, shards, 2, false, &(pop_sweep_progress){0}, error);
}

static void try_folder(const char *path) {
    pop_error error;
    expect_ok(read_study(path, &stored, &error), &error);
    expect_clean_failures((allocation_job){.name = path,
                                           .run = fill_folder,
                                           .given = &whole,
                                           .before = remove_folder,
                                           .after = tell_folder,
                                           .repeated = true,
                                           .stride = 41});
    expect_clean_failures((allocation_job){
        .name = "reading", .run = read_folder, .given = whole.folder, .stride = 7});
}

TEST(a_sweep_is_stored_and_read) {
    try_folder("sweep.yaml");
}

TEST(a_search_is_stored_and_read) {
    try_folder("search.yaml");
}

TEST(a_finished_sweep_is_opened_again) {
    pop_error error;
    remove_folder();
    expect_ok(read_study("sweep.yaml", &stored, &error), &error);
    expect_clean_failures((allocation_job){.name = "again",
                                           .run = fill_folder,
                                           .given = &whole,
                                           .after = tell_folder,
                                           .repeated = true,
                                           .stride = 41});
}

TEST(shards_are_merged) {
    static const char *const shards[] = {"first", "second"};
    pop_error error;
    expect_ok(read_study("sweep.yaml", &stored, &error), &error);
    for (uint32_t i = 0; i < 2; i++)
        expect_ok(
            fill_folder(&(pop_sweep_options){.folder = shards[i], .shard = i, .shard_count = 2},
                        &error),
            &error);
    expect_clean_failures((allocation_job){.name = "merge",
                                           .run = merge,
                                           .given = shards,
                                           .before = remove_folder,
                                           .after = tell_folder,
                                           .repeated = true,
                                           .stride = 41});
}

static pop_status parse(const void *text, pop_error *error) {
    json_t *value;
    pop_status status = pop_json_parse(text, &value, error);
    const json_t *token = json_array_get(value, 0);
    if (json_is_string(token))
        fputs(json_string_value(token), told);
    fprintf(told, "%a", json_number_value(token));
    json_decref(value);
    return status;
}

/* Jansson's buffer grows at 16, 32 and 64 characters. */
static void json_is_read_whatever_the_length_of_a_token(void **state __attribute__((unused))) {
    for (int length = 1; length < 70; length++) {
        char text[200];
        snprintf(text, sizeof text, "[\"%0*d\"]", length, 7);
        expect_clean_failures((allocation_job){.name = "a string", .run = parse, .given = text});
        snprintf(text, sizeof text, "[0.%0*d]", length, 7);
        expect_clean_failures((allocation_job){.name = "a number", .run = parse, .given = text});
    }
}

static int end_test(void **state) {
    int failed = end_trials(state);
    pop_study_free(stored);
    stored = NULL;
    return failed;
}

static int set_up(void **state) {
    model = model_shipped("sir", POP_ISA_BEST);
    int failed = sample_folder_enter(state);
    for (size_t i = 0; !failed && i < LENGTH_OF(files); i++)
        sample_write(files[i][0], files[i][1]);
    return failed;
}

static int tear_down(void **state) {
    pop_model_close(model);
    return sample_folder_leave(state);
}

int main(int argc, char **argv) {
    start_trials(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(json_is_read_whatever_the_length_of_a_token, end_test),
        cmocka_unit_test_teardown(a_study_is_planned, end_test),
        cmocka_unit_test_teardown(runs_are_compared, end_test),
        cmocka_unit_test_teardown(a_sweep_is_stored_and_read, end_test),
        cmocka_unit_test_teardown(a_search_is_stored_and_read, end_test),
        cmocka_unit_test_teardown(a_finished_sweep_is_opened_again, end_test),
        cmocka_unit_test_teardown(shards_are_merged, end_test)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
