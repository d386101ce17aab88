/* Reductions, replicates, Welch's test and verdicts. */
#include "support/sims.h"

#include <populace/study.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_near(double found, double wanted, double share) {
    if (!(fabs(found - wanted) <= share * fabs(wanted)))
        fail_msg("found %.17g, wanted %.17g", found, wanted);
}

static void expect_reduced(const double *series, size_t length, const double *wanted) {
    pop_reducer reducer = {0};
    for (size_t i = 0; i < length; i++)
        pop_reducer_add(&reducer, i + 1, series[i]);
    for (pop_reduction reduction = 0; reduction < POP_REDUCTION_COUNT; reduction++)
        if (isnan(wanted[reduction]))
            assert_true(isnan(pop_reducer_result(&reducer, reduction)));
        else
            expect_near(pop_reducer_result(&reducer, reduction), wanted[reduction], 0);
}

TEST(reductions_take_the_first_peak_and_pass_over_missing_values) {
    expect_reduced((double[]){2, 7, 7, 4}, 4, (double[]){4, 5, 2, 7, 20, 2});
    expect_reduced((double[]){NAN, -3, -1, NAN}, 4, (double[]){NAN, -2, -3, -1, -4, 3});
    expect_reduced((double[]){NAN}, 1, (double[]){NAN, NAN, NAN, NAN, NAN, NAN});
}

/* The figures here and in the next test are from scipy.stats 1.18. */
TEST(students_distribution_matches_scipy) {
    static const struct {
        double t, freedom, p;
    } cases[] = {{0, 5, 1},
                 {0.1, 1, 0.936548965138893},
                 {1, 1, 0.5},
                 {12.7, 1, 0.050024327689344165},
                 {1e6, 1, 6.366197723673691e-07},
                 {2.5, 1.37, 0.1844075341503096},
                 {2, 2, 0.18350341907227397},
                 {2.228, 10, 0.05001177181711132},
                 {0.5, 7.5, 0.6314109646224545},
                 {3, 29.3, 0.005465527805411936},
                 {8, 58, 6.124691564238827e-11},
                 {40, 198, 8.390743454365965e-97},
                 {1.7, 198, 0.09070117865723491},
                 {1.8, 198, 0.07338289726799628},
                 {2.576, 2e4, 0.010002173029058578},
                 {1.96, 2e7, 0.049995804160877254}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        double share = cases[i].freedom > 1e4 ? 1e-6 : 1e-11;
        expect_near(pop_student_p(-cases[i].t, cases[i].freedom), cases[i].p, share);
        if (cases[i].t > 0)
            expect_near(pop_student_t(cases[i].p, cases[i].freedom), cases[i].t, share);
    }
}

TEST(welchs_test_matches_scipy) {
    static const double first[] = {19.1, 22.4, 20.3, 25, NAN, 18.7, 21.9, 23.3};
    static const double second[] = {27.5, 22, 35.1, 19.8, 30.2};
    pop_moments a = {0}, b = {0};
    for (size_t i = 0; i < LENGTH_OF(first); i++)
        pop_moments_add(&a, first[i]);
    for (size_t i = 0; i < LENGTH_OF(second); i++)
        pop_moments_add(&b, second[i]);
    pop_welch test = pop_welch_test(&a, &b, 0.01);
    expect_near(test.p, 0.12437195645031418, 1e-11);
    expect_near(test.low, -6.556381761318111, 1e-11);
    expect_near(test.high, 17.339238904175243, 1e-11);
}

static int by_value(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

TEST(neighbouring_seeds_share_no_replicate) {
    enum { EACH = 20000, COUNT = 4 * EACH };
    static uint64_t seeds[COUNT];
    for (uint64_t i = 0; i < COUNT; i++)
        seeds[i] = pop_replicate_seed(42 + i / EACH, i % EACH);
    assert_int_equal(seeds[0], 42);
    qsort(seeds, COUNT, sizeof *seeds, by_value);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(seeds[i - 1] < seeds[i] && seeds[i] < 1000000000000000);
}

enum { RUNS = 100, STEPS = 30, COLUMNS = 3, MEASURES = COLUMNS * POP_REDUCTION_COUNT };

static const pop_setting rewiring[] = {
    {"num_agents", "200"}, {"initial_outbreak_size", "20"}, {"keep_rewiring", "true"}};

static pop_replicates replicates_on(uint32_t threads) {
    static const pop_event slower = {10, "virus_spread_chance", "0.01", NULL};
    return (pop_replicates){
        .options = {.seed = 42, .threads = threads, .settings = rewiring, .setting_count = 3},
        .steps = STEPS,
        .events = &slower,
        .event_count = 1};
}

TEST(a_replicate_equals_its_seed_run_alone_on_any_number_of_workers) {
    static double measures[RUNS][MEASURES], again[RUNS][MEASURES];
    uint64_t hashes[RUNS], hashes_again[RUNS];
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    pop_error error;
    pop_replicates plan = replicates_on(1);
    expect_ok(pop_replicates_run(model, &plan, 0, RUNS, *measures, hashes, &error), &error);
    plan = replicates_on(5);
    expect_ok(pop_replicates_run(model, &plan, 0, 40, *again, hashes_again, &error), &error);
    expect_ok(pop_replicates_run(model, &plan, 40, RUNS - 40, (double *)(again + 40),
                                 hashes_again + 40, &error),
              &error);
    assert_memory_equal(measures, again, sizeof measures);
    assert_memory_equal(hashes, hashes_again, sizeof hashes);

    pop_sim *sim = sim_build(model, (pop_options){.seed = pop_replicate_seed(42, 57)},
                             "num_agents=200 initial_outbreak_size=20 keep_rewiring=true");
    double columns[COLUMNS], infected = 0;
    for (int tick = 1; tick <= STEPS; tick++) {
        sim_step(sim, 1);
        if (tick == 10)
            sim_set(sim, "virus_spread_chance", "0.01");
        sim_stats(sim, columns);
        infected += columns[1];
    }
    assert_int_equal(sim_hash(sim), hashes[57]);
    expect_near(measures[57][POP_REDUCTION_COUNT + POP_MEAN], infected / STEPS, 0);
    expect_near(measures[57][POP_REDUCTION_COUNT + POP_FINAL], columns[1], 0);
    sim_close(sim);
}

static pop_status fail_from_replicate_20(pop_sim *sim, POP_UNUSED const pop_call *call) {
    for (uint64_t replicate = 20; replicate < RUNS; replicate++)
        if (pop_sim_seed(sim) == pop_replicate_seed(42, replicate))
            return POP_EMODEL;
    return POP_OK;
}

TEST(the_first_failed_run_is_the_one_reported_and_a_stop_is_obeyed) {
    static double measures[RUNS * MEASURES];
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    pop_error error;
    char seed[32];
    snprintf(seed, sizeof seed, "seed %llu)", (unsigned long long)pop_replicate_seed(42, 20));
    for (uint32_t threads = 1; threads <= 4; threads++) {
        pop_replicates plan = replicates_on(threads);
        plan.options.setup = fail_from_replicate_20;
        assert_int_equal(pop_replicates_run(model, &plan, 0, RUNS, measures, NULL, &error),
                         POP_EMODEL);
        expect_contains(error.message, seed);
        plan.stop = &(sig_atomic_t){1};
        assert_int_equal(pop_replicates_run(model, &plan, 0, 20, measures, NULL, &error),
                         POP_ESTOPPED);
    }
    pop_model_close(model);
}

static pop_run_table *epidemics(const pop_model *model, uint64_t seed, const char *chance,
                                uint32_t runs) {
    const pop_setting settings[] = {rewiring[0], rewiring[1], {"virus_spread_chance", chance}};
    pop_replicates plan = {
        .options = {.seed = seed, .threads = 1, .settings = settings, .setting_count = 3},
        .steps = STEPS};
    pop_run_table *table;
    pop_error error;
    expect_ok(pop_run_table_create(model, runs, &table, &error), &error);
    expect_ok(pop_run_table_fill(table, model, &plan, &error), &error);
    return table;
}

static pop_agreement verdict_on(const pop_run_table *a, const pop_run_table *b) {
    pop_comparison *comparison;
    pop_error error;
    expect_ok(pop_comparison_create(a, b, NULL, &comparison, &error), &error);
    pop_comparison_judge(comparison, (pop_tolerance){.amount = 0.5});
    pop_agreement verdict = comparison->verdict;
    pop_comparison_free(comparison);
    return verdict;
}

TEST(a_tenth_more_infection_differs_and_an_equal_law_agrees_given_enough_runs) {
    static const struct {
        uint64_t seed;
        const char *chance;
        uint32_t runs;
        pop_agreement verdict;
    } cases[] = {{1, "0.0275", 400, POP_DIFFER},   {1, "0.0275", 8, POP_CANNOT_TELL},
                 {2, "0.025", 400, POP_AGREE},     {3, "0.025", 400, POP_AGREE},
                 {2, "0.025", 8, POP_CANNOT_TELL}, {1, "0.025", 90, POP_AGREE},
                 {1, "0.025", 8, POP_CANNOT_TELL}};
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_run_table *a = epidemics(model, 1, "0.025", cases[i].runs);
        pop_run_table *b = epidemics(model, cases[i].seed, cases[i].chance, cases[i].runs);
        assert_int_equal(verdict_on(a, b), cases[i].verdict);
        pop_run_table_free(a);
        pop_run_table_free(b);
    }
    pop_model_close(model);
}

/* Uncorrected, about one comparison in twelve would be a false alarm here. */
TEST(equal_laws_seldom_differ) {
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    int alarms = 0;
    for (uint64_t pair = 0; pair < 150; pair++) {
        pop_run_table *a = epidemics(model, 2 * pair, "0.025", 20);
        pop_run_table *b = epidemics(model, 2 * pair + 1, "0.025", 20);
        alarms += verdict_on(a, b) == POP_DIFFER;
        pop_run_table_free(a);
        pop_run_table_free(b);
    }
    assert_in_range(alarms, 0, 4);
    pop_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_take_the_first_peak_and_pass_over_missing_values),
        cmocka_unit_test(students_distribution_matches_scipy),
        cmocka_unit_test(welchs_test_matches_scipy),
        cmocka_unit_test(neighbouring_seeds_share_no_replicate),
        cmocka_unit_test(a_replicate_equals_its_seed_run_alone_on_any_number_of_workers),
        cmocka_unit_test(the_first_failed_run_is_the_one_reported_and_a_stop_is_obeyed),
        cmocka_unit_test(a_tenth_more_infection_differs_and_an_equal_law_agrees_given_enough_runs),
        cmocka_unit_test(equal_laws_seldom_differ)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
