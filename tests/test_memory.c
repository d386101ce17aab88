/* Running out of memory at each allocation in turn. The sanitizers see crashes and leaks. */
#include "support/sims.h"

#include <populace/arrays.h>
#include <populace/model.h>

#include <stdio.h>

POP_MODEL(hungry, "Hungry", "Makes every call that allocates.", AGENTS(node, 130));
POP_POPULATION(node, DUAL(u8, state), PLAIN(u32, count), PLAIN(f32, x), PLAIN(f32, y));
POP_GRAPH(roads, node, PLAIN(f32, length));
POP_GRAPH(paths, node);
POP_LIST(queue, PLAIN(u32, who));

POP_KERNEL(wander, node, DRAWS(x, y), WHERE(me.count < 5)) {
    me.x = pop_uniform(draw.x);
    me.y = pop_uniform(draw.y);
    POP_FOR_IN_NEIGHBORS (roads, other) {
        me.state ^= pop_of(node_state, other);
    }
}

static void use_everything(pop_sim *sim) {
    char name[32];
    snprintf(name, sizeof name, "stream %u", (unsigned)pop_tick(sim));
    pop_stream *stream = pop_stream_named(sim, name);
    pop_set_some(sim, node_state, 1, 20, stream);
    pop_count_neighbors(sim, paths, node_state, 1, node_count);
    pop_run(sim, wander);
    pop_graph_edge_between(sim, paths, 0, 1);
    pop_graph_set_directed(sim, paths, pop_tick(sim) % 2);
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t parent = pop_pick(sim, node, stream), child = pop_spawn_child(sim, node, parent);
        pop_graph_add_edge(sim, roads, 0, child);
        pop_graph_add_edge(sim, paths, child, parent);
        pop_graph_remove_edge(sim, roads, pop_graph_add_edge(sim, roads, child, parent));
        pop_set(sim, queue_who, pop_list_push(sim, queue), child);
    }
    pop_retire(sim, node, pop_spawn(sim, node));
    pop_list_remove(sim, queue, 0, 3);
    pop_graph_pick_neighbor(sim, roads, &(uint32_t){0}, 1, stream);
    pop_graph_components(sim, paths);
    pop_graph_degree(sim, roads, 0);
    pop_graph_joined(sim, paths, 0, 1);
    pop_count(sim, node_state, 1);
    pop_mean(sim, node_x);
    pop_id(sim, node, 0);
    pop_get(sim, roads_source, 0);
    pop_borrow(sim, node_x, true);
    pop_release(sim, node_x);
    pop_fill(sim, roads_length, 1);
    pop_sim_graph_version(sim, roads);
}

POP_INIT {
    pop_graph_random(sim, roads, 200);
    pop_run(sim, wander);
    pop_graph_geometric(sim, paths, node_x, node_y, 0.1);
}

POP_STEP {
    use_everything(sim);
}

/* Returns whether all of it fitted. */
static bool live_a_life(const pop_model *model, pop_options options, const char *settings,
                        uint64_t ticks, uint64_t *hash) {
    pop_sim *sim, *copy = NULL;
    pop_error error;
    double columns[6];
    pop_status status = sim_try(model, options, settings, &sim, &error);
    if (!status && !(status = pop_sim_step(sim, ticks, &error)) &&
        !(status = pop_sim_stats(sim, columns, &error)) &&
        !(status = pop_sim_copy(sim, &copy, &error)) &&
        !(status = pop_sim_step(copy, ticks, &error)))
        status = pop_sim_hash(copy, hash, &error);
    if (status) {
        assert_int_equal(status, POP_ENOMEM);
        expect_contains(error.message, "memory");
    }
    pop_sim *last = copy ? copy : sim;
    if (last && status) {
        if (pop_model_describe(model)->parts == pop_model_export.parts)
            use_everything(last);
        assert_int_equal(pop_sim_step(last, 1, NULL), POP_ENOMEM);
        assert_int_equal(pop_sim_stats(last, columns, NULL), POP_ENOMEM);
        assert_int_equal(pop_sim_prepare_view(last, NULL), POP_ENOMEM);
        assert_int_equal(pop_sim_hash(last, hash, NULL), POP_ENOMEM);
        pop_sim_reset(last, 1, NULL);
        pop_status again = pop_sim_step(last, 1, NULL);
        assert_true(again == POP_OK || again == POP_ENOMEM);
    }
    pop_sim_free(sim);
    pop_sim_free(copy);
    return !status;
}

static void sweep_limits(pop_model *model, pop_options options, const char *settings,
                         uint64_t ticks) {
    uint64_t expected = 0, hash = 1;
    assert_true(live_a_life(model, options, settings, ticks, &expected));
    /* Buffers come in multiples of 64 bytes, so this meets every allocation that sets a peak. */
    for (options.memory_limit = 1; !live_a_life(model, options, settings, ticks, &hash);)
        options.memory_limit += 64;
    assert_true(options.memory_limit > 10000);
    assert_int_equal(hash, expected);
    pop_model_close(model);
}

TEST(every_call_fails_cleanly) {
    sweep_limits(model_from(&pop_model_export, POP_ISA_BEST), (pop_options){0}, "", 2);
}

TEST(the_shipped_models_fail_cleanly) {
    sweep_limits(model_shipped("virus_network", POP_ISA_BEST), (pop_options){0},
                 "num_agents=200 keep_rewiring=true directed=true", 5);
    sweep_limits(model_shipped("team_assembly", POP_ISA_BEST), (pop_options){0}, "num_agents=9",
                 30);
    pop_network network = {.node_count = 3,
                           .edge_count = 2,
                           .sources = (uint32_t[]){0, 1},
                           .targets = (uint32_t[]){1, 2},
                           .mutual = (bool[]){true, true}};
    sweep_limits(model_shipped("virus_network", POP_ISA_BEST), (pop_options){.network = &network},
                 "directed=true", 2);
}

TEST(a_size_far_too_large_is_refused_before_it_is_allocated) {
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    pop_sim *sim;
    pop_error error;
    pop_options options = {.memory_limit = 1 << 30};
    assert_int_equal(sim_try(model, options, "num_agents=2e9", &sim, &error), POP_ENOMEM);
    expect_contains(error.message, "1 GiB is available");
    pop_model_close(model);
}

static pop_pinned pin(pop_sim *sim, pop_lane lane) {
    pop_pinned pinned;
    assert_int_equal(pop_sim_pin_lane(sim, lane, &pinned, NULL), POP_OK);
    return pinned;
}

static float last_of(pop_pinned pinned) {
    return ((const float *)pinned.values)[pinned.count - 1];
}

/* The larger lane is mapped, and fills its pages. */
TEST(a_pinned_lane_outlasts_growth_and_its_simulation) {
    const char *const sizes[] = {"initial_sheep=1024", "initial_sheep=524288"};
    pop_model *model = model_shipped("predator_prey", POP_ISA_BEST);
    pop_lane energy = model_lane(model, "sheep", "energy");
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        pop_sim *sim = sim_build(model, (pop_options){0}, sizes[i]);
        pop_fill(sim, energy, 1);
        pop_pinned outgrown = pin(sim, energy);
        pop_unpin(pin(sim, energy).pin);
        pop_spawn(sim, (pop_population){energy.part});
        pop_fill(sim, energy, 2);
        pop_pinned unshared = pin(sim, energy);
        assert_int_equal(pop_sim_unshare(sim, NULL), POP_OK);
        assert_true(pop_mean(sim, energy) == 2);
        pop_fill(sim, energy, 3);
        pop_pinned orphaned = pin(sim, energy);
        pop_sim_free(sim);
        assert_true(last_of(outgrown) == 1 && last_of(unshared) == 2 && last_of(orphaned) == 3);
        pop_unpin(outgrown.pin);
        pop_unpin(unshared.pin);
        pop_unpin(orphaned.pin);
    }
    pop_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_fails_cleanly),
        cmocka_unit_test(the_shipped_models_fail_cleanly),
        cmocka_unit_test(a_pinned_lane_outlasts_growth_and_its_simulation),
        cmocka_unit_test(a_size_far_too_large_is_refused_before_it_is_allocated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
