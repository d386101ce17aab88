#include "support/dots.h"
#include "support/testing.h"

#include "base/parallel.h"
#include "space/layout.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static double distance(const pop_agent_layer *agents, uint32_t a, uint32_t b) {
    return hypotf(agents->x[a] - agents->x[b], agents->y[a] - agents->y[b]);
}

/* Dots in a square of this side at the centre, with two random links each. */
static void open_tangle(dots *world, uint32_t count, double side) {
    unsigned short seed[3] = {1, 2, 3};
    dots_open(world, dots_view_places, 2, count);
    for (uint32_t i = 0; i < count; i++) {
        double x = erand48(seed), y = erand48(seed);
        dots_place(world, i, (float)(500 + side * (x - 0.5)), (float)(500 + side * (y - 0.5)));
        for (int link = 0; link < 2 && i > 0; link++)
            pop_graph_add_edge(world->sim, LINK, i, (uint32_t)(erand48(seed) * i));
    }
}

static void add_plain_force(dots *world, uint32_t a, uint32_t b, bool is_edge, double *force) {
    const pop_agent_layer *agents = world->snapshot->agent_layers;
    const pop_springs springs = {POP_DEFAULT_SPRINGS};
    double apart = distance(agents, a, b), d = apart / sqrt(1e6 / agents->living), pull;
    if (is_edge)
        pull =
            springs.spring * springs.saturation * tanh((d - springs.length) / springs.saturation);
    else
        pull = d < springs.cutoff ? -springs.repulsion / pow(fmax(d, POP_LAYOUT_CORE), 2) : 0;
    pull /= fmax(
        1, (pop_graph_degree(world->sim, LINK, a) + pop_graph_degree(world->sim, LINK, b)) / 2.0);
    force[(size_t)2 * a] += pull * (agents->x[b] - agents->x[a]) / apart;
    force[(size_t)2 * a + 1] += pull * (agents->y[b] - agents->y[a]) / apart;
}

/* The root of the summed squared error in one iteration's forces, relative to the forces. */
static double error_against_all_pairs(dots *world) {
    const pop_agent_layer *agents = dots_look(world);
    const pop_edge_layer *edges = world->snapshot->edge_layers;
    double *plain = calloc((size_t)2 * agents->slots, sizeof *plain), missed = 0, total = 0;
    for (uint32_t a = 0; a < agents->slots; a++)
        for (uint32_t b = 0; b < agents->slots; b++)
            if (a != b && !isnan(distance(agents, a, b)))
                add_plain_force(world, a, b, false, plain);
    for (uint32_t e = 0; e < edges->count; e++) {
        add_plain_force(world, edges->sources[e], edges->targets[e], true, plain);
        add_plain_force(world, edges->targets[e], edges->sources[e], true, plain);
    }
    pop_forces forces = {.sim = world->sim,
                         .edges = pop_sim_edges(world->sim, LINK),
                         .springs = {POP_DEFAULT_SPRINGS},
                         .width = 1000,
                         .height = 1000};
    assert_int_equal(pop_forces_fit(&forces, NULL), POP_OK);
    for (uint32_t i = 0; i < agents->slots; i++) {
        float degree = isnan(agents->x[i]) ? 0 : (float)pop_graph_degree(world->sim, LINK, i);
        ((pop_node *)forces.nodes.data)[i] = (pop_node){agents->x[i], agents->y[i], degree};
    }
    pop_forces_iterate(&forces);
    const float *found = forces.forces.data;
    for (uint32_t i = 0; i < 2 * agents->slots; i++) {
        missed += pow(found[i] - plain[i], 2);
        total += pow(plain[i], 2);
    }
    pop_forces_free(&forces);
    free(plain);
    return sqrt(missed / total);
}

TEST(forces_match_all_pairs) {
    dots world;
    open_tangle(&world, 600, 1000);
    assert_true(error_against_all_pairs(&world) < 1e-4);
    pop_graph_set_directed(world.sim, LINK, true);
    for (uint32_t slot = 0; slot < 600; slot += 7)
        pop_retire(world.sim, DOT, slot);
    assert_true(error_against_all_pairs(&world) < 1e-4);
    dots_close(&world);
}

TEST(forces_in_a_clump_stay_close_to_all_pairs) {
    dots world;
    open_tangle(&world, 1500, 150);
    assert_true(error_against_all_pairs(&world) < 0.1);
    dots_close(&world);
}

TEST(joined_pair_settles_a_little_above_the_mean_spacing) {
    dots world;
    dots_open(&world, dots_view_places, 2, 2);
    dots_place(&world, 0, 480, 490);
    dots_place(&world, 1, 520, 510);
    pop_graph_add_edge(world.sim, LINK, 0, 1);
    dots_lay_out(&world, 200);
    /* The root of 0.3 tanh(d - 1) = 0.05 / d^2. */
    assert_float_equal(distance(dots_look(&world), 0, 1) / sqrt(1e6 / 2), 1.131, 0.002);
    dots_close(&world);
}

TEST(coincident_nodes_separate_inside_the_world) {
    dots world;
    dots_open(&world, dots_view_places, 2, 100);
    for (uint32_t i = 0; i < 100; i++)
        dots_place(&world, i, i ? 1000 : INFINITY, i ? 1000 : -5);
    dots_lay_out(&world, 300);
    const pop_agent_layer *agents = dots_look(&world);
    for (uint32_t a = 0; a < 100; a++) {
        assert_true(fabsf(agents->x[a] - 500) <= 500 && fabsf(agents->y[a] - 500) <= 500);
        for (uint32_t b = 0; b < a; b++)
            assert_true(distance(agents, a, b) > 20);
    }
    dots_close(&world);
}

static double processor_seconds_to_iterate(double side) {
    dots world;
    open_tangle(&world, 40000, side);
    dots_place(&world, 0, 1, 1); /* or they would be scattered */
    clock_t start = clock();
    dots_lay_out(&world, 1);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    dots_close(&world);
    return seconds;
}

/* All pairs would cost 700 times what the spread nodes do. */
TEST(clump_is_not_quadratic) {
    double spread = processor_seconds_to_iterate(1000);
    const double sides[] = {0, 0.02, 0.2, 2, 20};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        assert_true(processor_seconds_to_iterate(sides[i]) < 30 * spread);
}

TEST(reused_slot_starts_afresh) {
    dots old, young;
    open_tangle(&old, 50, 900);
    dots_lay_out(&old, 20);
    open_tangle(&young, 50, 900);
    const pop_agent_layer *agents = dots_look(&old);
    for (uint32_t i = 0; i < 50; i++)
        dots_place(&young, i, agents->x[i], agents->y[i]);
    for (dots *world = &old; world; world = world == &old ? &young : NULL) {
        pop_retire(world->sim, DOT, 9);
        assert_int_equal(pop_spawn(world->sim, DOT), 9);
        dots_place(world, 9, 450, 520);
        dots_lay_out(world, 1);
        dots_look(world);
    }
    const pop_agent_layer *fresh = young.snapshot->agent_layers;
    assert_true(agents->x[9] != 450 && agents->x[9] == fresh->x[9] && agents->y[9] == fresh->y[9]);
    assert_true(agents->x[8] != fresh->x[8]);
    dots_close(&old);
    dots_close(&young);
}

TEST(budget_is_spent_and_buys_at_least_one_iteration) {
    dots timed, counted;
    open_tangle(&timed, 300, 900);
    open_tangle(&counted, 300, 900);
    uint32_t first, more;
    assert_int_equal(pop_layout_run_for(timed.layout, 0, &first, NULL), POP_OK);
    assert_int_equal(first, 1);
    double start = pop_seconds();
    assert_int_equal(pop_layout_run_for(timed.layout, 0.03, &more, NULL), POP_OK);
    double spent = pop_seconds() - start;
    assert_true(spent >= 0.03 && spent < 2);
    dots_lay_out(&counted, first + more);
    assert_memory_equal(dots_look(&timed)->x, dots_look(&counted)->x, 300 * sizeof(float));
    dots_close(&timed);
    dots_close(&counted);
}

TEST(threads_and_vector_width_change_no_bit) {
    const pop_setting settings[] = {{"num_agents", "9000"}, {0}};
    dots first, other;
    dots_open_shipped(&first, "virus_network", settings, 1, POP_ISA_BASELINE);
    dots_lay_out(&first, 30); /* long enough to contract into crowded cells */
    for (pop_isa isa = POP_ISA_BASELINE; isa <= pop_isa_best(); isa++) {
        dots_open_shipped(&other, "virus_network", settings, 1 + 2 * isa, isa);
        dots_lay_out(&other, 30);
        assert_memory_equal(dots_look(&first)->x, dots_look(&other)->x, 9000 * sizeof(float));
        assert_memory_equal(dots_look(&first)->y, dots_look(&other)->y, 9000 * sizeof(float));
        dots_close(&other);
    }
    dots_close(&first);
}

TEST(settling_brings_in_strays) {
    dots world;
    open_tangle(&world, 500, 300);
    uint32_t stray = pop_spawn(world.sim, DOT);
    dots_place(&world, stray, 999, 999);
    assert_int_equal(pop_layout_settle(world.layout, NULL), POP_OK);
    const pop_agent_layer *agents = dots_look(&world);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < stray; i++)
        nearest = fmin(nearest, distance(agents, i, stray));
    assert_true(nearest < 200);
    dots_close(&world);
}

TEST(thin_worlds_and_empty_populations_are_laid_out) {
    dots world;
    const pop_setting thin[] = {
        {"num_agents", "50"}, {"world_width", "1e7"}, {"world_height", "1"}, {0}};
    dots_open_shipped(&world, "virus_network", thin, 1, POP_ISA_BEST);
    dots_lay_out(&world, 50);
    const pop_agent_layer *agents = dots_look(&world);
    for (uint32_t i = 0; i < 50; i++)
        assert_true(fabs(agents->x[i] - 5e6) <= 5e6 && fabs(agents->y[i] - 0.5) <= 0.5);
    dots_close(&world);
    dots_open(&world, dots_view_places, 2, 0);
    assert_int_equal(pop_layout_settle(world.layout, NULL), POP_OK);
    assert_int_equal(dots_look(&world)->slots, 0);
    dots_close(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_match_all_pairs),
        cmocka_unit_test(forces_in_a_clump_stay_close_to_all_pairs),
        cmocka_unit_test(joined_pair_settles_a_little_above_the_mean_spacing),
        cmocka_unit_test(coincident_nodes_separate_inside_the_world),
        cmocka_unit_test(clump_is_not_quadratic),
        cmocka_unit_test(reused_slot_starts_afresh),
        cmocka_unit_test(budget_is_spent_and_buys_at_least_one_iteration),
        cmocka_unit_test(threads_and_vector_width_change_no_bit),
        cmocka_unit_test(settling_brings_in_strays),
        cmocka_unit_test(thin_worlds_and_empty_populations_are_laid_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
