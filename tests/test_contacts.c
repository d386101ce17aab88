/* The event log, pop_transmit, timelines, and contact_seir, which uses them all. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/twins.h"

#include <populace/log.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNAWARE, TELLING, HEARD };

static pop_model *rumours;

static pop_lane lane_of(const pop_sim *sim, const char *id) {
    return model_lane(pop_sim_model(sim), "person", id);
}

static uint32_t part_of(const pop_sim *sim, pop_part_kind kind, uint32_t nth) {
    return pop_model_part(pop_sim_model(sim), kind, nth);
}

static pop_log_store *new_store(void) {
    pop_log_store *store;
    assert_int_equal(pop_log_store_create(&store, NULL), POP_OK);
    return store;
}

/* The log as CSV, followed by the hash. */
static char *logged_run(const pop_model *model, pop_options options, const char *settings) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    pop_log_writer *writer;
    assert_int_equal(pop_log_writer_start(file, model, &writer, NULL), POP_OK);
    options.listener = pop_log_write;
    options.listener_context = writer;
    pop_sim *sim = sim_build(model, options, settings);
    sim_step(sim, 6);
    fprintf(file, "%llx", (unsigned long long)sim_hash(sim));
    fclose(file);
    free(writer);
    pop_sim_free(sim);
    return text;
}

static void expect_same_log(const char *expected, char *found) {
    assert_true(strcmp(expected, found) == 0);
    free(found);
}

TEST(a_log_is_the_same_everywhere_and_changes_no_hash) {
    char *expected = logged_run(rumours, (pop_options){.plain = true}, "num_agents=9000");
    expect_contains(expected, "tick,event,who,teller,ear,whom,field.event,nth\n0,told,0,,0.1,,,\n");
    expect_contains(expected, "\n1,greeted,9000,,,,TELLING,1\n2,told,");
    const pop_options others[] = {{.threads = 1}, {.threads = 5}, {.device = POP_DEVICE_OPENCL}};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        expect_same_log(expected, logged_run(rumours, others[i], "num_agents=9000"));
    pop_sim *unheard = sim_build(rumours, (pop_options){0}, "num_agents=9000");
    sim_step(unheard, 6);
    assert_true(sim_hash(unheard) == strtoull(strrchr(expected, '\n'), NULL, 16));
    pop_sim_free(unheard);
    free(expected);

    expected = NULL;
    FOR_EACH_ISA(isa) {
        pop_model *model = model_shipped("contact_seir", isa);
        char *found = logged_run(model, (pop_options){.threads = isa},
                                 "num_agents=140000 mean_degree=3 index_cases=3000");
        if (expected)
            expect_same_log(expected, found);
        else
            expected = found;
        pop_model_close(model);
    }
    free(expected);
}

TEST(the_kept_rows_are_those_of_a_plain_loop) {
    pop_log_store *store = new_store();
    pop_sim *sim = sim_build(rumours, (pop_options){.threads = 3}, "");
    sim_step(sim, 40);
    sim_set(sim, "churn", "false");
    pop_sim_listen(sim, pop_log_keep, store);
    pop_sim *copy = sim_copy(sim);
    sim_step(copy, 1);
    sim_step(sim, 1);
    pop_population person = {part_of(sim, POP_POPULATION_PART, 0)};
    pop_log_rows rows = pop_log_store_rows(store, part_of(sim, POP_LOG_PART, 1));
    size_t count = 0;
    for (uint32_t slot = 0; slot < pop_slots(sim, person); slot++) {
        pop_neighbors near =
            pop_graph_out_neighbors(sim, (pop_graph){part_of(sim, POP_GRAPH_PART, 0)}, slot);
        for (uint32_t i = 0; i < near.count && pop_get(sim, lane_of(sim, "stance"), slot); i++) {
            const int64_t expected[] = {41, (int64_t)pop_id(sim, person, slot),
                                        (int64_t)pop_id(sim, person, near.nodes[i]), TELLING,
                                        -(int64_t)i};
            assert_true(count < rows.count);
            assert_memory_equal(rows.values + 5 * count++, expected, sizeof expected);
        }
    }
    assert_true(count > 1000 && count == rows.count);
    pop_log_store_clear(store);
    assert_int_equal(pop_log_store_rows(store, part_of(sim, POP_LOG_PART, 1)).count, 0);
    pop_sim_free(copy);
    pop_sim_free(sim);
    pop_log_store_free(store);
}

TEST(bad_events_and_hazards_fail_the_run) {
    static const char *const cases[][3] = {{"fault", "2", "its field cannot hold"},
                                           {"fault", "3", "greeted: an event was given"},
                                           {"rate", "-1", "negative or not finite"},
                                           {"fault", "1", "teller of told takes a reference"}};
    pop_log_store *store = new_store();
    for (int on_device = 0; on_device < 2; on_device++) {
        pop_sim *sim =
            sim_build(rumours, (pop_options){.device = on_device ? POP_DEVICE_OPENCL : 0}, "");
        for (size_t i = 0; i < LENGTH_OF(cases); i++) {
            pop_sim_listen(sim, i == 3 ? pop_log_keep : NULL, store);
            sim_set(sim, cases[i][0], cases[i][1]);
            pop_sim_step(sim, 1, NULL);
            expect_broken(sim, cases[i][2]);
        }
        pop_sim_free(sim);
    }
    pop_log_store_free(store);
}

/* Many copies of one small graph, each a trial. Node 0 is the target, and 1 has two edges to it. */
TEST(transmission_follows_the_hazards) {
    enum { TRIALS = 20000, SIZE = 5 };
    static const uint32_t sources[] = {1, 1, 2, 3, 4};
    static const float weights[] = {0.5f, 2, 3, 0, 9}, voices[] = {1, 0.5f, 2, 1, 1};
    static const int32_t stances[] = {UNAWARE, TELLING, TELLING, TELLING, UNAWARE};
    pop_sim *sim = sim_build(rumours, (pop_options){.threads = 2}, "num_agents=100000 churn=false");
    pop_graph ties = {part_of(sim, POP_GRAPH_PART, 0)};
    pop_graph_random(sim, ties, 0);
    for (uint32_t node = 0; node < TRIALS * SIZE; node++) {
        uint32_t nth = node % SIZE, target = node - nth;
        pop_set(sim, lane_of(sim, "stance"), node, stances[nth]);
        pop_set(sim, lane_of(sim, "club"), node, nth == 2);
        pop_set_real(sim, lane_of(sim, "voice"), node, voices[nth]);
        pop_set_real(sim, lane_of(sim, "ear"), node, nth ? 7 : 1.5f);
        uint32_t edge = pop_graph_add_edge(sim, ties, target + sources[nth], target);
        pop_set_real(sim, model_lane(rumours, "ties", "weight"), edge, weights[nth]);
    }
    double chances[SIZE] = {0}, total = 0;
    for (uint32_t edge = 0; edge < SIZE; edge++) {
        uint32_t source = sources[edge];
        double hazard = 0.2 * weights[edge] * voices[source] * 1.5 * (source == 2 ? 0.25 : 1);
        chances[source] += stances[source] == TELLING ? hazard : 0;
        total += stances[source] == TELLING ? hazard : 0;
    }
    for (uint32_t source = 1; source < SIZE; source++)
        chances[source] *= -expm1(-total) / total;
    chances[0] = exp(-total);
    sim_step(sim, 1);
    uint64_t counts[SIZE] = {0};
    for (uint32_t target = 0; target < TRIALS * SIZE; target += SIZE) {
        uint32_t teller = pop_get_ref(sim, lane_of(sim, "teller"), target);
        assert_int_equal(teller != POP_NONE, pop_get(sim, lane_of(sim, "stance"), target));
        assert_true(teller == POP_NONE || teller - target < SIZE);
        counts[teller == POP_NONE ? 0 : teller - target]++;
        assert_int_equal(pop_get(sim, lane_of(sim, "stance"), target + 4), UNAWARE);
    }
    expect_law("infectors", counts, chances, SIZE);
    pop_sim_free(sim);
}

enum { NODES = 3000, PAIRS = 4000, TICKS = 7, CONTACTS = 2500 };

static const pop_network *random_timeline(void) {
    static uint32_t sources[PAIRS], targets[PAIRS], ticks[CONTACTS], edges[CONTACTS];
    static float weights[CONTACTS];
    static bool mutual[PAIRS];
    static pop_timeline timeline = {CONTACTS, ticks, edges, weights, TICKS, true, 60};
    static pop_network network = {NODES, PAIRS, sources, targets, mutual, .timeline = &timeline};
    dice rolls = {5};
    for (uint32_t pair = 0; pair < PAIRS; pair++) {
        sources[pair] = pair % 100;
        targets[pair] = 100 + pair / 100 * 70 + dice_below(&rolls, 70);
        mutual[pair] = true;
    }
    for (uint32_t i = 0; i < CONTACTS; i++) {
        ticks[i] = i < 20 ? 0 : i < 30 ? 1 : i < 2200 ? 3 : i < 2450 ? 4 : 5;
        edges[i] = i * 7 % PAIRS;
        weights[i] = (float)dice_below(&rolls, 30);
    }
    return &network;
}

/* Returns the number of contacts between the living. */
static uint32_t expect_contacts_of_the_tick(pop_sim *sim, const pop_network *network) {
    pop_graph ties = {part_of(sim, POP_GRAPH_PART, 0)};
    pop_population person = {part_of(sim, POP_POPULATION_PART, 0)};
    const pop_timeline *timeline = network->timeline;
    uint32_t count = 0, degrees = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        uint32_t a = network->sources[timeline->edges[i]], b = network->targets[timeline->edges[i]];
        if (timeline->ticks[i] != pop_tick(sim) % TICKS || pop_id(sim, person, a) != a ||
            pop_id(sim, person, b) != b)
            continue;
        count++;
        assert_int_not_equal(pop_graph_edge_between(sim, ties, b, a), POP_NONE);
        assert_true(pop_get_real(sim, model_lane(rumours, "ties", "weight"),
                                 pop_graph_edge_between(sim, ties, a, b)) == timeline->weights[i]);
    }
    for (uint32_t node = 0; node < NODES; node++)
        degrees += pop_graph_degree(sim, ties, node);
    assert_int_equal(pop_graph_edge_count(sim, ties), count << pop_graph_directed(sim, ties));
    assert_int_equal(degrees, 2 * pop_graph_edge_count(sim, ties));
    return count;
}

TEST(a_timeline_gives_each_tick_its_edges_whatever_the_model_does) {
    const pop_network *network = random_timeline();
    pop_sim *sims[] = {
        sim_build(rumours, (pop_options){.network = network, .threads = 3}, ""),
        sim_build(rumours, (pop_options){.network = network, .plain = true}, ""),
        sim_build(rumours, (pop_options){.network = network, .device = POP_DEVICE_OPENCL}, "")};
    uint64_t first = sim_hash(sims[0]);
    uint32_t contacts = 0;
    for (uint32_t tick = 0; tick < 6 * TICKS; tick++) {
        contacts += expect_contacts_of_the_tick(sims[0], network);
        for (size_t i = 0; i < LENGTH_OF(sims); i++) {
            sim_set(sims[i], "churn", tick / 5 % 2 ? "true" : "false");
            sim_set(sims[i], "directed", tick / 11 % 2 ? "true" : "false");
            sim_step(sims[i], 1);
            assert_true(sim_hash(sims[i]) == sim_hash(sims[0]));
        }
        pop_sim *copy = sim_copy(sims[1]);
        pop_sim_free(sims[1]);
        sims[1] = copy;
    }
    assert_true(contacts > 5 * CONTACTS);
    sim_reset(sims[0], 0);
    assert_true(sim_hash(sims[0]) == first);
    for (size_t i = 0; i < LENGTH_OF(sims); i++)
        pop_sim_free(sims[i]);
}

enum { SUSCEPTIBLE, EXPOSED, INFECTIOUS, ISOLATED, RECOVERED, VACCINATED, INCIDENCE, CASES };

TEST(stays_have_their_gamma_means_and_variances_at_any_tick_length) {
    enum { PEOPLE = 8000 };
    for (int per_day = 1; per_day <= 4; per_day += 3) {
        pop_log_store *store = new_store();
        pop_sim *sim = sim_build(
            model_shipped("contact_seir", POP_ISA_BEST),
            (pop_options){.listener = pop_log_keep, .listener_context = store},
            per_day == 1 ? "num_agents=8000 transmission_rate=9 network=Random"
                         : "num_agents=8000 transmission_rate=9 network=Random tick_seconds=21600");
        sim_step(sim, (uint64_t)per_day * 90);
        int64_t since[PEOPLE];
        for (uint32_t who = 0; who < PEOPLE; who++)
            since[who] = pop_get(sim, lane_of(sim, "infected_at"), who);
        sample stays[2] = {{0}};
        pop_log_rows changes = pop_log_store_rows(store, part_of(sim, POP_LOG_PART, 1));
        for (const pop_log_value *row = changes.values; changes.count--; row += 4) {
            sample_add(&stays[row[3].whole == RECOVERED],
                       (double)(row[0].whole - since[row[1].whole]) / per_day);
            since[row[1].whole] = row[0].whole;
        }
        assert_true(stays[0].count > 7900);
        for (int i = 0; i < 2; i++) {
            double mean = i ? 6 : 3, rounding = 1.0 / (6 * per_day * per_day);
            expect_mean("a stay", &stays[i], mean);
            assert_true(fabs(sample_variance(&stays[i]) / (mean * mean / 4 + rounding) - 1) < 0.1);
        }
        sim_close(sim);
        pop_log_store_free(store);
    }
}

TEST(groups_vaccines_and_isolation_bound_the_epidemic) {
    pop_sim *sim = sim_build(model_shipped("contact_seir", POP_ISA_BEST), (pop_options){0},
                             "network=Random index_case=17 between_groups=0 transmission_rate=5");
    double columns[CASES + 1], before[CASES + 1], sum = 1;
    for (int tick = 0; tick < 25; tick++) {
        sim_step(sim, 1);
        sim_stats(sim, columns);
        sum += columns[INCIDENCE];
    }
    assert_true(sum > 20 && sum == columns[CASES] && sum == 5000 - columns[SUSCEPTIBLE]);
    pop_lane group = lane_of(sim, "group"), state = lane_of(sim, "state");
    for (uint32_t who = 0; who < 5000; who++)
        if (who != 17 && pop_get(sim, state, who) != SUSCEPTIBLE) {
            uint32_t infector = pop_get_ref(sim, lane_of(sim, "infector"), who);
            assert_int_equal(pop_get(sim, group, who), pop_get(sim, group, 17));
            assert_true(
                pop_graph_joined(sim, (pop_graph){part_of(sim, POP_GRAPH_PART, 0)}, who, infector));
            assert_true(pop_get(sim, lane_of(sim, "infected_at"), infector) <
                        pop_get(sim, lane_of(sim, "infected_at"), who));
        }
    uint32_t target = pop_get(sim, group, 17) == 0;
    sim_set(sim, "target_group", target ? "1" : "0");
    sim_act(sim, "vaccinate");
    sim_stats(sim, before);
    expect_share("protected", (uint64_t)before[VACCINATED], pop_count(sim, group, target), 0.54);
    sim_set(sim, "target_group", "-1");
    sim_set(sim, "between_groups", "1");
    sim_set(sim, "isolation_coverage", "1");
    sim_act(sim, "isolate");
    sim_step(sim, 60);
    sim_stats(sim, columns);
    assert_true(before[EXPOSED] > 0 && columns[RECOVERED] == before[CASES] &&
                columns[CASES] == before[CASES]);
    sim_close(sim);
}

static int open_model(void **unused __attribute__((unused))) {
    pop_error error;
    expect_ok(pop_model_open(POP_SOURCE_DIR "/tests/models/rumours.c", NULL, &rumours, &error),
              &error);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_is_the_same_everywhere_and_changes_no_hash),
        cmocka_unit_test(the_kept_rows_are_those_of_a_plain_loop),
        cmocka_unit_test(bad_events_and_hazards_fail_the_run),
        cmocka_unit_test(transmission_follows_the_hazards),
        cmocka_unit_test(a_timeline_gives_each_tick_its_edges_whatever_the_model_does),
        cmocka_unit_test(stays_have_their_gamma_means_and_variances_at_any_tick_length),
        cmocka_unit_test(groups_vaccines_and_isolation_bound_the_epidemic),
    };
    int failures = cmocka_run_group_tests(tests, open_model, NULL);
    pop_model_close(rumours);
    return failures;
}
