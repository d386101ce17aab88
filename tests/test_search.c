/* What a study measures in a run, and searches over those measures. */
#include "support/sample_files.h"
#include "support/studies.h"

#include <populace/checkpoint.h>
#include <populace/model.h>
#include <populace/search.h>
#include <populace/study.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

POP_MODEL(arch, "Arch", "A height that rises to tick 5 and falls.", AGENTS(cell, 1),
          REAL(x, "X", 0, -10, 10), REAL(y, "Y", 0, -10, 10), REAL(z, "Z", 0, -10, 10),
          INT(n, "N", 0, 0, 1000), BOOL(open, "Open", false), INT(fail_at, "Fail at", -1, -1, 1000),
          GLOBAL(i32, lift));
POP_POPULATION(cell, PLAIN(u8, unused_lane));

static int stats_taken;

POP_STEP {
    if ((int64_t)pop_tick(sim) == p->fail_at)
        pop_fail(sim, "as asked");
}

POP_ACTION(raise, "Raise") {
    g->lift += 100;
}

POP_ACTION(twice, "Twice") {
    g->lift *= 2;
}

POP_STATS(SCALAR(height, "Height"), SCALAR(late, "Late"), HISTOGRAM(bins, "Bins", 1, 0, 1)) {
    double tick = (double)pop_tick(sim);
    stats_taken++;
    out->height = tick * (10 - tick) + g->lift + p->n;
    out->late = tick < 8 ? NAN : tick;
    out->bins[0] = 0;
}

static pop_model *model;

/* ---- Measures. The heights at ticks 0 to 10 are 0 9 16 21 24 25 24 21 16 9 0. ---- */

static void print_all(char *text, const double *values, size_t count) {
    *text = '\0';
    for (size_t i = 0; i < count; i++)
        text += isnan(values[i]) ? sprintf(text, " -") : sprintf(text, " %g", values[i]);
}

/* Twice, to see that nothing is left over. Returns how often one run took the statistics. */
static int expect_run(const char *yaml, const char *measures, const char *series) {
    pop_study *first = study_from(model, "%s", yaml), *study = study_again(first);
    const pop_study_outline *outline = pop_study_describe(study);
    pop_runner *runner = runner_from(study);
    double values[POP_MAX_FACTORS];
    pop_study_point(study, 0, values);
    for (int round = 0; round < 2; round++) {
        pop_run_request request = {.values = values, .keep_series = series};
        pop_run_result result;
        pop_error error;
        char found[1024] = "  ";
        stats_taken = 0;
        expect_ok(pop_runner_run(runner, &request, &result, &error), &error);
        print_all(found, result.measures, outline->measure_count);
        assert_string_equal(found + 1, measures);
        assert_true(result.sample_count <= outline->sample_count);
        print_all(found, result.series, result.sample_count * (outline->series_count + 1));
        assert_string_equal(found + (*found != 0), series ? series : "");
    }
    pop_runner_free(runner);
    pop_study_free(study);
    pop_study_free(first);
    return stats_taken;
}

TEST(reductions_leave_out_tick_0_the_warm_up_and_missing_values) {
    expect_run("steps: 10", "0 16.5 0 25 165 5 10 9 8 10 27 10", NULL);
    expect_run("steps: 7\nwarmup: 5", "21 22.5 21 24 45 6 - - - - - -", "5 25 - 6 24 - 7 21 -");
    expect_run("steps: 0\nmeasures: height.final, height.max", "0 -", "0 0 -");
}

TEST(samples_fall_on_multiples_and_on_the_last_tick) {
    expect_run("steps: 10\nevery: 4\nkeep-series: height\nmeasures: [height.sum, height.peak_tick]",
               "40 4", "0 0 4 24 8 16 10 0");
    expect_run("steps: 10\nevery: 4\nwarmup: 3\nkeep-series: height\nmeasures: height.mean",
               "13.3333", "3 21 4 24 8 16 10 0");
}

TEST(windows_ticks_and_conditions) {
    expect_run("steps: 10\nmeasures: [height.mean(0:2), 'height.final( 3 : 6 )', height.at(7)]",
               "8.33333 24 21", NULL);
    expect_run("steps: 10\nevery: 4\nmeasures: [first(height > 20), first(height > 25), "
               "height.at(3), height.sum(1:9), first(late >= 0 and height < 10)]",
               "3 - 21 40 9", NULL);
    expect_run("steps: 10\nwarmup: 6\nmeasures: [first(height > 20), first(height == 0)]", "6 10",
               NULL);
}

TEST(a_stop_condition_ends_the_measures_and_the_series) {
    expect_run("every: 2\nstop: height > 20\nkeep-series: height\n"
               "measures: [height.final, height.sum, height.at(4), height.max(6:8)]",
               "21 37 - -", "0 0 2 16 3 21");
    expect_run(
        "warmup: 50\nstop: height > 20\nkeep-series: height\nmeasures: height.final,height.max",
        "21 -", "3 21");
}

TEST(statistics_are_taken_only_where_a_measure_needs_them) {
    assert_int_equal(expect_run("measures: height.final", "-9000", NULL), 1);
    assert_int_equal(expect_run("measures: height.max(4:6)", "25", NULL), 5);
    assert_int_equal(expect_run("measures: first(height > 10)", "2", NULL), 4);
    assert_int_equal(expect_run("measures: height.min\nwarmup: 70\nevery: 10", "-9000", NULL), 4);
}

TEST(a_point_sets_parameters_and_times_actions_whatever_their_order) {
    static const char *const orders[] = {"action.twice: 2, n: 3, action.raise: 2",
                                         "action.raise: 2, action.twice: 2, n: 3"};
    for (int i = 0; i < 2; i++) {
        char yaml[200];
        sprintf(yaml, "measures: [height.at(1), height.at(2)]\nset: n=50\nvary: {%s}", orders[i]);
        expect_run(yaml, "12 219", NULL);
    }
    expect_run("steps: 2\nmeasures: height.final\nvary: {action.raise: never}", "16", NULL);
}

/* The gaps are 0, 9, 9 and 9, and between the square roots 0, 1, 1 and 1. */
TEST(distances_compare_the_observed_ticks_alone) {
    static const char *const cases[][2] = {{"rmse", "7.79423"},
                                           {"mae", "6.75"},
                                           {"sqrt-rmse", "0.866025"},
                                           {"scaled-rmse", "0.311769"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char yaml[300];
        sprintf(yaml,
                "every: 50\nmeasures: distance\nobserved: {distance: %s, ticks: [0, 1, 2, 5, 8],"
                " values: {height: '0,,25,16,25'}}",
                cases[i][0]);
        expect_run(yaml, cases[i][1], NULL);
    }
    expect_run("stop: tick == 2\nmeasures: []\nobserved: {ticks: 9, values: {height: 10}}", "6",
               NULL);
    expect_run("measures: []\nobserved: {ticks: '1,9', values: {late: '1,9'}}", "-", NULL);
}

TEST(an_observed_file_goes_by_tick_or_by_date) {
    static const char *const files[][2] = {
        {"tick,height\n0,0\n2,25\n4,NA\n8,25\n6,33\n", ""},
        {"Date;Height\n2024-02-27;0\n2024-02-28;25,0\n2024-03-01;33\n2024-03-02;25\n",
         ", ticks-per-day: 2"},
        {"when,note,cases\n2023-12-31,a,0\n2024-01-02,b,25\n2024-01-06,,33\n2024-01-08,,25\n",
         ", compare: {height: cases}, start: 2023-12-31"},
        {"year,height\n1990,0\n1992,25\n1996,33\n1998,25\n", ", start: 1990"}};
    static const char *const faults[][3] = {
        {"tick,hieght\n1,1\n", "", "did you mean \"height\"?"},
        {"tick,height\n1,many\n", "", "seen.csv:2: expected a number"},
        {"tick,height\n1,\n", "", "no value for height"},
        {"date,height\n2024-01-01,1\n", ", start: 2024-01-02", "seen.csv:2: this row is before"},
        {"day,height\n1,1\n", ", ticks-per-day: 0.5", "between two ticks"}};
    static const char form[] = "measures: distance\nobserved: {file: seen.csv%s}";
    char yaml[200];
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        sample_write("seen.csv", files[i][0]);
        sprintf(yaml, form, files[i][1]);
        expect_run(yaml, "7.79423", NULL);
    }
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        sample_write("seen.csv", faults[i][0]);
        sprintf(yaml, form, faults[i][1]);
        expect_study_refused(model, yaml, faults[i][2]);
    }
}

TEST(observed_dates_count_from_the_start_of_a_driving_series) {
    sample_write("drive.csv", "date,n\n2024-05-01,0\n2024-05-03,100\n");
    sample_write("seen.csv", "date,height\n2024-05-02,9\n2024-05-03,116\n");
    expect_run("series: n=drive.csv\nmeasures: distance\nobserved: {file: seen.csv}", "0", NULL);
    expect_study_refused(model,
                         "series: n=drive.csv\nobserved: {file: seen.csv, start: 2024-05-02}",
                         "has tick 0 on 2024-05-01");
}

TEST(bad_measures_and_searches_are_refused) {
    static const char *const faults[][2] = {
        {"measures:\n- height.max\n- hieght.max", "study.yaml:3: arch has no statistic \"hieght\""},
        {"measures: height.peaktick", "did you mean \"peak_tick\"?"},
        {"measures: height", "is not a measure"},
        {"measures: height.mean(50:200)", "from 50 to 100"},
        {"every: 10\nmeasures: height.mean(11:19)", "no sample falls"},
        {"measures: {seed: height.max}", "already have a column \"seed\""},
        {"measures: distance", "needs an observed series"},
        {"keep-series: hight", "did you mean"},
        {"warmup: 100", "from 0 to 99"},
        {"steps: 3\nobserved: {ticks: 9, values: {height: 1}}", "goes on to tick 9"},
        {"observed: {ticks: '2,1', values: {height: '1,1'}}", "rise from 0"},
        {"observed: {ticks: '1,2', values: {height: 1}}", "one value for each"},
        {"search: {minimize: height.max}", "needs ranges"},
        {"vary: {x: '0:1'}\nsearch: {}", "one objective"},
        {"vary: {x: '0:1'}\nsearch: {minimise: height.max}", "did you mean \"minimize\"?"},
        {"vary: {x: '0:1'}\nsearch: {method: pattern}", "needs x and y"},
        {"vary: {x: '0:1'}\nsamples: 4\nsearch: {}", "cannot stand beside search"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        expect_study_refused(model, faults[i][0], faults[i][1]);
}

TEST(a_runner_goes_on_after_a_failure_and_keeps_the_time_limit) {
    pop_study *study = study_from(model, "steps: 1e15\ntime-limit: 0.001\nmeasures: height.at(1)\n"
                                         "stop: height > 500\nvary: {fail_at: '3,-1', n: '0,499'}");
    pop_runner *runner = runner_from(study);
    const pop_status wanted[] = {POP_EMODEL, POP_OK, POP_ESTOPPED, POP_OK};
    for (int i = 0; i < 4; i++) {
        double values[2];
        pop_run_result result;
        pop_study_point(study, i, values);
        assert_int_equal(
            pop_runner_run(runner, &(pop_run_request){.values = values}, &result, NULL), wanted[i]);
        assert_int_equal(result.timed_out, i == 2);
        assert_true(wanted[i] ? isnan(result.measures[0]) : result.measures[0] == 508);
    }
    pop_runner_free(runner);
    pop_study_free(study);
}

TEST(a_resumed_study_starts_from_the_saved_tick_and_values) {
    pop_sim *sim = sim_build(model, (pop_options){0}, "n=1000");
    sim_step(sim, 3);
    assert_int_equal(pop_sim_save(sim, "saved.pop", NULL), POP_OK);
    pop_sim_free(sim);
    expect_run("resume: saved.pop\nsteps: 5\nevery: 2\nkeep-series: height\n"
               "measures: [height.at(3), height.min]\ndesign: one-at-a-time\nvary: {n: 7}",
               "1021 1024", "3 1021 4 1024 5 1025");
    expect_study_refused(model, "resume: saved.pop\nmeasures: height.at(1)", "from 3 to 100");
    expect_study_refused(model, "resume: saved.pop\nsteps: 3", "the checkpoint is at tick 3");
    expect_study_refused(model, "resume: saved.pop\nvary: {action.raise: 2}", "from 3 to 100");
    expect_study_refused(model, "resume: saved.pop\nvary: {num_agents: 2}", "cannot vary");
}

TEST(a_replicate_equals_its_seed_run_alone) {
    pop_model *virus = model_shipped("virus_network", POP_ISA_BEST);
    pop_study *study =
        study_from(virus, "seed: 42\nreps: 100\nsteps: 20\nvary: {keep_rewiring: true}\n"
                          "set: {num_agents: 200, virus_spread_chance: 0.2}");
    pop_runner *runner = runner_from(study);
    pop_run_request request = {.values = (double[]){1}};
    pop_run_result result;
    for (uint64_t r = 0; r <= 57; r++) {
        request.seed = pop_study_seed(study, request.values, r);
        assert_int_equal(pop_runner_run(runner, &request, &result, NULL), POP_OK);
    }
    pop_sim *alone = sim_build(virus, (pop_options){.seed = request.seed},
                               "num_agents=200 virus_spread_chance=0.2 keep_rewiring=true");
    sim_step(alone, 20);
    assert_int_equal(result.state_hash, sim_hash(alone));
    pop_sim_free(alone);
    pop_runner_free(runner);
    pop_study_free(study);
    pop_model_close(virus);
}

/* ---- Searches ---- */

/** Fills in the measures of one run, or returns false if it fails. */
typedef bool function(const double *point, uint64_t seed, double *measures);

typedef struct {
    pop_study *study;
    pop_search *search;
    uint64_t runs;
} outcome;

static outcome search_study(pop_study *study, function *run, bool backwards) {
    const pop_study_outline *outline = pop_study_describe(study);
    outcome found = {.study = study};
    assert_int_equal(pop_search_create(study, &found.search, NULL), POP_OK);
    for (const pop_search_batch *batch; (batch = pop_search_ask(found.search));) {
        uint32_t runs = batch->point_count * batch->replicates;
        for (uint32_t i = 0; i < runs; i++, found.runs++) {
            uint32_t at = backwards ? runs - 1 - i : i;
            uint32_t point = at / batch->replicates, replicate = at % batch->replicates;
            const double *values = batch->values + (size_t)point * outline->factor_count;
            uint64_t seed = pop_study_seed(study, values, batch->first_replicate + replicate);
            double measures[POP_MAX_MEASURES];
            pop_search_tell(found.search, point, replicate,
                            run(values, seed, measures) ? measures : NULL);
        }
    }
    assert_true(found.runs <= outline->run_count);
    return found;
}

static outcome search_for(function *run, int seed, const char *vary, const char *search) {
    pop_study *written =
        study_from(model, "seed: %d\nreps: 1\nvary: {%s}\nsearch: {%s}", seed, vary, search);
    outcome found = search_study(study_again(written), run, false);
    pop_study_free(written);
    return found;
}

static void forget(outcome found) {
    pop_search_free(found.search);
    pop_study_free(found.study);
}

static double square(double value) {
    return value * value;
}

static bool bowl(const double *at, POP_UNUSED uint64_t seed, double *measures) {
    *measures = square(at[0] - 3) + square(at[1] + 2) + square(at[2] - 10);
    return true;
}

static bool rosenbrock(const double *at, POP_UNUSED uint64_t seed, double *measures) {
    *measures = square(1 - at[0]) + 100 * square(at[1] - square(at[0]));
    return true;
}

static bool rastrigin(const double *at, POP_UNUSED uint64_t seed, double *measures) {
    *measures = 20;
    for (int i = 0; i < 2; i++)
        *measures += square(at[i]) - 10 * cos(2 * M_PI * at[i]);
    return true;
}

/* Over several seeds, so that no method passes by luck. */
static void expect_reached(function *run, const char *vary, const char *method, double bound) {
    char search[100];
    int reached = 0;
    sprintf(search, "method: %s, minimize: height.max, budget: 1500", method);
    for (int seed = 1; seed <= 10; seed++) {
        outcome found = search_for(run, seed, vary, search);
        reached += pop_search_best(found.search)->outputs[0] < bound;
        forget(found);
    }
    assert_in_range(reached, 9, 10);
}

TEST(each_method_finds_the_least_of_known_functions) {
    expect_reached(bowl, "x: all, y: all, z: all", "random", 6);
    expect_reached(bowl, "x: all, y: all, z: all", "hill-climbing", 1e-3);
    expect_reached(bowl, "x: all, y: all, z: all", "genetic", 1e-3);
    expect_reached(rosenbrock, "x: '-2:2', y: '-1:3'", "hill-climbing", 1e-2);
    expect_reached(rosenbrock, "x: '-2:2', y: '-1:3'", "genetic", 1e-2);
    expect_reached(rastrigin, "x: '-4:6', y: '-6:4'", "genetic", 1);
}

TEST(a_small_space_is_tried_whole_and_no_point_twice) {
    outcome found =
        search_for(bowl, 1, "n: '0:20', x: [-2, 5], open: all", "maximize: height.max, confirm: 0");
    assert_int_equal(found.runs, 21 * 2 * 2);
    assert_true(pop_search_best(found.search)->outputs[0] == 17 * 17 + 7 * 7 + 100);
    assert_true(pop_search_trial_at(found.search, 83)->best_so_far == 438);
    forget(found);
}

TEST(the_order_of_telling_and_a_larger_budget_change_no_point) {
    static const char *const searches[] = {
        "method: random, minimize: height.max", "method: hill-climbing, minimize: height.max",
        "method: genetic, minimize: height.max",
        "method: pattern, x: &x {measure: height.max, from: 0, to: 99}, y: *x"};
    static const char yaml[] = "vary: {x: all, y: all, z: all}\nsearch: {%s, budget: %d}";
    for (size_t i = 0; i < LENGTH_OF(searches); i++) {
        outcome few = search_study(study_from(model, yaml, searches[i], 100), bowl, false);
        outcome many = search_study(study_from(model, yaml, searches[i], 200), bowl, true);
        bool extended;
        for (uint64_t n = 0; n < 100; n++)
            assert_memory_equal(pop_search_trial_at(few.search, n)->values,
                                pop_search_trial_at(many.search, n)->values, 3 * sizeof(double));
        assert_null(pop_search_trial_at(few.search, 100));
        assert_false(pop_study_continues(many.study, pop_study_json(few.study), &extended, NULL));
        assert_true(extended);
        assert_true(pop_study_continues(few.study, pop_study_json(many.study), &extended, NULL));
        forget(few);
        forget(many);
    }
}

static bool cliff(const double *at, uint64_t seed, double *measures) {
    *measures = at[0] > 5 && seed == 1 ? NAN : -at[0];
    return at[0] < 8 || seed != 1;
}

static bool broken(POP_UNUSED const double *at, POP_UNUSED uint64_t seed, double *measures) {
    *measures = 0;
    return false;
}

TEST(a_failed_run_rules_its_point_out_and_a_median_bears_a_missing_measure) {
    static const char yaml[] = "vary: {x: all}\nsearch: {minimize: height.max, aggregate: %s}";
    outcome mean = search_study(study_from(model, yaml, "mean"), cliff, false);
    outcome median = search_study(study_from(model, yaml, "median"), cliff, false);
    outcome none = search_study(study_from(model, yaml, "mean"), broken, false);
    assert_float_equal(pop_search_best(mean.search)->values[0], 4.995, 0.0051);
    assert_float_equal(pop_search_best(median.search)->values[0], 7.995, 0.0051);
    assert_null(pop_search_best(none.search));
    forget(mean);
    forget(median);
    forget(none);
}

static bool pure_noise(POP_UNUSED const double *at, uint64_t seed, double *measures) {
    *measures = (double)(pop__split_mix(seed, 0) >> 11) * 0x1p-53;
    return true;
}

TEST(fresh_seeds_undo_the_winners_luck) {
    outcome found = search_study(study_from(model, "seeds: independent\nreps: 2\nvary: {x: all}\n"
                                                   "search: {minimize: height.max, confirm: 400}"),
                                 pure_noise, false);
    const pop_search_trial *best = pop_search_best(found.search);
    assert_int_equal(found.runs, 1000 * 2 + 5 * 400);
    assert_true(best->outputs[0] < 0.1);
    assert_float_equal(best->confirmed, 0.5, 0.05);
    assert_float_equal(best->confirmed_error, sqrt(1.0 / 12 / 400), 0.002);
    forget(found);
}

/* Nearly all of the space gives one corner of the grid. */
static bool rare_patterns(const double *at, POP_UNUSED uint64_t seed, double *measures) {
    measures[0] = exp(-square(at[0] - 2));
    measures[1] = exp(-square(at[1] + 4));
    return true;
}

TEST(a_pattern_search_fills_cells_that_chance_would_miss) {
    outcome found =
        search_for(rare_patterns, 1, "x: all, y: all",
                   "method: pattern, x: {measure: height.max, from: 0, to: 1, cells: 10},"
                   " y: {measure: late.max, from: 0, to: 1, cells: 12}");
    bool filled[120] = {0};
    int count = 0;
    for (uint64_t n = 0; n < 1000; n++) {
        const pop_search_trial *trial = pop_search_trial_at(found.search, n);
        int cell =
            (int)fmin(trial->outputs[1] * 12, 11) * 10 + (int)fmin(trial->outputs[0] * 10, 9);
        assert_int_equal(trial->cell, cell);
        count += !filled[cell];
        filled[cell] = true;
        assert_true(trial->best_so_far == count);
    }
    /* 1,000 uniform points put about 24 beyond the first row and column, so fill under 45 cells. */
    assert_in_range(count, 90, 120);
    forget(found);
}

static pop_runner *real_runner;
static uint32_t real_measure_count;

static bool real_run(const double *at, uint64_t seed, double *measures) {
    pop_run_result result;
    pop_error error;
    expect_ok(pop_runner_run(real_runner, &(pop_run_request){.values = at, .seed = seed}, &result,
                             &error),
              &error);
    memcpy(measures, result.measures, real_measure_count * sizeof *measures);
    return true;
}

static outcome search_by_running(pop_study *study) {
    real_runner = runner_from(study);
    real_measure_count = pop_study_describe(study)->measure_count;
    outcome found = search_study(study, real_run, false);
    pop_runner_free(real_runner);
    return found;
}

TEST(a_search_recovers_the_parameters_behind_synthetic_data) {
    static const char setting[] = "set: {grid_width: 64, grid_height: 64}\nkeep-series: infected";
    pop_model *sir = model_shipped("sir", POP_ISA_BEST);
    pop_study *truth = study_from(sir,
                                  "%s\nsteps: 30\nevery: 2\n"
                                  "vary: {infection_rate: 0.2, recovery_rate: 0.12}",
                                  setting);
    pop_runner *runner = runner_from(truth);
    pop_run_result run;
    pop_run_request request = {.values = (double[]){0.2, 0.12}, .seed = 999, .keep_series = true};
    assert_int_equal(pop_runner_run(runner, &request, &run, NULL), POP_OK);
    char ticks[200], values[200], *tick = ticks, *value = values;
    for (size_t row = 0; row < run.sample_count; row++) {
        tick += sprintf(tick, "%g,", run.series[2 * row]);
        value += sprintf(value, "%g,", run.series[2 * row + 1]);
    }
    outcome found = search_by_running(
        study_from(sir,
                   "%s\nvary: {infection_rate: all, recovery_rate: 'log:0.01:1'}\nreps: 3\n"
                   "observed: {ticks: [%s], values: {infected: [%s]}}\nsearch: {budget: 300}",
                   setting, ticks, values));
    assert_float_equal(pop_search_best(found.search)->values[0], 0.2, 0.03);
    assert_float_equal(pop_search_best(found.search)->values[1], 0.12, 0.012);
    forget(found);
    pop_runner_free(runner);
    pop_study_free(truth);
    pop_model_close(sir);
}

TEST(the_example_fits_the_school_outbreak_of_1978) {
    const char *data = sample_public_file("influenza_england_1978_school.csv");
    pop_spec *spec;
    pop_model *school;
    pop_error error;
    expect_ok(pop_spec_read(POP_SOURCE_DIR "/examples/school_flu/fit.yaml", &spec, &error), &error);
    expect_ok(pop_spec_add(spec, "observed", data, &error), &error);
    expect_ok(pop_spec_add(spec, "budget", "500", &error), &error);
    expect_ok(pop_model_open(pop_spec_model(spec), NULL, &school, &error), &error);
    outcome found = search_by_running(study_from_spec(school, spec));
    const pop_search_trial *best = pop_search_best(found.search);
    /* The counts themselves have a root mean square of 130. They sum to 1,559 days in bed, which is
     * 3.04 for each of the 512 boys who fell ill. */
    assert_true(best->confirmed < 30);
    assert_float_equal(best->values[4], 3.04, 0.6);
    forget(found);
    pop_model_close(school);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_leave_out_tick_0_the_warm_up_and_missing_values),
        cmocka_unit_test(samples_fall_on_multiples_and_on_the_last_tick),
        cmocka_unit_test(windows_ticks_and_conditions),
        cmocka_unit_test(a_stop_condition_ends_the_measures_and_the_series),
        cmocka_unit_test(statistics_are_taken_only_where_a_measure_needs_them),
        cmocka_unit_test(a_point_sets_parameters_and_times_actions_whatever_their_order),
        cmocka_unit_test(distances_compare_the_observed_ticks_alone),
        cmocka_unit_test(an_observed_file_goes_by_tick_or_by_date),
        cmocka_unit_test(observed_dates_count_from_the_start_of_a_driving_series),
        cmocka_unit_test(bad_measures_and_searches_are_refused),
        cmocka_unit_test(a_runner_goes_on_after_a_failure_and_keeps_the_time_limit),
        cmocka_unit_test(a_resumed_study_starts_from_the_saved_tick_and_values),
        cmocka_unit_test(a_replicate_equals_its_seed_run_alone),
        cmocka_unit_test(each_method_finds_the_least_of_known_functions),
        cmocka_unit_test(a_small_space_is_tried_whole_and_no_point_twice),
        cmocka_unit_test(the_order_of_telling_and_a_larger_budget_change_no_point),
        cmocka_unit_test(a_failed_run_rules_its_point_out_and_a_median_bears_a_missing_measure),
        cmocka_unit_test(fresh_seeds_undo_the_winners_luck),
        cmocka_unit_test(a_pattern_search_fills_cells_that_chance_would_miss),
        cmocka_unit_test(a_search_recovers_the_parameters_behind_synthetic_data),
        cmocka_unit_test(the_example_fits_the_school_outbreak_of_1978),
    };
    model = model_from(&pop_model_export, POP_ISA_BEST);
    int failures = cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
    pop_model_close(model);
    return failures;
}
