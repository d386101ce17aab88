/* The playbook models, at their default size, against another implementation.
 *
 * The figures are the means and standard deviations of 100 runs each of the Mesa 2.3.2 versions of
 * Modelly's playbooks, derived from Modelly's agreement study (github.com/RemiPelloux/Modelly,
 * Apache-2.0, paper/data at d1fcff4). */
#include "support/sims.h"

#include <populace/study.h>

#include <math.h>
#include <string.h>

enum { REFERENCE_RUNS = 100, RUNS = 300 };

/* Over the fifty or so measures, right models would fail by chance for one seed in two hundred. */
#define LEAST_P 1e-4

typedef struct {
    const char *name;
    double mean, deviation;
} reference;

typedef struct {
    const char *model;
    uint64_t steps;
    const reference *measures; /**< ends with a NULL name */
} playbook;

// clang-format off
static const reference grid_epidemic[] = {
    {"susceptible.final", 1661.41, 72.985275},
    {"infected.final", 35.71, 14.594378},
    {"recovered.final", 302.88, 67.068227},
    {"infected.max", 78.54, 17.935023},
    {"infected.peak_tick", 25.26, 11.860826},
    {"infected.mean", 53.625667, 11.728868},
    {0}};
static const reference predator_prey[] = {
    {"sheep.final", 736.89, 82.001712},
    {"wolves.final", 137.14, 60.97723},
    {"sheep.mean", 628.3155, 25.423296},
    {"wolves.mean", 36.32675, 14.794236},
    {"grass.mean", 0.47488077, 0.013499713},
    {0}};
static const reference flocking[] = {
    {"polarisation.final", 0.1128749, 0.054104908},
    {"polarisation.mean", 0.072915346, 0.034996148},
    {0}};
static const reference network_contagion[] = {
    {"susceptible.final", 281.72, 14.836537},
    {"infected.final", 5.4, 2.9780341},
    {"recovered.final", 1712.88, 14.550004},
    {"infected.max", 1332.0, 22.618041},
    {"infected.peak_tick", 12.61, 0.69478577},
    {"infected.mean", 343.6435, 8.351751},
    {0}};
static const reference insect_cohorts[] = {
    {"eggs.final", 983.9, 105.16188},
    {"larvae.final", 1012.13, 67.472352},
    {"pupae.final", 295.57, 15.304489},
    {"adults.final", 482.89, 19.953428},
    {"adults.mean", 269.39108, 16.616677},
    {"adults.max", 491.68, 20.374216},
    {0}};
static const reference schelling[] = {
    {"happy.final", 0.99117624, 0.0084885883},
    {"happy.mean", 0.95983059, 0.0081030838},
    {"moves.sum", 2057.33, 423.61365},
    {"segregation.final", 0.81925041, 0.019030874},
    {0}};
static const reference boltzmann_wealth[] = {
    {"gini.final", 0.6316248, 0.016551769},
    {"gini.mean", 0.62552584, 0.0037890366},
    {"zero_share.final", 0.46512, 0.017639075},
    {"max_wealth.final", 8.31, 1.5288142},
    {0}};
static const reference sugarscape[] = {
    {"foragers.final", 199.46, 8.1258038},
    {"foragers.mean", 220.5098, 7.439258},
    {"mean_vision.final", 3.7969984, 0.11740633},
    {"mean_metabolism.final", 1.8311752, 0.059413853},
    {"mean_wealth.final", 109.34373, 5.4476715},
    {"sugar.final", 3263.39, 25.190946},
    {0}};

static const playbook playbooks[] = {
    {"grid_epidemic", 60, grid_epidemic},
    {"predator_prey", 200, predator_prey},
    {"flocking", 50, flocking},
    {"network_contagion", 100, network_contagion},
    {"insect_individuals", 120, insect_cohorts},
    {"insect_cohorts", 120, insect_cohorts},
    {"schelling", 40, schelling},
    {"boltzmann_wealth", 100, boltzmann_wealth},
    {"sugarscape", 100, sugarscape},
};
// clang-format on

static pop_run_table *runs_of(const char *id, uint64_t steps, uint64_t seed,
                              const pop_setting *change) {

    pop_model *model = model_shipped(id, POP_ISA_BEST);
    pop_replicates replicates = {
        .options = {.seed = seed, .settings = change, .setting_count = change != NULL},
        .steps = steps};
    pop_run_table *table;
    pop_error error;
    expect_ok(pop_run_table_create(model, RUNS, &table, &error), &error);
    expect_ok(pop_run_table_fill(table, model, &replicates, &error), &error);
    pop_model_close(model);
    return table;
}

static pop_moments moments_of(const pop_run_table *table, const char *name) {
    pop_moments moments = {0};
    for (size_t i = 0; i < table->run_count * table->measure_count; i++)
        if (strcmp(table->names[i % table->measure_count], name) == 0)
            pop_moments_add(&moments, table->values[i]);
    if (moments.count != RUNS)
        fail_msg("only %d runs have %s", (int)moments.count, name);
    return moments;
}

static bool fits(const pop_run_table *table, const reference *wanted) {
    pop_moments ours = moments_of(table, wanted->name);
    pop_moments theirs = {REFERENCE_RUNS, wanted->mean,
                          wanted->deviation * wanted->deviation * (REFERENCE_RUNS - 1)};
    double p = pop_welch_test(&ours, &theirs, LEAST_P).p, deviation = pop_moments_deviation(&ours);
    /* The logarithm of this ratio has a standard error near 0.08, and more for a skewed measure. */
    if (p >= LEAST_P && fabs(log(deviation / wanted->deviation)) < 0.45)
        return true;
    print_error("%s is %g with deviation %g, against %g with %g (p = %.2g)\n", wanted->name,
                ours.mean, deviation, wanted->mean, wanted->deviation, p);
    return false;
}

static void agrees_with_the_reference(void **state) {
    const playbook *book = *state;
    pop_run_table *table = runs_of(book->model, book->steps, 1, NULL);
    bool all_fit = true;
    for (const reference *wanted = book->measures; wanted->name; wanted++)
        all_fit &= fits(table, wanted);
    pop_run_table_free(table);
    assert_true(all_fit);
}

/* Frees the tables. */
static void expect_verdict(pop_run_table *a, pop_run_table *b, const char *verdict) {
    pop_comparison *comparison;
    pop_error error;
    expect_ok(pop_comparison_create(a, b, NULL, &comparison, &error), &error);
    pop_comparison_judge(comparison, (pop_tolerance){.amount = 0.5});
    assert_int_equal(comparison->row_count, a->measure_count);
    assert_string_equal(pop_agreement_name(comparison->verdict), verdict);
    pop_comparison_free(comparison);
    pop_run_table_free(a);
    pop_run_table_free(b);
}

TEST(the_two_insect_forms_agree) {
    expect_verdict(runs_of("insect_cohorts", 120, 2, NULL),
                   runs_of("insect_individuals", 120, 3, NULL), "agree");
}

TEST(a_tenth_more_beta_is_found) {
    expect_verdict(runs_of("grid_epidemic", 60, 1, NULL),
                   runs_of("grid_epidemic", 60, 1, &(pop_setting){"beta", "0.275"}), "differ");
}

int main(void) {
    struct CMUnitTest tests[LENGTH_OF(playbooks) + 2] = {
        cmocka_unit_test(the_two_insect_forms_agree), cmocka_unit_test(a_tenth_more_beta_is_found)};
    for (size_t i = 0; i < LENGTH_OF(playbooks); i++)
        tests[i + 2] = (struct CMUnitTest){.name = playbooks[i].model,
                                           .test_func = agrees_with_the_reference,
                                           .initial_state = (void *)&playbooks[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
