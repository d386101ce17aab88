/* The device sorts the plane into the host's order, and so its pair kernels give the host's bits.
 */
#include "device/sort.h"
#include "support/twins.h"

#include <math.h>
#include <stdlib.h>

static pop_population population_of(twins pair, uint32_t nth) {
    return (pop_population){pop_model_part(pair.model, POP_POPULATION_PART, nth)};
}

static void retire_some(twins pair, uint32_t nth, uint32_t stride) {
    pop_population population = population_of(pair, nth);
    for (uint32_t slot = 0; slot < pop_slots(pair.cpu, population); slot += stride)
        if (pop_alive(pair.cpu, population, slot)) {
            pop_retire(pair.cpu, population, slot);
            pop_retire(pair.device, population, slot);
        }
}

static void expect_same_run(const char *name, const char *settings) {
    twins pair = twins_open(name, settings);
    twins_step(pair, 3);
    retire_some(pair, 0, 3);
    twins_step(pair, 2);
    twins_close(pair);
}

static uint32_t scramble(uint32_t i) {
    return pop_threefry20(pop_words_from(i), pop_words_from(1)).low;
}

TEST(a_prefix_sum_is_a_running_total) {
    twins pair = twins_open("boids", "num_agents=1");
    pop_region region = {0};
    static const uint32_t counts[] = {1100003, 0, 1, 1023, 1024, 1025, 5000};
    for (size_t nth = 0; nth < LENGTH_OF(counts); nth++) {
        uint32_t count = counts[nth], *numbers = test_calloc(count + 4, sizeof *numbers), sum = 0;
        for (uint32_t i = 0; i < count + 4; i++)
            numbers[i] = scramble(i) % 100;
        size_t bytes = (count + 4) * sizeof *numbers;
        uint64_t address = pop_device_reserve(pair.device, &region, bytes);
        pop_device_upload(pair.device, address, numbers, bytes);
        pop_device_prefix_sum(pair.device, address, count);
        pop_device_download(pair.device, numbers, address, bytes);
        expect_running(pair.device);
        for (uint32_t i = 0; i <= count; sum += scramble(i++) % 100)
            assert_int_equal(numbers[i], sum);
        test_free(numbers);
    }
    twins_close(pair);
}

static int compare_longs(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

TEST(the_sort_is_stable_for_keys_of_any_width) {
    enum { COUNT = 9001 };
    static uint32_t keys[COUNT], values[COUNT];
    static uint64_t expected[COUNT];
    static const uint32_t highest[] = {0, 1, 255, 256, 70000, UINT32_MAX};
    twins pair = twins_open("boids", "num_agents=1");
    for (size_t nth = 0; nth < LENGTH_OF(highest); nth++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            keys[i] = (uint32_t)(scramble(i % 3000) % (highest[nth] + 1ull));
            values[i] = i;
            expected[i] = (uint64_t)keys[i] << 32 | i;
        }
        qsort(expected, COUNT, sizeof *expected, compare_longs);
        pop_keyed arrays = pop_device_sort_space(pair.device, COUNT);
        pop_device_upload(pair.device, arrays.keys, keys, sizeof keys);
        pop_device_upload(pair.device, arrays.values, values, sizeof values);
        pop_device_sort(pair.device, &arrays, COUNT, highest[nth]);
        pop_device_download(pair.device, keys, arrays.keys, sizeof keys);
        pop_device_download(pair.device, values, arrays.values, sizeof values);
        expect_running(pair.device);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal((uint64_t)keys[i] << 32 | values[i], expected[i]);
    }
    twins_close(pair);
}

static void expect_no_copies(const char *name, const char *settings) {
    twins pair = twins_open(name, settings);
    retire_some(pair, 0, 50);
    sim_step(pair.cpu, 8);
    sim_step(pair.device, 2);
    pop_sim_take_device_usage(pair.device);
    sim_step(pair.device, 6);
    pop_device_usage usage = pop_sim_take_device_usage(pair.device);
    assert_int_equal(usage.bytes_to_device + usage.bytes_from_device, 0);
    assert_int_equal(usage.waits, 1);
    twins_step(pair, 0);
    twins_close(pair);
}

TEST(ticks_copy_nothing_and_wait_only_at_the_end) {
    expect_no_copies("boids", "num_agents=5003 world_width=316 world_height=316");
    expect_no_copies("pond_ring.c", "");
}

TEST(every_edge_form_gives_the_cpus_bits) {
    expect_same_run("boids", "num_agents=601 world_width=70 world_height=130");
    expect_same_run("../../templates/plane.c", "reach=15");
    expect_same_run("pond_ring.c", "speed=40");
    expect_same_run("pond_pipe.c", "speed=40");
}

TEST(any_radius_gives_the_cpus_bits) {
    static const char *const radii[] = {"0", "1e-9", "0.7", "29", "50", "1e6"};
    twins pair = twins_open("pond_ring.c", "num_agents=301 flies=203");
    for (size_t i = 0; i < LENGTH_OF(radii); i++) {
        twins_set(pair, "reach", radii[i]);
        twins_step(pair, 2);
    }
    twins_close(pair);
}

TEST(clumps_and_empty_worlds_give_the_cpus_bits) {
    expect_same_run("pond_pipe.c", "spread=0 corner=0.5 num_agents=301");
    expect_same_run("pond_pipe.c", "spread=0.05 corner=0.97 world_width=500 world_height=500");
#define HUGE_WORLD "world_width=1e7 world_height=1e7 "
    expect_same_run("pond_ring.c", HUGE_WORLD "reach=3");
    expect_same_run("pond_ring.c", HUGE_WORLD "reach=3 spread=4e-6 corner=0.999998");
    /* Here floats are further apart than bins, and than strips. */
    expect_same_run("pond_ring.c", HUGE_WORLD "reach=0.01 spread=1e-6 corner=0.6");
    expect_same_run("pond_pipe.c", HUGE_WORLD "reach=0.01 spread=1e-8 speed=0.1");
}

TEST(populations_may_die_out_and_come_back) {
    twins pair = twins_open("pond_ring.c", "flies=0");
    twins_step(pair, 1);
    for (uint32_t nth = 0; nth < 2; nth++) {
        retire_some(pair, nth, 1);
        twins_step(pair, 1);
        for (int i = 0; i < 1500; i++) {
            pop_spawn(pair.cpu, population_of(pair, i % 2));
            pop_spawn(pair.device, population_of(pair, i % 2));
        }
        retire_some(pair, 1, 4);
        twins_step(pair, 2);
    }
    twins_close(pair);
}

TEST(a_stray_is_reported_as_on_the_host) {
    twins pair = twins_open("pond_pipe.c", "stray_at=2");
    pop_error on_cpu, on_device;
    assert_int_equal(pop_sim_step(pair.cpu, 6, &on_cpu), POP_EMODEL);
    assert_int_equal(pop_sim_step(pair.device, 6, &on_device), POP_EMODEL);
    expect_contains(on_device.message, "frog 41 is at (");
    assert_string_equal(on_device.message, on_cpu.message);
    sim_reset(pair.cpu, 3);
    sim_reset(pair.device, 3);
    twins_set(pair, "stray_at", "-1");
    twins_step(pair, 4);
    twins_close(pair);
}

/* Returns the bytes that came back from the device. */
static uint64_t move_both(twins pair, const uint32_t *slots, const float *dx, const float *dy,
                          uint32_t count) {
    sim_step(pair.cpu, 1);
    sim_step(pair.device, 1);
    pop_sim_take_device_usage(pair.device);
    pop_move_agents(pair.cpu, population_of(pair, 0), slots, dx, dy, count);
    pop_move_agents(pair.device, population_of(pair, 0), slots, dx, dy, count);
    return pop_sim_take_device_usage(pair.device).bytes_from_device;
}

TEST(many_agents_move_without_coming_home) {
    float dx[700], dy[700];
    for (uint32_t i = 0; i < 700; i++) {
        dx[i] = (float)(scramble(i) % 5000) / 7 - 350;
        dy[i] = (float)(scramble(~i) % 5000) / 7 - 350;
    }
    static const char *const names[] = {"pond_ring.c", "pond_pipe.c"};
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        twins pair = twins_open(names[i], "");
        retire_some(pair, 0, 10);
        assert_int_equal(move_both(pair, NULL, dx, dy, 700), 0);
        assert_int_equal(move_both(pair, (uint32_t[]){699, 5, 301}, dx, dy, 3), 0);
        twins_step(pair, 0);
        move_both(pair, (uint32_t[]){5, 6, 5}, dx, dy, 3);
        twins_step(pair, 1);
        move_both(pair, (uint32_t[]){5, 6}, (float[]){1, NAN}, dy, 2);
        expect_broken(pair.device, "frog 6 is at (");
        twins_close(pair);
    }
}

TEST(an_agent_that_died_on_the_device_cannot_be_moved) {
    twins pair = twins_open("pond_ring.c", "");
    const pop_lane trail = model_lane(pair.model, "frog", "trail");
    pop_sim *const sims[] = {pair.cpu, pair.device};
    for (size_t i = 0; i < LENGTH_OF(sims); i++) {
        sim_step(sims[i], 1);

        pop_retire_where(sims[i], trail, pop_get(sims[i], trail, 6));
        pop_move_agents(sims[i], population_of(pair, 0), (uint32_t[]){6}, (float[]){1},
                        (float[]){1}, 1);
        expect_broken(sims[i], "slot 6 of frog is retired");
    }
    twins_close(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefix_sum_is_a_running_total),
        cmocka_unit_test(an_agent_that_died_on_the_device_cannot_be_moved),
        cmocka_unit_test(the_sort_is_stable_for_keys_of_any_width),
        cmocka_unit_test(ticks_copy_nothing_and_wait_only_at_the_end),
        cmocka_unit_test(every_edge_form_gives_the_cpus_bits),
        cmocka_unit_test(any_radius_gives_the_cpus_bits),
        cmocka_unit_test(clumps_and_empty_worlds_give_the_cpus_bits),
        cmocka_unit_test(populations_may_die_out_and_come_back),
        cmocka_unit_test(a_stray_is_reported_as_on_the_host),
        cmocka_unit_test(many_agents_move_without_coming_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
