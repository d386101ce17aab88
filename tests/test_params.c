/* Parameters of every kind: defaults, settings, live edits and refusals. */
#include "support/sims.h"

#include <populace/model.h>

POP_MODEL(knobs, "Knobs", "One parameter of each kind.", AGENTS(cell, 3), WORLD(10, 20),
          INT(count, "Count", -2, -5, 5), REAL(speed, "Speed", 0.5, 0.1, 2, .step = 0.1),
          CHANCE(risk, "Risk", 0.25), BOOL(open, "Open", true),
          CHOICE(shape, "Shape", 1, ("Round", "Square", "0")),
          TABLE(mixing, "Mixing", 2, 2, 0, 9, (1, 2, 3, 4)),
          TABLE(fixed, "Fixed", 1, 3, 0, 9, (7), .reload = true));
POP_POPULATION(cell, PLAIN(u8, unused_lane));

POP_STEP {}

POP_ACTION(nothing, "Nothing") {}

POP_STATS(HISTOGRAM(seen, "What the model reads", 7, 0, 1)) {
    out->seen[0] = p->count;
    out->seen[1] = p->speed;
    out->seen[2] = p->risk;
    out->seen[3] = p->open;
    out->seen[4] = p->shape;
    out->seen[5] = pop_table_cell(sim, p->mixing, 1, 0);
    out->seen[6] = pop_table_cell(sim, p->fixed, 0, 2);
}

static void expect_seen(pop_sim *sim, const double *expected) {
    double columns[7];
    sim_stats(sim, columns);
    assert_memory_equal(columns, expected, sizeof columns);
}

static const double defaults[] = {-2, 0.5, 0.25, 1, 1, 3, 7};

TEST(the_model_reads_defaults_settings_and_edits) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    expect_seen(sim, defaults);
    sim_close(sim);

    sim = sim_open(&pop_model_export, (pop_options){0},
                   "count=5 speed=0.1 risk=1 open=false shape=round mixing=5,6;7,8 fixed=1,2,3 "
                   "num_agents=1e3 count=-5");
    const double first[] = {-5, 0.1f, 1, 0, 0, 7, 3};
    expect_seen(sim, first);
    assert_int_equal(pop_size(sim, cell), 1000);
    assert_true(pop_sim_param(sim, 2, 0) == 20 && pop_sim_param(sim, 8, 3) == 8);
    sim_set(sim, "open", "1");
    sim_set(sim, "shape", "0");
    sim_set(sim, "mixing", "0 0\r\n9\t0\n");
    expect_seen(sim, (double[]){-5, 0.1f, 1, 1, 2, 9, 3});
    sim_set(sim, "shape", "1");
    assert_true(pop_sim_param(sim, 7, 0) == 1);
    sim_reset(sim, 2);
    expect_seen(sim, first);
    sim_close(sim);
}

static const char *const refusals[][3] = {
    {"count", "6", "count must be a whole number from -5 to 5, not \"6\""},
    {"count", "1.5", "whole number"},
    {"count", "", "whole number"},
    {"count", "2x", "whole number"},
    {"speed", "0.0999", "a number from 0.1 to 2"},
    {"speed", "nan", "a number from"},
    {"speed", "0,5", "a number from"},
    {"risk", "25", "give a percentage as a fraction"},
    {"risk", "25%", "give a percentage as a fraction"},
    {"open", "2", "choose from false, true"},
    {"shape", "3", "choose from Round, Square, 0, or an index from 0 to 2"},
    {"mixing", "9,9,9", "needs 4 numbers, not 3"},
    {"mixing", "9,9,9,9,9", "needs 4 numbers, not 5"},
    {"mixing", "9,9,9,10", "from 0 to 9, not \"10\""},
    {"sped", "1", "did you mean \"speed\"?"},
    {"num_agents", "4", "num_agents is a reload parameter"},
    {"world_width", "4", "world_width is a reload parameter"},
    {"fixed", "1,1,1", "fixed is a reload parameter"}};

TEST(a_refused_edit_names_the_cause_and_changes_nothing) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    for (size_t i = 0; i < LENGTH_OF(refusals); i++) {
        pop_error error;
        assert_int_equal(pop_sim_set(sim, refusals[i][0], refusals[i][1], &error), POP_EINPUT);
        expect_contains(error.message, refusals[i][2]);
        expect_seen(sim, defaults);

        pop_event event = {5, refusals[i][0], refusals[i][1], NULL};
        pop_plan plan = {.until = 9, .events = &event, .event_count = 1};
        assert_int_equal(pop_sim_run(sim, &plan, NULL, &error), POP_EINPUT);
        expect_contains(error.message, refusals[i][2]);
        assert_int_equal(pop_tick(sim), 0);
    }
    sim_close(sim);
}

TEST(unknown_actions_and_bad_options_are_refused) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, ""), *other;
    const pop_model *model = pop_sim_model(sim);
    pop_error error;
    assert_int_equal(pop_sim_act(sim, 0, NULL), POP_OK);
    assert_int_equal(pop_sim_act(sim, 1, NULL), POP_EINPUT);
    assert_int_equal(pop_sim_act_named(sim, "nothin", &error), POP_EINPUT);
    expect_contains(error.message, "did you mean \"nothing\"?");
    expect_running(sim);
    assert_int_equal(sim_try(model, (pop_options){0}, "num_agents=0", &other, NULL), POP_EINPUT);
    assert_int_equal(sim_try(model, (pop_options){.threads = 257}, "", &other, NULL), POP_EINPUT);
    pop_options with_network = {.network = &(pop_network){.node_count = 3}};
    assert_int_equal(sim_try(model, with_network, "", &other, &error), POP_EINPUT);
    expect_contains(error.message, "has no graph");
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_reads_defaults_settings_and_edits),
        cmocka_unit_test(a_refused_edit_names_the_cause_and_changes_nothing),
        cmocka_unit_test(unknown_actions_and_bad_options_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
