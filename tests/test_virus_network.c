/* virus_network against a plain loop with a generator of its own, and its exact rules. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SUSCEPTIBLE, INFECTED, RESISTANT };
enum { NODES = 100, MOST_EDGES = NODES * NODES / 2, REPLICATES = 400, LOOKS = 4 };

typedef struct {
    uint32_t degree, outbreak, frequency;
    double spread, recovery, resistance;
    bool directed, geometric, rewiring;
} scenario;

typedef struct {
    scenario is;
    dice random;
    uint32_t states[NODES], timers[NODES], ends[MOST_EDGES][2], edge_count;
    bool joined[NODES][NODES];
} plain_virus;

static void join(plain_virus *virus, uint32_t edge, uint32_t a, uint32_t b) {
    virus->ends[edge][0] = a;
    virus->ends[edge][1] = b;
    virus->joined[a][b] = virus->joined[b][a] = true;
}

static bool draw_unjoined(plain_virus *virus, uint32_t *a, uint32_t *b) {
    *a = dice_below(&virus->random, NODES);
    *b = (*a + 1 + dice_below(&virus->random, NODES - 1)) % NODES;
    return !virus->joined[*a][*b];
}

static void join_near_pairs(plain_virus *virus) {
    double x[NODES], y[NODES], radius = 0;
    for (uint32_t bit = 1; bit < 50; bit++) {
        double r = radius + ldexp(1, -(int)bit);
        if (r * r * (M_PI - 8 * r / 3 + r * r / 2) <= virus->is.degree / (NODES - 1.0))
            radius = r;
    }
    for (uint32_t a = 0; a < NODES; a++) {
        x[a] = dice_uniform(&virus->random);
        y[a] = dice_uniform(&virus->random);
        for (uint32_t b = 0; b < a; b++)
            if (pow(x[a] - x[b], 2) + pow(y[a] - y[b], 2) <= radius * radius) {
                bool turned = dice_chance(&virus->random, 0.5);
                join(virus, virus->edge_count++, turned ? a : b, turned ? b : a);
            }
    }
}

static void plain_start(plain_virus *virus) {
    memset(virus->joined, 0, sizeof virus->joined);
    virus->edge_count = 0;
    if (virus->is.geometric)
        join_near_pairs(virus);
    else
        for (uint32_t a, b; virus->edge_count < virus->is.degree * NODES / 2;)
            if (draw_unjoined(virus, &a, &b))
                join(virus, virus->edge_count++, a, b);
    /* Nodes are exchangeable, so the first few are as good as a uniform subset. */
    for (uint32_t node = 0; node < NODES; node++) {
        virus->states[node] = node < virus->is.outbreak ? INFECTED : SUSCEPTIBLE;
        virus->timers[node] = dice_below(&virus->random, virus->is.frequency);
    }
}

static void plain_step(plain_virus *virus) {
    for (uint32_t attempt = 0, a, b; virus->is.rewiring && attempt < 64; attempt++)
        if (draw_unjoined(virus, &a, &b)) {
            uint32_t edge = dice_below(&virus->random, virus->edge_count),
                     *ends = virus->ends[edge];
            virus->joined[ends[0]][ends[1]] = virus->joined[ends[1]][ends[0]] = false;
            join(virus, edge, a, b);
            break;
        }
    bool caught[NODES] = {false};
    for (uint32_t edge = 0; edge < virus->edge_count; edge++)
        for (uint32_t from = 0; from < (virus->is.directed ? 1 : 2); from++)
            if (virus->states[virus->ends[edge][from]] == INFECTED)
                caught[virus->ends[edge][!from]] |= dice_chance(&virus->random, virus->is.spread);
    for (uint32_t node = 0; node < NODES; node++) {
        uint32_t *state = &virus->states[node];
        virus->timers[node] = (virus->timers[node] + 1) % virus->is.frequency;
        if (*state == SUSCEPTIBLE && caught[node])
            *state = INFECTED;
        if (*state == INFECTED && !virus->timers[node] &&
            dice_chance(&virus->random, virus->is.recovery))
            *state = dice_chance(&virus->random, virus->is.resistance) ? RESISTANT : SUSCEPTIBLE;
    }
}

static pop_sim *open_virus(pop_options options, const char *settings) {
    return sim_build(model_shipped("virus_network", POP_ISA_BEST), options, settings);
}

static void expect_same_law(scenario is) {
    char settings[300];
    snprintf(settings, sizeof settings,
             "num_agents=%d average_node_degree=%u initial_outbreak_size=%u "
             "virus_check_frequency=%u virus_spread_chance=%g recovery_chance=%g "
             "gain_resistance_chance=%g directed=%d network=%d keep_rewiring=%d",
             NODES, is.degree, is.outbreak, is.frequency, is.spread, is.recovery, is.resistance,
             is.directed, is.geometric, is.rewiring);
    pop_sim *sim = open_virus((pop_options){0}, settings);
    plain_virus virus = {is, .random = {1}};
    sample ours[LOOKS][3] = {{{0}}}, plain[LOOKS][3] = {{{0}}};
    for (uint32_t seed = 0; seed < REPLICATES; seed++) {
        sim_reset(sim, seed);
        plain_start(&virus);
        for (uint32_t look = 0, ticks = 1; look < LOOKS; look++, ticks *= 3) {
            double columns[3], counts[3] = {0};
            sim_step(sim, ticks);
            sim_stats(sim, columns);
            for (uint32_t tick = 0; tick < ticks; tick++)
                plain_step(&virus);
            for (uint32_t node = 0; node < NODES; node++)
                counts[virus.states[node]]++;
            for (uint32_t state = 0; state < 3; state++) {
                sample_add(&ours[look][state], columns[state]);
                sample_add(&plain[look][state], counts[state]);
            }
        }
    }
    for (uint32_t look = 0; look < LOOKS; look++)
        for (uint32_t state = 0; state < 3; state++)
            expect_same_mean(settings, &ours[look][state], &plain[look][state]);
    sim_close(sim);
}

TEST(epidemics_follow_the_law_of_a_plain_loop) {
    expect_same_law((scenario){6, 3, 1, 0.025, 0.05, 0.05, .directed = false});
    expect_same_law((scenario){6, 10, 3, 0.2, 0.5, 0.3, .directed = true});
    expect_same_law((scenario){8, 5, 1, 0.3, 0.6, 0.1, .geometric = true});
    expect_same_law((scenario){5, 5, 2, 0.4, 0.2, 0.5, .directed = true, .geometric = true});
    expect_same_law((scenario){1, 10, 1, 0.9, 0.02, 1, .rewiring = true});
}

static int64_t read_lane(pop_sim *sim, const char *table, const char *lane, uint32_t row) {
    return pop_get(sim, model_lane(pop_sim_model(sim), table, lane), row);
}

TEST(a_certain_virus_moves_one_edge_a_tick) {
    pop_network path = {5, 4, (uint32_t[]){0, 1, 2, 3}, .targets = (uint32_t[]){1, 2, 3, 4}};
    pop_sim *sim = open_virus((pop_options){.network = &path},
                              "virus_spread_chance=1 recovery_chance=0 directed=true");
    pop_lane state = model_lane(pop_sim_model(sim), "node", "state");
    pop_fill(sim, state, SUSCEPTIBLE);
    pop_set(sim, state, 2, INFECTED);
    static const char *const expected[] = {"SSIIS", "SSIII", "SSIII", "SIIII", "RRRRR"};
    for (uint32_t tick = 0; tick < LENGTH_OF(expected); tick++) {
        sim_set(sim, "directed", tick < 3 ? "true" : "false");
        sim_set(sim, "recovery_chance", tick == 4 ? "1" : "0");
        sim_set(sim, "gain_resistance_chance", "1");
        sim_step(sim, 1);
        for (uint32_t node = 0; node < 5; node++)
            assert_int_equal("SIR"[pop_get(sim, state, node)], expected[tick][node]);
    }
    sim_close(sim);
}

TEST(timers_run_in_every_state_and_decide_who_may_recover) {
    enum { COUNT = 3000 };
    static int64_t timers[COUNT], states[COUNT];
    pop_sim *sim = open_virus((pop_options){0},
                              "num_agents=3000 initial_outbreak_size=2000 virus_check_frequency=20 "
                              "virus_spread_chance=0 recovery_chance=1 gain_resistance_chance=1");
    uint64_t counts[20] = {0};
    double chances[20];
    for (uint32_t node = 0; node < COUNT; node++) {
        counts[timers[node] = read_lane(sim, "node", "timer", node)]++;
        states[node] = read_lane(sim, "node", "state", node);
        chances[node % 20] = 1 / 20.;
    }
    expect_law("first timers", counts, chances, 20);
    static const char *const frequencies[] = {"20", "20", "7", "7", "1", "1", "3", "3", "3"};
    static const int64_t limits[] = {20, 20, 7, 7, 1, 1, 3, 3, 3};
    for (size_t tick = 0; tick < LENGTH_OF(limits); tick++) {
        sim_set(sim, "virus_check_frequency", frequencies[tick]);
        sim_step(sim, 1);
        for (uint32_t node = 0; node < COUNT; node++) {
            timers[node] = timers[node] + 1 >= limits[tick] ? 0 : timers[node] + 1;
            states[node] = states[node] == INFECTED && !timers[node] ? RESISTANT : states[node];
            assert_int_equal(read_lane(sim, "node", "timer", node), timers[node]);
            assert_int_equal(read_lane(sim, "node", "state", node), states[node]);
        }
    }
    sim_close(sim);
}

TEST(rewiring_keeps_the_graph_simple_and_its_size) {
    static const struct {
        const char *settings;
        uint32_t edges;
    } cases[] = {{"num_agents=1", 0},
                 {"num_agents=2", 1},
                 {"num_agents=5 average_node_degree=20", 10},
                 {"num_agents=7 average_node_degree=5 directed=true", 18}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_sim *sim = open_virus((pop_options){0}, cases[i].settings);
        pop_graph contacts = {pop_model_part(pop_sim_model(sim), POP_GRAPH_PART, 0)};
        for (uint32_t press = 0; press < 100; press++) {
            sim_act(sim, "rewire");
            assert_int_equal(pop_graph_edge_count(sim, contacts), cases[i].edges);
            bool joined[7][7] = {{false}};
            for (uint32_t edge = 0; edge < cases[i].edges; edge++) {
                int64_t a = read_lane(sim, "contacts", "source", edge);
                int64_t b = read_lane(sim, "contacts", "target", edge);
                assert_false(joined[a][b]);
                joined[a][b] = joined[b][a] = true;
            }
        }
        sim_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(epidemics_follow_the_law_of_a_plain_loop),
        cmocka_unit_test(a_certain_virus_moves_one_edge_a_tick),
        cmocka_unit_test(timers_run_in_every_state_and_decide_who_may_recover),
        cmocka_unit_test(rewiring_keeps_the_graph_simple_and_its_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
