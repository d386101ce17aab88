/* Rules, totals and fields on the device give the CPU's bits, and stay there. */
#include "support/twins.h"

#include <stdio.h>

static void step_unseen(twins pair, uint64_t ticks) {
    sim_step(pair.cpu, ticks);
    sim_step(pair.device, ticks);
}

static twins open_at(const char *model, const int *size) {
    char settings[64];
    snprintf(settings, sizeof settings, "grid_width=%d grid_height=%d", size[0], size[1]);
    return twins_open(model, settings);
}

TEST(rules_and_totals_agree_on_every_form_and_size) {
    static const int sizes[][2] = {{1, 37},  {37, 1},  {2, 2},   {15, 9},  {17, 18},
                                   {64, 17}, {128, 6}, {129, 8}, {301, 19}};
    static const char *const radii[] = {"2", "1", "3", "0", "2"};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        twins pair = open_at(sizes[i][1] % 2 ? "lattices.c" : "lattices_even.c", sizes[i]);
        for (size_t shape = 0; shape < 2; shape++) {
            twins_set(pair, "shape", shape ? "1" : "0");
            twins_set(pair, "radius", radii[(2 * i + shape) % LENGTH_OF(radii)]);
            twins_step(pair, 2);
            twins_step(pair, 1);
        }
        twins_close(pair);
    }
}

TEST(rules_follow_edits_kernels_and_live_parameters) {
    static const char *const changes[][2] = {{"births", "393"}, {"counted", "0"}, {"noise", "0.1"},
                                             {"noise", "0"},    {"shape", "1"},   {"radius", "9"},
                                             {"radius", "2"},   {"counted", "1"}};
    twins pair = twins_open("lattices.c", "grid_width=67 grid_height=23");
    for (size_t i = 0; i < LENGTH_OF(changes); i++) {
        step_unseen(pair, 1);
        twins_set(pair, changes[i][0], changes[i][1]);
        step_unseen(pair, 1);
        twins_act(pair, i % 2 ? "edit" : "stir");
        twins_step(pair, 2);
    }
    twins_close(pair);
}

TEST(a_plain_run_on_the_device_gives_the_same_bits) {
    static const char *const models[] = {"lattices.c", "scents.c"};
    for (size_t i = 0; i < LENGTH_OF(models); i++) {
        twins pair = twins_open(models[i], "");
        pop_sim_free(pair.device);
        pair.device = sim_build(pair.model,
                                (pop_options){.seed = pop_sim_seed(pair.cpu),
                                              .device = POP_DEVICE_OPENCL,
                                              .plain = true},
                                "");
        twins_step(pair, 4);
        twins_close(pair);
    }
}

static void expect_same_failure(twins pair, const char *words) {
    pop_error on_cpu, on_device;
    assert_int_equal(pop_sim_step(pair.cpu, 9, &on_cpu), POP_EMODEL);
    assert_int_equal(pop_sim_step(pair.device, 9, &on_device), POP_EMODEL);
    expect_contains(on_device.message, words);
    assert_string_equal(on_device.message, on_cpu.message);
    twins_close(pair);
}

TEST(a_total_that_is_not_a_number_fails_alike) {
    expect_same_failure(twins_open("lattices.c", "scale=1e38"), "box_reals became NaN");
}

TEST(fields_agree_on_every_form_and_size) {
    static const char *const worlds[] = {
        "world_width=1 world_height=38", "world_width=37 world_height=2 shape=1",
        "world_width=2 world_height=2", "world_width=131 world_height=90 shape=1",
        "world_width=64 world_height=300 num_agents=3 kept=0.01"};
    for (size_t i = 0; i < LENGTH_OF(worlds); i++) {
        twins pair = twins_open("scents.c", worlds[i]);
        twins_step(pair, 3);
        twins_act(pair, "edit");
        twins_step(pair, 2);
        twins_act(pair, "rain");
        twins_step(pair, 12);
        twins_close(pair);
    }
}

TEST(strays_and_overflows_fail_alike) {
    expect_same_failure(twins_open("scents.c", "stray=700"), "walker 700 deposits into box_peak");
    expect_same_failure(twins_open("scents.c", "scale=3e38 num_agents=9000"), "overflow at cell");
    twins pair = twins_open("scents.c", "");
    twins_act(pair, "flood");
    expect_same_failure(pair, "too large to diffuse");
}

static void expect_to_stay(const char *id, const char *settings) {
    twins pair = twins_open(id, settings);
    step_unseen(pair, 2);
    pop_sim_take_device_usage(pair.device);
    step_unseen(pair, 31);
    pop_device_usage usage = pop_sim_take_device_usage(pair.device);
    assert_int_equal(usage.bytes_to_device + usage.bytes_from_device, 0);
    assert_int_equal(usage.waits, 1);
    twins_step(pair, 0);
    twins_close(pair);
}

/* Enough draws that hundreds tie in their first 16 bits. */
TEST(the_shipped_models_copy_nothing_and_wait_once) {
    expect_to_stay("sir", "grid_width=1031 grid_height=517 initial_infected_pct=0.2");
    expect_to_stay("game_of_life", "grid_width=1031 grid_height=517");
    expect_to_stay("ants", "num_agents=3001 world_width=131 world_height=90 evaporation=0.9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_and_totals_agree_on_every_form_and_size),
        cmocka_unit_test(rules_follow_edits_kernels_and_live_parameters),
        cmocka_unit_test(a_plain_run_on_the_device_gives_the_same_bits),
        cmocka_unit_test(a_total_that_is_not_a_number_fails_alike),
        cmocka_unit_test(fields_agree_on_every_form_and_size),
        cmocka_unit_test(strays_and_overflows_fail_alike),
        cmocka_unit_test(the_shipped_models_copy_nothing_and_wait_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
