/* Whole runs of the shipped models: schedules, samples, copies, resets, stops and forks. */
#include "support/sims.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTBREAK "initial_outbreak_size=40 virus_spread_chance=0.1 virus_check_frequency=2 "

static const char *const cases[][2] = {
    {"virus_network", OUTBREAK "num_agents=3000 keep_rewiring=true"},
    {"team_assembly", "num_agents=30 max_downtime=12"}};

static pop_sim *open_case(size_t index, pop_options options) {
    return sim_build(model_shipped(cases[index][0], POP_ISA_BEST), options, cases[index][1]);
}

typedef struct {
    pop_sim *sim;
    uint32_t count;
    uint64_t ticks[64], hashes[64], stop_at;
    double rows[64][3];
    volatile sig_atomic_t stop;
} series;

static pop_status keep_row(void *context, uint64_t tick, const double *columns,
                           POP_UNUSED pop_error *error) {
    series *kept = context;
    kept->ticks[kept->count] = tick;
    kept->hashes[kept->count] = sim_hash(kept->sim);
    memcpy(kept->rows[kept->count++], columns, sizeof kept->rows[0]);
    kept->stop = kept->stop_at && tick == kept->stop_at;
    return POP_OK;
}

static pop_status follow(pop_sim *sim, pop_plan plan, series *kept) {
    kept->sim = sim;
    plan.sample = keep_row;
    plan.context = kept;
    plan.stop = &kept->stop;
    return pop_sim_run(sim, &plan, NULL, NULL);
}

static series run_virus(pop_plan plan) {
    series kept = {0};
    pop_sim *sim = open_case(0, (pop_options){0});
    assert_int_equal(follow(sim, plan, &kept), POP_OK);
    sim_close(sim);
    return kept;
}

TEST(the_future_does_not_change_the_past) {
    series calm = run_virus((pop_plan){.until = 40, .every = 1});
    const pop_event events[] = {{30, "rewire", NULL, NULL},
                                {30, "virus_spread_chance", "0.1", NULL}};
    series acted = run_virus((pop_plan){40, events, 1, .every = 1});
    assert_memory_equal(calm.hashes, acted.hashes, 30 * sizeof(uint64_t));
    assert_int_not_equal(calm.hashes[30], acted.hashes[30]);
    series idle = run_virus((pop_plan){40, events + 1, 1, .every = 1});
    assert_memory_equal(calm.hashes, idle.hashes, sizeof calm.hashes);
}

TEST(events_happen_at_their_tick_and_in_their_order) {
    const pop_event events[] = {{7, "rewire", NULL, NULL},
                                {3, "recovery_chance", "1", NULL},
                                {0, "directed", "true", NULL},
                                {3, "recovery_chance", "0.5", NULL},
                                {8, "keep_rewiring", "false", NULL}};
    series planned = run_virus((pop_plan){.until = 7, .events = events, .event_count = 5});
    pop_sim *sim = open_case(0, (pop_options){0});
    sim_set(sim, "directed", "true");
    sim_step(sim, 3);
    sim_set(sim, "recovery_chance", "0.5");
    sim_step(sim, 4);
    sim_act(sim, "rewire");
    assert_int_equal(planned.count, 2);
    assert_int_equal(planned.hashes[1], sim_hash(sim));
    sim_close(sim);
}

TEST(samples_fall_on_each_multiple_and_both_ends) {
    series full = run_virus((pop_plan){.until = 10, .every = 1});
    series some = run_virus((pop_plan){.until = 10, .every = 4});
    assert_int_equal(some.count, 4);
    assert_memory_equal(some.ticks, ((uint64_t[]){0, 4, 8, 10}), 4 * sizeof(uint64_t));
    for (uint32_t i = 0; i < 4; i++)
        assert_memory_equal(some.rows[i], full.rows[some.ticks[i]], sizeof some.rows[i]);
    assert_int_equal(run_virus((pop_plan){.until = 0, .every = 1}).count, 1);
}

TEST(a_stopped_run_ends_at_a_tick_and_resumes_without_repeating_an_event) {
    const pop_event events[] = {
        {2, "rewire", NULL, NULL}, {4, "rewire", NULL, NULL}, {4, "rewire", NULL, NULL}};
    pop_plan plan = {10, events, LENGTH_OF(events), .every = 2};
    series whole = run_virus(plan), before = {.stop_at = 4}, after = {0}, of_copy = {0};
    pop_sim *sim = open_case(0, (pop_options){0});
    assert_int_equal(follow(sim, plan, &before), POP_ESTOPPED);
    assert_int_equal(pop_tick(sim), 4);
    assert_int_equal(before.count, 3);
    pop_sim *copy = sim_copy(sim);
    assert_int_equal(follow(sim, plan, &after), POP_OK);
    assert_int_equal(follow(copy, plan, &of_copy), POP_OK);
    assert_memory_equal(after.hashes, whole.hashes + 2, 4 * sizeof(uint64_t));
    assert_memory_equal(of_copy.hashes, after.hashes, sizeof after.hashes);

    series again = {0};
    sim_reset(sim, 0);
    sim_step(sim, 2);
    assert_int_equal(follow(sim, plan, &again), POP_OK);
    assert_memory_equal(again.hashes, whole.hashes + 1, 5 * sizeof(uint64_t));
    pop_sim_free(copy);
    sim_close(sim);
}

TEST(a_branch_may_add_an_event_at_the_tick_where_it_starts) {
    const pop_event events[] = {{4, "rewire", NULL, NULL}, {4, "rewire", NULL, NULL}};
    series whole = run_virus((pop_plan){4, events, 2, .every = 0}), parts = {0};
    pop_sim *sim = open_case(0, (pop_options){0});
    for (size_t count = 0; count <= 2; count++)
        assert_int_equal(follow(sim, (pop_plan){4, events, count, .every = 0}, &parts), POP_OK);
    assert_int_equal(sim_hash(sim), whole.hashes[1]);
    sim_close(sim);
}

TEST(observing_copying_and_skipping_change_nothing) {
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_sim *plain = open_case(i, (pop_options){.plain = true});
        pop_sim *watched = open_case(i, (pop_options){0});
        for (uint32_t tick = 0; tick < 60; tick++) {
            double columns[6];
            sim_stats(watched, columns);
            assert_int_equal(pop_sim_prepare_view(watched, NULL), POP_OK);
            pop_sim_graph_version(
                watched, (pop_graph){pop_model_part(pop_sim_model(watched), POP_GRAPH_PART, 0)});
            sim_hash(watched);
            if (tick % 25 == 0) {
                pop_sim *copy = sim_copy(watched);
                pop_sim_free(watched);
                watched = copy;
            }
            sim_step(watched, 1);
        }
        sim_step(plain, 60);
        assert_int_equal(sim_hash(watched), sim_hash(plain));
        sim_close(plain);
        sim_close(watched);
    }
}

TEST(a_replicate_by_reset_equals_its_seed_run_alone) {
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        uint64_t hashes[12];
        pop_sim *reused = open_case(i, (pop_options){0});
        for (uint32_t seed = 0; seed < LENGTH_OF(hashes); seed++) {
            pop_sim *alone = open_case(i, (pop_options){.seed = seed});
            sim_reset(reused, seed);
            sim_step(reused, 30);
            sim_step(alone, 30);
            hashes[seed] = sim_hash(reused);
            assert_int_equal(hashes[seed], sim_hash(alone));
            for (uint32_t earlier = 0; earlier < seed; earlier++)
                assert_int_not_equal(hashes[seed], hashes[earlier]);
            sim_set(reused, i ? "p" : "directed", i ? "0" : "true");
            sim_step(reused, 20);
            sim_close(alone);
        }
        sim_close(reused);
    }
}

TEST(a_graph_read_back_as_a_network_gives_the_same_series) {
    static uint32_t sources[9000], targets[9000];
    pop_sim *made = open_case(0, (pop_options){0});
    for (uint32_t edge = 0; edge < 9000; edge++) {
        const pop_model *model = pop_sim_model(made);
        sources[edge] = (uint32_t)pop_get(made, model_lane(model, "contacts", "source"), edge);
        targets[edge] = (uint32_t)pop_get(made, model_lane(model, "contacts", "target"), edge);
    }
    pop_network network = {3000, 9000, sources, .targets = targets};
    pop_sim *loaded = open_case(0, (pop_options){.network = &network});
    for (uint32_t tick = 0; tick < 40; tick++) {
        assert_int_equal(sim_hash(loaded), sim_hash(made));
        sim_step(made, 1);
        sim_step(loaded, 1);
    }
    sim_close(made);
    sim_close(loaded);
}

TEST(threads_work_on_both_sides_of_a_fork) {
    pop_sim *sim = sim_build(model_shipped("virus_network", POP_ISA_BEST),
                             (pop_options){.threads = 4}, OUTBREAK "num_agents=50000");
    uint64_t expected = sim_hash(sim), hash;
    pid_t child = fork();
    assert_true(child >= 0);
    alarm(60);
    bool same = !pop_sim_reset(sim, 0, NULL) && !pop_sim_hash(sim, &hash, NULL) && hash == expected;
    if (!child)
        _exit(!same);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    alarm(0);
    assert_true(same && status == 0);
    sim_close(sim);
}

static void count_event(void *context, POP_UNUSED const pop_event *event,
                        POP_UNUSED uint64_t tick) {
    ++*(int *)context;
}

static void a_conditional_event_happens_once_across_runs_and_copies(POP_UNUSED void **state) {
    const pop_event events[] = {{.id = "rewire", .when = "tick >= 3"},
                                {.id = "rewire", .when = "tick>=3.0"},
                                {.tick = 8, .id = "rewire", .when = "infected > 0"}};
    const pop_event timed[] = {
        {3, "rewire", NULL, NULL}, {3, "rewire", NULL, NULL}, {8, "rewire", NULL, NULL}};
    series expected = run_virus((pop_plan){.until = 12, .events = timed, .event_count = 3});
    int happened = 0;
    pop_plan plan = {
        .events = events, .event_count = 3, .happened = count_event, .context = &happened};
    pop_sim *sim = open_case(0, (pop_options){0});
    for (plan.until = 0; plan.until <= 12; plan.until++) {
        assert_int_equal(pop_sim_run(sim, &plan, NULL, NULL), POP_OK);
        pop_sim *copy = sim_copy(sim);
        pop_sim_free(sim);
        sim = copy;
    }
    assert_int_equal(happened, 3);
    assert_int_equal(sim_hash(sim), expected.hashes[1]);
    sim_reset(sim, 0);
    assert_int_equal(pop_sim_run(sim, &plan, NULL, NULL), POP_OK);
    assert_int_equal(happened, 6);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_future_does_not_change_the_past),
        cmocka_unit_test(events_happen_at_their_tick_and_in_their_order),
        cmocka_unit_test(samples_fall_on_each_multiple_and_both_ends),
        cmocka_unit_test(a_stopped_run_ends_at_a_tick_and_resumes_without_repeating_an_event),
        cmocka_unit_test(a_branch_may_add_an_event_at_the_tick_where_it_starts),
        cmocka_unit_test(observing_copying_and_skipping_change_nothing),
        cmocka_unit_test(a_replicate_by_reset_equals_its_seed_run_alone),
        cmocka_unit_test(a_graph_read_back_as_a_network_gives_the_same_series),
        cmocka_unit_test(a_conditional_event_happens_once_across_runs_and_copies),
        cmocka_unit_test(threads_work_on_both_sides_of_a_fork)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
