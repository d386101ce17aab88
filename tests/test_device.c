/* The device gives the CPU's bits, keeps its lanes to itself, and says why when it cannot. */
#include "device/opencl.h"
#include "support/twins.h"

#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

#define SAME_AS_HEADER(name, value) _Static_assert((name) == (value), #name);
POP_CL_CONSTANTS(SAME_AS_HEADER)

/* No size is a multiple of a work group or of a block. */
static void choose_odd_sizes(const char *id, char *settings, size_t size) {
    static const char *const odd[][2] = {
        {"num_agents", "1237"}, {"grid_width", "67"}, {"grid_height", "46"}};
    pop_model *model = model_shipped(id, POP_ISA_BEST);
    settings[0] = '\0';
    for (size_t i = 0; i < LENGTH_OF(odd); i++) {
        uint32_t index;
        if (pop_model_find_param(model, odd[i][0], &index, NULL) == POP_OK)
            snprintf(settings + strlen(settings), size - strlen(settings), " %s=%s", odd[i][0],
                     odd[i][1]);
    }
    pop_model_close(model);
}

TEST(every_shipped_model_gives_the_cpus_hash) {
    for (size_t i = 0; pop_shipped_id(i); i++) {
        char settings[128];
        choose_odd_sizes(pop_shipped_id(i), settings, sizeof settings);
        twins pair = twins_open(pop_shipped_id(i), settings);
        twins_step(pair, 25);
        for (uint32_t nth = 0, part;
             (part = pop_model_part(pair.model, POP_ACTION_PART, nth)) != POP_NONE; nth++) {
            sim_step(pair.cpu, 2);
            sim_step(pair.device, 2);
            twins_act(pair, pop_model_describe(pair.model)->parts[part]->id);
            twins_step(pair, 3);
        }
        pop_error error;
        expect_ok(pop_sim_prepare_view(pair.device, &error), &error);
        twins_step(pair, 4);
        twins_close(pair);
    }
}

TEST(pair_kernels_with_draws_and_filters_give_the_cpus_bits) {
    twins pair = twins_open("../../templates/plane.c", "reach=15");
    twins_step(pair, 3);
    pop_population walkers = {pop_model_part(pair.model, POP_POPULATION_PART, 0)};
    for (uint32_t slot = 0; slot < 900; slot += 3) {
        pop_retire(pair.cpu, walkers, slot);
        pop_retire(pair.device, walkers, slot);
    }
    twins_step(pair, 5);
    twins_close(pair);
}

TEST(an_epidemic_on_a_rewiring_graph_stays_on_the_device) {
    twins pair = twins_open("virus_network",
                            "num_agents=50001 initial_outbreak_size=2000 virus_check_frequency=3");
    twins_step(pair, 2);
    sim_step(pair.cpu, 21);
    sim_step(pair.device, 1);
    pop_sim_take_device_usage(pair.device);
    sim_step(pair.device, 20);
    double columns[3];
    pop_device_usage usage = pop_sim_take_device_usage(pair.device);
    assert_int_equal(usage.bytes_to_device + usage.bytes_from_device, 0);
    assert_int_equal(usage.waits, 1);
    sim_stats(pair.device, columns);
    assert_int_equal(pop_sim_take_device_usage(pair.device).bytes_from_device, sizeof columns / 2);

    twins_set(pair, "keep_rewiring", "true");
    twins_set(pair, "virus_spread_chance", "0.3");
    twins_step(pair, 40);
    pop_sim_take_device_usage(pair.device);
    twins_step(pair, 1);
    assert_in_range(pop_sim_take_device_usage(pair.device).bytes_to_device, 1, 200000);
    twins_set(pair, "directed", "true");
    twins_step(pair, 15);
    twins_close(pair);
}

TEST(every_kind_of_lane_draw_and_edit_gives_the_same_bits) {
    twins pair = twins_open("everything.c", "");
    twins_step(pair, 0);
    twins_step(pair, 10);
    twins_set(pair, "mixing", "0,1,1,0");
    twins_act(pair, "cure");
    twins_step(pair, 5);
    twins_set(pair, "directed", "true");
    sim_step(pair.cpu, 4);
    sim_step(pair.device, 4);
    pop_sim *copy = sim_copy(pair.device);
    pop_sim_free(pair.device);
    pair.device = copy;
    twins_step(pair, 7);
    sim_reset(pair.cpu, 5);
    sim_reset(pair.device, 5);
    twins_step(pair, 8);
    twins_close(pair);
}

TEST(a_fault_is_reported_with_its_own_tick_and_agent) {
    twins pair = twins_open("everything.c", "wrap_at=1");
    pop_error on_cpu, on_device;
    assert_int_equal(pop_sim_step(pair.cpu, 9, &on_cpu), POP_EMODEL);
    assert_int_equal(pop_sim_step(pair.device, 9, &on_device), POP_EMODEL);
    expect_contains(on_device.message, "at tick 1: kernel talk, person 700: lane small would wrap");
    assert_string_equal(on_device.message, on_cpu.message);
    assert_int_equal(pop_tick(pair.device), 1);

    sim_reset(pair.device, 1);
    sim_set(pair.device, "paint_badly", "true");
    assert_int_equal(pop_sim_prepare_view(pair.device, &on_device), POP_EMODEL);
    expect_contains(on_device.message, "observing must not change the run");
    twins_close(pair);
}

TEST(a_kernel_outside_the_shared_subset_is_refused_at_its_line) {
    twins pair = twins_open("broken/host_only_call.c", "");
    pop_error error;
    assert_int_equal(pop_sim_step(pair.device, 1, &error), POP_EINPUT);
    expect_contains(error.message, "host_only_call.c:12");
    twins_close(pair);
}

TEST(a_device_that_is_not_there_is_an_error) {
    pop_device_info devices[64];
    uint32_t count = pop_devices_list(devices, LENGTH_OF(devices), NULL);
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    pop_sim *sim;
    pop_error error;
    pop_options options = {.device = POP_DEVICE_OPENCL, .device_number = count + 1};
    assert_int_equal(sim_try(model, options, "", &sim, &error), POP_EINPUT);
    expect_contains(error.message, "there is no device");
    for (uint32_t i = 0; i < count; i++) {
        if (devices[i].is_gpu)
            continue;
        options = (pop_options){.device = POP_DEVICE_GPU, .device_number = i + 1};
        assert_int_equal(sim_try(model, options, "", &sim, &error), POP_EIO);
        expect_contains(error.message, "is not a GPU");
    }
    pop_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_model_gives_the_cpus_hash),
        cmocka_unit_test(pair_kernels_with_draws_and_filters_give_the_cpus_bits),
        cmocka_unit_test(an_epidemic_on_a_rewiring_graph_stays_on_the_device),
        cmocka_unit_test(every_kind_of_lane_draw_and_edit_gives_the_same_bits),
        cmocka_unit_test(a_fault_is_reported_with_its_own_tick_and_agent),
        cmocka_unit_test(a_kernel_outside_the_shared_subset_is_refused_at_its_line),
        cmocka_unit_test(a_device_that_is_not_there_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
