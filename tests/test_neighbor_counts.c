/* Kept neighbour counts against a loop over the edge list. */
#include "support/dice.h"
#include "support/sims.h"

#include <populace/model.h>

#include <stdlib.h>

POP_MODEL(counts, "Counts", "Neighbour counts.", AGENTS(node, 100), CHANCE(churn, "Churn", 0.1));
POP_POPULATION(node, PLAIN(u8, state), DUAL(i32, other), PLAIN(u32, ones, .initial = 77),
               PLAIN(u32, shared));
POP_GRAPH(roads, node);
POP_GRAPH(paths, node);

POP_KERNEL(flip, node, DRAWS(change, choice)) {
    if (pop_chance(draw.change, p->churn))
        me.state = (int32_t)pop_below(draw.choice, 2);
    me.other = -me.state;
}

POP_KERNEL(scribble, node, WHERE(me.ones == 5)) {
    me.ones = slot;
}

POP_STEP {}

static void expect_counts(pop_sim *sim, pop_graph graph, pop_lane lane, int64_t value,
                          pop_lane counts) {
    pop_count_neighbors(sim, graph, lane, value, counts);
    expect_running(sim);
    pop_lane sources = pop_model_lane(pop_sim_model(sim), graph.part, 0);
    pop_lane targets = pop_model_lane(pop_sim_model(sim), graph.part, 1);
    uint32_t *expected = calloc(pop_slots(sim, node) + 1, sizeof *expected);
    bool both_ways = !pop_graph_directed(sim, graph);
    for (uint32_t edge = 0; edge < pop_graph_edge_count(sim, graph); edge++) {
        uint32_t source = (uint32_t)pop_get(sim, sources, edge);
        uint32_t target = (uint32_t)pop_get(sim, targets, edge);
        expected[target] += pop_get(sim, lane, source) == value;
        expected[source] += both_ways && pop_get(sim, lane, target) == value;
    }
    uint32_t zeroes = 0;
    for (uint32_t slot = 0; slot < pop_slots(sim, node); slot++) {
        if (!pop_alive(sim, node, slot))
            continue;
        if (pop_get(sim, counts, slot) != expected[slot])
            fail_msg("slot %u has %u, not %u", slot, (uint32_t)pop_get(sim, counts, slot),
                     expected[slot]);
        zeroes += !expected[slot];
    }
    /* What derives from the counts must hear that they changed. */
    assert_int_equal(pop_count(sim, counts, 0), zeroes);
    free(expected);
}

static void edit_graph(pop_sim *sim, dice *random, uint32_t slot) {
    pop_graph graph = dice_chance(random, 0.7) ? roads : paths;
    uint32_t other = pop_pick_other(sim, node, &slot, 1, pop_stream_named(sim, "edit"));
    uint32_t edges = pop_graph_edge_count(sim, graph);
    switch (dice_below(random, 4)) {
    case 0:
        if (edges)
            pop_graph_remove_edge(sim, graph, dice_below(random, edges));
        break;
    case 1:
        if (pop_size(sim, node) > 3)
            pop_retire(sim, node, slot);
        break;
    case 2:
        other = pop_spawn(sim, node);
        pop_set(sim, node_state, other, dice_below(random, 2));
        __attribute__((fallthrough));
    default:
        pop_graph_add_edge(sim, graph, slot, other);
    }
}

static void change_something(pop_sim *sim, dice *random) {
    static const char *const churns[] = {"0.001", "0.03", "0.5", "1"};
    uint32_t slot = pop_pick(sim, node, pop_stream_named(sim, "change"));
    switch (dice_below(random, 24)) {
    case 0:
        pop_graph_set_directed(sim, roads, !pop_graph_directed(sim, roads));
        break;
    case 1:
        pop_fill(sim, node_state, dice_below(random, 2));
        break;
    case 2: {
        pop_borrowed lane = pop_borrow(sim, node_state, true);
        for (uint32_t i = 0; i < lane.count; i += 1 + dice_below(random, 50))
            ((uint8_t *)lane.values)[i] ^= 1;
        pop_release(sim, node_state);
        break;
    }
    case 3:
        pop_run(sim, scribble);
        break;
    case 4:
        pop_set(sim, node_ones, slot, 123);
        break;
    case 5:
        sim_step(sim, 1);
        break;
    case 6 ... 11:
        sim_set(sim, "churn", churns[dice_below(random, LENGTH_OF(churns))]);
        pop_run(sim, flip);
        break;
    case 12 ... 15:
        pop_set(sim, node_state, slot, dice_below(random, 2));
        break;
    default:
        edit_graph(sim, random, slot);
    }
}

static void follow_random_changes(pop_isa isa, pop_options options, const char *settings,
                                  uint32_t rounds) {
    pop_sim *sim = sim_build(model_from(&pop_model_export, isa), options, settings);
    dice random = {options.seed};
    pop_graph_random(sim, roads, 3 * (uint64_t)pop_size(sim, node));
    pop_graph_random(sim, paths, pop_size(sim, node) / 2);
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t changes = dice_below(&random, 5); changes--;)
            change_something(sim, &random);
        expect_counts(sim, roads, node_state, 1, node_ones);
        /* One lane of counts, used by turns for other graphs, lanes and values. */
        if (dice_chance(&random, 0.3))
            expect_counts(sim, dice_chance(&random, 0.7) ? paths : roads,
                          dice_chance(&random, 0.8) ? node_other : node_state,
                          dice_chance(&random, 0.2), node_shared);
    }
    sim_close(sim);
}

TEST(counts_follow_any_mix_of_changes) {
    FOR_EACH_ISA(isa) {
        follow_random_changes(isa, (pop_options){.seed = isa}, "num_agents=9", 1500);
        follow_random_changes(isa, (pop_options){.seed = isa}, "num_agents=1023", 400);
        follow_random_changes(isa, (pop_options){.seed = isa}, "num_agents=5000", 150);
    }
    follow_random_changes(POP_ISA_BEST, (pop_options){.plain = true}, "num_agents=2100", 100);
}

TEST(threads_mend_the_same_counts) {
    follow_random_changes(POP_ISA_BEST, (pop_options){.threads = 7}, "num_agents=50001", 40);
}

TEST(a_hub_counts_70000_neighbors) {
    for (uint32_t threads = 1; threads <= 7; threads += 6) {
        pop_sim *sim =
            sim_open(&pop_model_export, (pop_options){.threads = threads}, "num_agents=70001");
        for (uint32_t leaf = 1; leaf <= 70000; leaf++)
            pop_graph_add_edge(sim, roads, leaf, 0);
        /* By thirds, the counts are mended and not made afresh. */
        for (uint32_t part = 0; part < 6; part++) {
            for (uint32_t leaf = 1 + part % 3; leaf <= 70000; leaf += 3)
                pop_set(sim, node_state, leaf, part < 3);
            expect_counts(sim, roads, node_state, 1, node_ones);
            assert_true(part != 2 || pop_get(sim, node_ones, 0) == 70000);
        }
        pop_fill(sim, node_state, 1);
        pop_count_neighbors(sim, roads, node_state, 1, node_ones);
        assert_int_equal(pop_get(sim, node_ones, 0), 70000);
        sim_close(sim);
    }
}

TEST(unfit_lanes_are_refused) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    pop_count_neighbors(sim, roads, node_state, 1, node_other);
    expect_broken(sim, "the second must be u32");
    pop_count_neighbors(sim, roads, node_ones, 1, node_ones);
    expect_broken(sim, "takes two lanes of node");
    pop_count_neighbors(sim, roads, paths_source, 1, node_ones);
    expect_broken(sim, "takes two lanes of node");
    pop_count_neighbors(sim, roads, node_state, 256, node_ones);
    expect_broken(sim, "node_state cannot hold 256");
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_follow_any_mix_of_changes),
                                       cmocka_unit_test(threads_mend_the_same_counts),
                                       cmocka_unit_test(a_hub_counts_70000_neighbors),
                                       cmocka_unit_test(unfit_lanes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
