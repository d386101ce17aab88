/* Prefix sums, sorting, crowds, and births and deaths in bulk on the device. */
#include "device/sort.h"
#include "support/dice.h"
#include "support/twins.h"

#include <stdlib.h>

TEST(prefix_sums_match_a_loop) {
    static const uint32_t counts[] = {0, 1, 2047, 2048, 70001, 2048 * 2048 + 5};
    twins pair = twins_open("network_contagion", "num_agents=2");
    pop_region region = {0};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        uint32_t count = counts[i], range = count == 70001 ? 200000 : 900;
        size_t bytes = (count + 1) * sizeof(uint32_t);
        uint32_t *values = malloc(bytes), *sums = malloc(bytes);
        dice rolls = {i};
        for (uint32_t at = 0; at <= count; at++)
            values[at] = dice_below(&rolls, range);
        pop_device_upload(pair.device, pop_device_reserve(pair.device, &region, bytes + 12), values,
                          bytes);
        pop_device_prefix_sum(pair.device, region.address, count);
        pop_device_download(pair.device, sums, region.address, bytes);
        expect_running(pair.device);
        uint64_t sum = 0;
        for (uint32_t at = 0; at <= count; sum += values[at++])
            assert_int_equal(sums[at], (uint32_t)sum);
        free(values);
        free(sums);
    }
    twins_close(pair);
}

TEST(the_sort_is_stable) {
    enum { COUNT = 20011 };
    static const uint32_t greatest[] = {0, 5, 256, 70000, UINT32_MAX};
    static uint32_t given[2][COUNT], sorted[2][COUNT];
    twins pair = twins_open("network_contagion", "num_agents=2");

    for (size_t i = 0; i < LENGTH_OF(greatest); i++) {
        dice rolls = {i};
        for (uint32_t at = 0; at < COUNT; at++) {
            given[0][at] = at % 9 ? dice_below(&rolls, greatest[i]) : greatest[i];
            given[1][at] = at;
        }
        pop_keyed arrays = pop_device_sort_space(pair.device, COUNT);
        pop_device_upload(pair.device, arrays.keys, given[0], sizeof *given);
        pop_device_upload(pair.device, arrays.values, given[1], sizeof *given);
        pop_device_sort(pair.device, &arrays, COUNT, greatest[i]);
        pop_device_download(pair.device, sorted[0], arrays.keys, sizeof *sorted);
        pop_device_download(pair.device, sorted[1], arrays.values, sizeof *sorted);
        expect_running(pair.device);
        for (uint32_t at = 0; at < COUNT; at++) {
            assert_true(sorted[1][at] < COUNT && given[0][sorted[1][at]] == sorted[0][at]);
            assert_true(!at || sorted[0][at - 1] < sorted[0][at] ||
                        (sorted[0][at - 1] == sorted[0][at] && sorted[1][at - 1] < sorted[1][at]));
        }
    }
    twins_close(pair);
}

TEST(every_primitive_gives_the_cpus_hash_whatever_serial_code_does_between) {
    static const char *const sizes[] = {"", "grid_width=1 grid_height=2",
                                        "grid_width=300 grid_height=301 grubs=50"};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        twins pair = twins_open("meetings.c", sizes[i]);
        twins_step(pair, 1);
        twins_step(pair, 3);
        for (uint32_t round = 0; round < 4; round++) {
            sim_step(pair.cpu, 1);
            sim_step(pair.device, 1);
            twins_act(pair, round % 2 ? "meddle" : "look");
        }
        twins_step(pair, 3);
        sim_step(pair.device, 1);
        sim_reset(pair.cpu, 4);
        sim_reset(pair.device, 4);
        twins_step(pair, 2);
        twins_close(pair);
    }
}

TEST(births_and_deaths_bring_home_only_their_numbers) {
    twins pair = twins_open("predator_prey", "initial_sheep=5000 initial_wolves=500");
    sim_step(pair.device, 3);
    pop_sim_take_device_usage(pair.device);
    sim_step(pair.device, 10);
    assert_int_equal(pop_sim_take_device_usage(pair.device).bytes_from_device,
                     sizeof(uint32_t) * 4 * 10);
    sim_step(pair.cpu, 13);
    twins_step(pair, 1);
    twins_close(pair);
}

TEST(faults_read_as_on_the_cpu) {
    twins pair = twins_open("meetings.c", "");
    pop_error expected, found;
    twins_set(pair, "fault", "1");
    assert_int_equal(pop_sim_step(pair.cpu, 1, &expected), POP_EMODEL);
    assert_int_equal(pop_sim_step(pair.device, 1, &found), POP_EMODEL);
    assert_string_equal(found.message, expected.message);
    sim_reset(pair.device, 1);
    sim_set(pair.device, "fault", "2");
    sim_reset(pair.cpu, 1);
    sim_set(pair.cpu, "fault", "2");
    assert_int_equal(pop_sim_step(pair.cpu, 1, &expected), POP_ENOMEM);
    assert_int_equal(pop_sim_step(pair.device, 1, &found), POP_ENOMEM);
    assert_string_equal(found.message, expected.message);
    twins_close(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prefix_sums_match_a_loop),
        cmocka_unit_test(the_sort_is_stable),
        cmocka_unit_test(every_primitive_gives_the_cpus_hash_whatever_serial_code_does_between),
        cmocka_unit_test(births_and_deaths_bring_home_only_their_numbers),
        cmocka_unit_test(faults_read_as_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
