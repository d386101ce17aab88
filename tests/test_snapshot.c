#include "support/dots.h"
#include "support/sims.h"
#include "support/testing.h"

#include <math.h>

static uint64_t hash_after_step(dots *world) {
    pop_error error;
    uint64_t hash;
    expect_ok(pop_sim_step(world->sim, 1, &error), &error);
    expect_ok(pop_sim_hash(world->sim, &hash, &error), &error);
    return hash;
}

static void expect_watching_changes_nothing(const char *id, const pop_setting *settings) {
    dots watched, unwatched;
    dots_open_shipped(&watched, id, settings, 1, POP_ISA_BEST);
    dots_open_shipped(&unwatched, id, settings, 1, POP_ISA_BEST);
    for (int tick = 0; tick < 120; tick++) {
        dots_lay_out(&watched, 2);
        dots_look(&watched);
        assert_int_equal(watched.snapshot->tick, tick);
        assert_int_equal(hash_after_step(&watched), hash_after_step(&unwatched));
    }
    dots_close(&watched);
    dots_close(&unwatched);
}

TEST(watching_leaves_every_hash_alone) {
    const pop_setting rewiring[] = {
        {"num_agents", "300"}, {"keep_rewiring", "true"}, {"virus_spread_chance", "0.1"}, {0}};
    expect_watching_changes_nothing("virus_network", rewiring);
    expect_watching_changes_nothing("team_assembly", NULL);
}

TEST(snapshot_shows_the_lanes_and_retired_slots) {
    dots world;
    dots_open_shipped(&world, "team_assembly", NULL, 1, POP_ISA_BEST);
    assert_int_equal(pop_sim_step(world.sim, 300, NULL), POP_OK);
    const pop_agent_layer *people = dots_look(&world);
    const pop_edge_layer *ties = world.snapshot->edge_layers;
    assert_true(world.snapshot->width == 100 && world.snapshot->height == 100);
    assert_true(people->living < people->slots);
    assert_string_equal(people->palette.lane, "role");
    assert_string_equal(people->palette.swatches[1].name, "INCUMBENT");
    assert_int_equal(people->palette.swatches[1].rgba, 0xF5D02EFF);
    assert_int_equal(ties->palette.swatches[3].rgba, 0xE43748C0);
    pop_lane y, kind, target;
    assert_int_equal(pop_model_find_lane(world.model, "person", "y", &y, NULL), POP_OK);
    assert_int_equal(pop_model_find_lane(world.model, "ties", "kind", &kind, NULL), POP_OK);
    assert_int_equal(pop_model_find_lane(world.model, "ties", "target", &target, NULL), POP_OK);
    uint32_t in_team = 0;
    for (uint32_t slot = 0; slot < people->slots; slot++) {
        if (!pop_alive(world.sim, (pop_population){people->part}, slot)) {
            assert_true(isnan(people->x[slot]) && isnan(people->y[slot]));
            continue;
        }
        assert_true(people->y[slot] == pop_get_real(world.sim, y, slot));
        in_team += people->colors[slot] != 2;
    }
    assert_int_equal(in_team, 4); /* only prepare_view marks anyone idle */
    assert_int_equal(ties->count, pop_graph_edge_count(world.sim, (pop_graph){ties->part}));
    for (uint32_t e = 0; e < ties->count; e++) {
        assert_int_equal(ties->colors[e], pop_get(world.sim, kind, e));
        assert_int_equal(ties->targets[e], pop_get(world.sim, target, e));
    }
    dots_close(&world);
}

TEST(view_lane_is_preferred_for_colours) {
    const pop_state_def states[] = {{"A", "#111111"}, {"B", "#222222"}};
    const pop_lane_def lanes[] = {
        {.id = "age"},
        {.id = "mood", .states = states, .state_count = 2},
        {.id = "job", .kind = POP_DUAL, .states = states, .state_count = 2},
        {.id = "look", .kind = POP_VIEW, .initial = 1, .states = states, .state_count = 2}};
    for (uint32_t count = 1; count <= 4; count++) {
        dots world;
        dots_open(&world, lanes, count, 1);
        const pop_agent_layer *agents = dots_look(&world);
        assert_ptr_equal(agents->palette.lane, count == 1 ? NULL : lanes[count == 4 ? 3 : 1].id);
        assert_int_equal(agents->palette.count, count == 1 ? 1 : 2);
        assert_int_equal(agents->colors[0], count == 4);
        dots_close(&world);
    }
}

/* Spoils the copy, refreshes it and tells whether that mended it. */
static bool edges_are_copied(dots *world) {
    uint32_t *sources = (uint32_t *)world->snapshot->edge_layers->sources, kept = sources[0];
    sources[0] = POP_NONE;
    dots_look(world);
    if (world->snapshot->edge_layers->sources[0] != POP_NONE)
        return true;
    sources[0] = kept;
    return false;
}

TEST(edges_are_copied_only_for_a_new_version) {
    const pop_setting settings[] = {
        {"num_agents", "200"}, {"gain_resistance_chance", "0"}, {"recovery_chance", "0"}, {0}};
    dots world;
    dots_open_shipped(&world, "virus_network", settings, 1, POP_ISA_BEST);
    dots_look(&world);
    dots_lay_out(&world, 1);
    pop_sim_step(world.sim, 20, NULL);
    assert_false(edges_are_copied(&world));
    pop_sim_act_named(world.sim, "rewire", NULL);
    assert_true(edges_are_copied(&world));
    assert_false(edges_are_copied(&world));
    pop_sim_set(world.sim, "directed", "true", NULL);
    pop_sim_step(world.sim, 1, NULL);
    assert_true(edges_are_copied(&world));
    assert_true(world.snapshot->edge_layers->directed);
    pop_sim_set(world.sim, "gain_resistance_chance", "1", NULL);
    pop_sim_set(world.sim, "recovery_chance", "1", NULL);
    pop_sim_step(world.sim, 1, NULL);
    assert_true(edges_are_copied(&world)); /* recoloured */
    pop_sim_reset(world.sim, 99, NULL);
    assert_true(edges_are_copied(&world));
    dots_close(&world);
}

static void expect_spread_and_laid_out(const pop_lane_def *lanes, uint32_t lane_count) {
    dots world;
    dots_open(&world, lanes, lane_count, 400);
    const pop_agent_layer *agents = dots_look(&world);
    uint32_t quarters[4] = {0};
    for (uint32_t i = 0; i < 400; i++)
        quarters[2 * (agents->x[i] > 500) + (agents->y[i] > 500)]++;
    for (int i = 0; i < 4; i++)
        assert_in_range(quarters[i], 65, 135);
    for (uint32_t i = 0; i < 400; i += 2)
        pop_graph_add_edge(world.sim, LINK, i, i + 1);
    dots_lay_out(&world, 300);
    uint32_t newborn = pop_spawn(world.sim, DOT);
    dots_lay_out(&world, 1);
    dots_look(&world);
    double total = 0;
    for (uint32_t i = 0; i < 400; i += 2)
        total += hypotf(agents->x[i] - agents->x[i + 1], agents->y[i] - agents->y[i + 1]);
    assert_in_range(total / 200, 40, 70); /* the spacing is 50 */
    assert_true(agents->x[newborn] > 0 && agents->y[newborn] > 0);
    dots_close(&world);
}

TEST(agents_without_places_are_scattered_and_laid_out) {
    expect_spread_and_laid_out(dots_view_places, 2);
    expect_spread_and_laid_out(dots_view_places, 1);
}

TEST(positions_that_are_state_never_move) {
    dots world;
    dots_open(&world, dots_plain_places, 2, 2);
    dots_place(&world, 1, 3, 4);
    pop_graph_add_edge(world.sim, LINK, 0, 1);
    assert_int_equal(pop_layout_settle(world.layout, NULL), POP_OK);
    const pop_agent_layer *agents = dots_look(&world);
    assert_true(agents->spatial && agents->x[0] == 0 && agents->x[1] == 3 && agents->y[1] == 4);
    dots_close(&world);
}

TEST(y_grows_downwards_on_grids_and_planes) {
    static const char *const ids[] = {"virus_network", "sir", "flocking"};
    for (size_t i = 0; i < LENGTH_OF(ids); i++) {
        pop_sim *sim = sim_build(model_shipped(ids[i], POP_ISA_BEST), (pop_options){0}, "");
        pop_snapshot *snapshot;
        pop_error error;
        expect_ok(pop_snapshot_create(sim, &snapshot, &error), &error);
        assert_int_equal(snapshot->y_down, i > 0);
        pop_snapshot_free(snapshot);
        sim_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y_grows_downwards_on_grids_and_planes),
        cmocka_unit_test(watching_leaves_every_hash_alone),
        cmocka_unit_test(snapshot_shows_the_lanes_and_retired_slots),
        cmocka_unit_test(view_lane_is_preferred_for_colours),
        cmocka_unit_test(edges_are_copied_only_for_a_new_version),
        cmocka_unit_test(agents_without_places_are_scattered_and_laid_out),
        cmocka_unit_test(positions_that_are_state_never_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
