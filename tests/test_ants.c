/* The ants model against the benchmark's plain loop, and against the exact law of a move. */
#include "../bench/baseline/ants.h"
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <stdio.h>

static pop_lane lane(const pop_sim *sim, const char *table, const char *id) {
    return model_lane(pop_sim_model(sim), table, id);
}

static pop_sim *open_like(colony *world, uint64_t seed) {
    char settings[256];
    snprintf(settings, sizeof settings,
             "num_agents=%d world_width=%d.5 world_height=%d update_cutdown=%g reward=%g "
             "momentum=%g random_action=%g evaporation=%g",
             world->count, world->width, world->height, world->cutdown, world->reward,
             world->momentum, world->random_action, world->evaporation);
    assert_true(colony_build(world, seed));
    return sim_build(model_shipped("ants", POP_ISA_BEST), (pop_options){.seed = seed}, settings);
}

TEST(terrain_is_that_of_the_plain_loop) {
    const int sizes[][2] = {{200, 200}, {1, 1}, {2, 1}, {9, 3}, {37, 411}, {632, 90}};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        colony world = {1, sizes[i][0], sizes[i][1], 0.9f, 1, 0.8f, 0.1f, .evaporation = 1};
        pop_sim *sim = open_like(&world, 1);
        pop_lane blocked = lane(sim, "land", "blocked");
        for (uint32_t cell = 0; cell < world.cells; cell++)
            assert_int_equal(pop_get(sim, blocked, cell), world.obstacles[cell]);
        assert_int_equal(pop_get(sim, lane(sim, "ant", "cell"), 0), world.nest);
        colony_free(&world);
        sim_close(sim);
    }
}

/* The plain ants are steered to where the model's went, and then all else must be the same. */
TEST(fields_and_deliveries_follow_from_the_moves) {
    colony world = {300, 31, 26, 0.6f, 2.5f, 0.7f, 0.2f, .evaporation = 0.9f};
    pop_sim *sim = open_like(&world, 5);
    const pop_lane fields[] = {lane(sim, "land", "to_food"), lane(sim, "land", "to_home")};
    const pop_lane cells = lane(sim, "ant", "cell");
    for (int tick = 0; tick < 600; tick++) {
        sim_step(sim, 1);
        for (int i = 0; i < world.count; i++) {
            plain_ant *ant = &world.ants[i];
            ant_plan_deposit(&world, ant, (float)pow(world.cutdown, sqrt(2)));
            int cell = (int)pop_get(sim, cells, (uint32_t)i);
            int x = cell % world.width, y = cell / world.width;
            assert_true(abs(x - ant->x) <= 1 && abs(y - ant->y) <= 1 &&
                        colony_is_open(&world, x, y));
            ant->x = x, ant->y = y;
            world.deliveries += ant_arrive(&world, ant);
        }
        colony_update_fields(&world);
        for (uint32_t i = 0; i < 2 * world.cells; i++) {
            float *plain = &world.fields[i % 2][i / 2],
                  ours = pop_get_real(sim, fields[i % 2], i / 2);
            assert_true(fabsf(ours - *plain) <= 1e-6f * *plain);
            *plain = ours;
        }
    }
    double ours[3], plain[3];
    sim_stats(sim, ours);
    colony_statistics(&world, plain);
    assert_true(plain[1] > 100 && ours[0] == plain[0] && ours[1] == plain[1]);
    assert_true(fabs(ours[2] - plain[2]) < 1e-9 * plain[2]);

    sim_set(sim, "reward", "4");
    sim_act(sim, "reset_colony");
    sim_stats(sim, ours);
    assert_true(ours[0] == 0 && ours[1] == plain[1] && ours[2] == 0);
    assert_int_equal(pop_count(sim, cells, (int64_t)world.nest), world.count);
    sim_step(sim, 1);
    sim_stats(sim, ours);
    assert_true(ours[2] == (double)(4 * 0.9f));
    colony_free(&world);
    sim_close(sim);
}

/* Offset k is (k / 3 - 1, k % 3 - 1), and 4 is staying put. A scent below 0 marks an obstacle. */
static void exact_move(const float *scents, int last, double momentum, double random, double *law) {
    float best = -1;
    int counter = 2;
    for (int k = 0; k < 9; k++)
        law[k] = k == 4;
    for (int k = 0; k < 9; k++) {
        if (k == 4 || scents[k] < 0)
            continue;
        double taken = scents[k] > best ? 1 : scents[k] == best ? 1.0 / counter : 0;
        counter = scents[k] > best ? 3 : counter + 1;
        best = fmaxf(best, scents[k]);
        for (int j = 0; j < 9; j++)
            law[j] = law[j] * (1 - taken) + (j == k ? taken : 0);
    }
    double instead[9], total = 0;
    for (int k = 0; k < 9; k++) {
        instead[k] = best == 0 && last >= 0 ? (k == last) * momentum : (k != 4) * random / 9;
        total += instead[k] *= scents[k] >= 0;
    }
    for (int k = 0; k < 9; k++)
        law[k] = law[k] * (1 - total) + instead[k];
}

TEST(a_move_has_its_exact_law) {
    enum { ANTS = 40000, SIDE = 16, NEST = 14 * SIDE + 14 };
    pop_sim *sim = sim_build(model_shipped("ants", POP_ISA_BEST), (pop_options){0},
                             "num_agents=40000 world_width=16 world_height=16 momentum=0.3");
    dice from = {3};
    for (uint64_t round = 0; round < 60; round++) {
        sim_reset(sim, round);
        sim_set(sim, "random_action", round % 3 ? "0.25" : "0");
        const int last = round < 2 || round % 2 ? -1 : (int)dice_below(&from, 9);
        const uint32_t levels = round ? 1 + dice_below(&from, 3) : 1;
        float scents[9];
        for (uint32_t k = 0; k < 9; k++) {
            uint32_t cell = NEST + (k % 3 - 1) * SIDE + k / 3 - 1;
            bool blocked = k != 4 && (round == 1 || (round && dice_chance(&from, 0.2)));
            scents[k] = blocked ? -1 : (float)dice_below(&from, levels);
            pop_set(sim, lane(sim, "land", "blocked"), cell, blocked);
            pop_set_real(sim, lane(sim, "land", "to_food"), cell, blocked ? 9 : scents[k]);
        }
        if (last >= 0) {
            const int dx = last / 3 - 1;
            pop_fill(sim, lane(sim, "ant", "dx"), dx);
            pop_fill(sim, lane(sim, "ant", "dy"), last % 3 - 1);
        }
        sim_step(sim, 1);
        uint64_t counts[9], total = 0;
        for (uint32_t k = 0; k < 9; k++)
            total += counts[k] =
                pop_count(sim, lane(sim, "ant", "cell"), NEST + (k % 3 - 1) * SIDE + k / 3 - 1);
        assert_int_equal(total, ANTS);
        double law[9];
        exact_move(scents, last, 0.3, round % 3 ? 0.25 : 0, law);
        if (round == 0)
            assert_true(fabs(law[0] - 2.0 / 9) < 1e-12 && fabs(law[8] - 1.0 / 9) < 1e-12);
        for (uint32_t k = 0; k < 9; k++)
            expect_share("a move", counts[k], ANTS, law[k]);
    }
    sim_close(sim);
}

TEST(runs_agree_in_law_with_the_plain_loop) {
    enum { RUNS = 150, SAMPLES = 4 };
    sample ours[SAMPLES][3] = {0}, plain[SAMPLES][3] = {0};
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        colony world = {120, 28, 22, 0.9f, 1, 0.8f, 0.1f, .evaporation = 0.99f};
        pop_sim *sim = open_like(&world, seed);
        for (size_t at = 0; at < SAMPLES; at++) {
            double columns[2][3];
            sim_step(sim, 50);
            for (int tick = 0; tick < 50; tick++)
                colony_step(&world);
            sim_stats(sim, columns[0]);
            colony_statistics(&world, columns[1]);
            for (size_t i = 0; i < 3; i++) {
                sample_add(&ours[at][i], columns[0][i]);
                sample_add(&plain[at][i], columns[1][i]);
            }
        }
        colony_free(&world);
        sim_close(sim);
    }
    assert_true(ours[SAMPLES - 1][1].mean > 10);
    for (size_t at = 1; at < SAMPLES; at++)
        for (size_t i = 0; i < 3; i++)
            expect_same_mean("a statistic", &ours[at][i], &plain[at][i]);
}

TEST(colours_show_the_stronger_trail_in_six_shades) {
    const struct {
        float to_food, to_home;
        const char *color;
    } cases[] = {{0, 0, "#0E0E12"},       {0, 0.0009f, "#0E0E12"}, {0, 0.0011f, "#101C30"},
                 {0.0099f, 0, "#301E10"}, {0.011f, 0, "#4A2C12"},  {0.2f, 0.2f, "#165296"},
                 {0.9f, 0.2f, "#BE6E1A"}, {0.2f, 1, "#2E8BE8"},    {50, 1, "#E88C2E"}};
    pop_sim *sim = sim_build(model_shipped("ants", POP_ISA_BEST), (pop_options){0}, "");
    const pop_lane look = lane(sim, "land", "look");
    const pop_state_def *states =
        pop_model_describe(pop_sim_model(sim))->parts[look.part]->lanes[look.index].states;
    for (uint32_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_set_real(sim, lane(sim, "land", "to_food"), i, cases[i].to_food);
        pop_set_real(sim, lane(sim, "land", "to_home"), i, cases[i].to_home);
    }
    assert_int_equal(pop_sim_prepare_view(sim, NULL), POP_OK);
    for (uint32_t i = 0; i < LENGTH_OF(cases); i++)
        assert_string_equal(states[pop_get(sim, look, i)].color, cases[i].color);
    assert_string_equal(states[pop_get(sim, look, 25 * 200 + 25)].name, "FOOD");
    assert_string_equal(states[pop_get(sim, look, 175 * 200 + 175)].name, "NEST");
    assert_string_equal(states[pop_get(sim, look, 145 * 200 + 100)].name, "OBSTACLE");
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terrain_is_that_of_the_plain_loop),
        cmocka_unit_test(fields_and_deliveries_follow_from_the_moves),
        cmocka_unit_test(a_move_has_its_exact_law),
        cmocka_unit_test(runs_agree_in_law_with_the_plain_loop),
        cmocka_unit_test(colours_show_the_stronger_trail_in_six_shades)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
