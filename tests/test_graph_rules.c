/* A graph's version, its choice of neighbours, its refusals, and graphs that a user gives. */
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>

POP_MODEL(rules, "Rules", "Two graphs.", AGENTS(node, 8), BOOL(by_hand, "By hand", false));
POP_POPULATION(node, PLAIN(u8, mark));
POP_GRAPH(roads, node, PLAIN(f32, length, .initial = 1));
POP_GRAPH(paths, node);

POP_KERNEL(cap_lengths, roads) {
    me.length = pop_min(me.length, 5);
}

POP_INIT {
    pop_graph_random(sim, paths, 3);
    if (p->by_hand)
        pop_graph_add_edge(sim, roads, 0, 1);
}

POP_STEP {}

static pop_sim *open_rules(pop_options options) {
    return sim_open(&pop_model_export, options, "");
}

static bool version_rose(pop_sim *sim, uint64_t *version) {
    uint64_t before = *version;
    *version = pop_sim_graph_version(sim, roads);
    assert_true(*version >= before);
    return *version > before;
}

TEST(the_version_rises_with_each_change_and_nothing_else) {
    pop_sim *sim = open_rules((pop_options){0});
    uint64_t version = pop_sim_graph_version(sim, roads);
#define EXPECT_RISE(rises, change) \
    change;                        \
    assert_int_equal(version_rose(sim, &version), rises)
    EXPECT_RISE(true, pop_graph_add_edge(sim, roads, 0, 1));
    EXPECT_RISE(true, pop_graph_add_edge(sim, roads, 2, 1));
    EXPECT_RISE(false, sim_step(sim, 1));
    EXPECT_RISE(false, pop_run(sim, cap_lengths));
    EXPECT_RISE(true, pop_set_real(sim, roads_length, 0, 9));
    EXPECT_RISE(true, pop_run(sim, cap_lengths));
    EXPECT_RISE(false, pop_graph_set_directed(sim, roads, false));
    EXPECT_RISE(true, pop_graph_set_directed(sim, roads, true));
    EXPECT_RISE(false, pop_graph_edge_between(sim, roads, 0, 1));
    EXPECT_RISE(false, pop_graph_add_edge(sim, paths, 0, 1));
    EXPECT_RISE(false, pop_set(sim, node_mark, 0, 1));
    EXPECT_RISE(false, pop_retire(sim, node, 7));
    EXPECT_RISE(true, pop_retire(sim, node, 2));
    EXPECT_RISE(true, pop_graph_remove_edge(sim, roads, 0));
    EXPECT_RISE(true, sim_reset(sim, 1));
    sim_close(sim);
}

static void expect_picks(pop_sim *sim, const double *chances) {
    uint64_t counts[8] = {0};
    pop_stream *stream = pop_stream_named(sim, "pick");
    for (uint32_t i = 0; i < 20000; i++)
        counts[pop_graph_pick_neighbor(sim, roads, (uint32_t[]){0, 1}, 2, stream)]++;
    expect_law("pop_graph_pick_neighbor", counts, chances, 8);
}

TEST(each_neighbor_of_a_group_counts_once) {
    static const uint32_t ends[][2] = {{0, 1}, {0, 2}, {1, 2}, {0, 2}, {1, 3}, {4, 0}, {5, 4}};
    pop_sim *sim = open_rules((pop_options){0});
    for (size_t i = 0; i < LENGTH_OF(ends); i++)
        pop_graph_add_edge(sim, roads, ends[i][0], ends[i][1]);
    expect_picks(sim, (double[8]){0, 0, 1 / 3., 1 / 3., 1 / 3.});
    pop_graph_set_directed(sim, roads, true);
    expect_picks(sim, (double[8]){0, 0, 0.5, 0.5});
    pop_stream *stream = pop_stream_named(sim, "pick");
    assert_int_equal(pop_graph_pick_neighbor(sim, roads, NULL, 0, stream), POP_NONE);
    assert_int_equal(pop_graph_pick_neighbor(sim, roads, (uint32_t[]){0, 1, 2, 3}, 4, stream),
                     POP_NONE);
    sim_close(sim);
}

TEST(joining_a_group_equals_joining_each_pair) {
    for (int directed = 0; directed < 2; directed++) {
        pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=100");
        pop_graph_set_directed(sim, roads, directed);
        pop_sim *plain = sim_copy(sim);
        uint32_t group[100], found[70 * 69 / 2];
        for (uint32_t i = 0; i < 100; i++)
            group[i] = i;
        for (uint32_t size = 0; size <= 70; size += 1 + size / 3) {
            pop_shuffle(pop_stream_named(sim, "group"), group, 100);
            pop_graph_join_group(sim, roads, group, size, found);
            for (uint32_t i = 1, pair = 0; i < size; i++)
                for (uint32_t j = 0; j < i; j++) {
                    uint32_t edge = pop_graph_edge_between(plain, roads, group[j], group[i]);
                    if (edge == POP_NONE)
                        edge = pop_graph_add_edge(plain, roads, group[j], group[i]);
                    assert_int_equal(found[pair++], edge);
                }
            assert_int_equal(sim_hash(sim), sim_hash(plain));
        }
        pop_sim_free(plain);
        pop_graph_join_group(sim, roads, (const uint32_t[]){1, 2, 1}, 3, found);
        assert_int_equal(found[0], POP_NONE);
        expect_broken(sim, "cannot join slot 1 to itself");
        /* Two turns at joining would overrun the last row. */
        group[64] = group[63];
        pop_graph_join_group(sim, roads, group, 65, NULL);
        expect_broken(sim, "to itself");
        sim_close(sim);
    }
}

/* The engine guesses a batch's neighbours ahead, and the turns' own edits overtake its guesses. */
TEST(a_turn_meets_the_neighbour_that_its_draw_picks_now) {
    static const char *const sizes[] = {"num_agents=700", "num_agents=40000"};
    for (size_t size = 0; size < LENGTH_OF(sizes); size++) {
        pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, sizes[size]);
        const uint32_t nodes = pop_size(sim, node);
        pop_graph_random(sim, roads, 2 * (uint64_t)nodes);
        POP_FOR_TURNS (sim, node, who, DRAWS(ally, meet)) {
            pop_ledger own = {0};
            pop_draw twin = draw.meet;
            twin.ledger = &own;
            const pop_words bits = pop_bits(twin);
            const pop_neighbors row = pop_graph_out_neighbors(sim, roads, who);
            const uint64_t nth =
                ((uint64_t)bits.high * row.count + ((uint64_t)bits.low * row.count >> 32)) >> 32;
            const uint32_t other = pop_graph_random_neighbor(sim, roads, who, draw.meet);
            assert_int_equal(other, row.count ? row.nodes[nth] : POP_NONE);
            const uint32_t ally = pop_below(draw.ally, nodes);
            if (other != POP_NONE && ally != who)
                pop_graph_rewire(sim, roads, who, other, ally);
        }
        expect_running(sim);
        sim_close(sim);
    }
}

TEST(bad_edits_are_named) {
    pop_sim *sim = open_rules((pop_options){0});
    assert_int_equal(pop_graph_add_edge(sim, roads, 3, 3), POP_NONE);
    expect_broken(sim, "cannot join slot 3 to itself");
    pop_graph_add_edge(sim, roads, 3, 8);
    expect_broken(sim, "node has no row 8: it has 8");
    pop_retire(sim, node, 2);
    pop_graph_add_edge(sim, roads, 2, 3);
    expect_broken(sim, "slot 2 of node is retired");
    pop_graph_remove_edge(sim, roads, 0);
    expect_broken(sim, "roads has no row 0");
    pop_graph_degree(sim, roads, POP_NONE);
    expect_broken(sim, "POP_NONE is not a row of node");
    pop_set(sim, paths_target, 0, 1);
    expect_broken(sim, "paths_target is changed only by adding and removing edges");
    pop_borrow(sim, roads_length, false);
    pop_retire(sim, node, 0);
    expect_broken(sim, "roads cannot gain or lose rows while a lane is borrowed");
    sim_close(sim);
}

static pop_status add_ring(pop_sim *sim, const pop_call *call) {
    *(uint32_t *)call->context = pop_graph_edge_count(sim, paths);
    for (uint32_t slot = 0; slot < 8; slot++)
        pop_graph_add_edge(sim, roads, slot, (slot + 1) % 8);
    return POP_OK;
}

TEST(the_setup_hook_follows_init_on_every_reset) {
    uint32_t paths_seen = 0;
    pop_sim *sim = open_rules((pop_options){.setup = add_ring, .setup_context = &paths_seen});
    assert_int_equal(paths_seen, 3);
    sim_reset(sim, 5);
    assert_int_equal(pop_graph_edge_count(sim, roads), 8);
    assert_int_equal(pop_graph_components(sim, roads).largest, 8);
    sim_close(sim);
}

static const pop_network given = {.node_count = 5,
                                  .edge_count = 3,
                                  .sources = (uint32_t[]){0, 2, 3},
                                  .targets = (uint32_t[]){1, 1, 2},
                                  .mutual = (bool[]){true, false, true},
                                  .names = (char *[]){"a", "b", "c", "d", "e"}};

TEST(a_given_network_sets_the_size_and_outranks_generators) {
    pop_sim *sim = open_rules((pop_options){.network = &given, .network_graph = "paths"});
    assert_true(pop_graph_given(sim, paths) && !pop_graph_given(sim, roads));
    assert_int_equal(pop_size(sim, node), 5);
    assert_true(pop_sim_param(sim, 0, 0) == 5);
    for (uint32_t edge = 0; edge < 3; edge++) {
        assert_int_equal(pop_get(sim, paths_source, edge), given.sources[edge]);
        assert_int_equal(pop_get(sim, paths_target, edge), given.targets[edge]);
    }
    assert_string_equal(pop_sim_agent_name(sim, node, 3), "d");
    pop_retire(sim, node, 3);
    assert_null(pop_sim_agent_name(sim, node, pop_spawn(sim, node)));
    sim_close(sim);
}

TEST(a_two_way_pair_has_two_edges_only_while_directed) {
    pop_sim *sim = open_rules((pop_options){.network = &given});
    pop_set_real(sim, roads_length, 0, 4);
    uint64_t undirected = sim_hash(sim);
    pop_graph_set_directed(sim, roads, true);
    assert_int_equal(pop_graph_edge_count(sim, roads), 5);
    assert_true(pop_get_real(sim, roads_length, pop_graph_edge_between(sim, roads, 1, 0)) == 4);
    assert_int_equal(pop_graph_edge_between(sim, roads, 1, 2), POP_NONE);
    pop_graph_set_directed(sim, roads, false);
    assert_int_equal(sim_hash(sim), undirected);

    pop_retire(sim, node, 3);
    pop_graph_add_edge(sim, roads, pop_spawn(sim, node), 2);
    pop_graph_set_directed(sim, roads, true);
    assert_int_equal(pop_graph_edge_between(sim, roads, 2, 3), POP_NONE);
    sim_close(sim);
}

TEST(a_generated_graph_inherits_no_two_way_pairs) {
    pop_sim *sim = open_rules((pop_options){.network = &given});
    for (uint32_t seed = 0; seed < 10; seed++) {
        sim_reset(sim, seed);
        assert_true(pop_graph_given(sim, roads));
        pop_graph_random(sim, roads, 10);
        pop_graph_set_directed(sim, roads, true);
        assert_int_equal(pop_graph_edge_count(sim, roads), 10);
    }
    sim_close(sim);
}

static void expect_refused(pop_options options, const char *settings, const char *words) {
    pop_model *model = model_from(&pop_model_export, POP_ISA_BEST);
    pop_sim *sim;
    pop_error error;
    assert_int_not_equal(sim_try(model, options, settings, &sim, &error), POP_OK);
    assert_null(sim);
    expect_contains(error.message, words);
    pop_model_close(model);
}

TEST(a_network_that_cannot_be_taken_is_refused) {
    pop_network small = given;
    small.node_count = 3;
    expect_refused((pop_options){.network = &small}, "",
                   "edge 2 of the given network joins 3 to 2");
    expect_refused((pop_options){.network = &given}, "num_agents=6", "leave num_agents out");
    expect_refused((pop_options){.network = &given}, "by_hand=true", "pop_graph_given(sim, roads)");
    expect_refused((pop_options){.network = &given, .network_graph = "raods"}, "",
                   "did you mean \"roads\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_rises_with_each_change_and_nothing_else),
        cmocka_unit_test(each_neighbor_of_a_group_counts_once),
        cmocka_unit_test(joining_a_group_equals_joining_each_pair),
        cmocka_unit_test(a_turn_meets_the_neighbour_that_its_draw_picks_now),
        cmocka_unit_test(bad_edits_are_named),
        cmocka_unit_test(the_setup_hook_follows_init_on_every_reset),
        cmocka_unit_test(a_given_network_sets_the_size_and_outranks_generators),
        cmocka_unit_test(a_two_way_pair_has_two_edges_only_while_directed),
        cmocka_unit_test(a_generated_graph_inherits_no_two_way_pairs),
        cmocka_unit_test(a_network_that_cannot_be_taken_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
