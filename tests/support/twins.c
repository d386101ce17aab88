#include "support/twins.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

twins twins_open(const char *name, const char *settings) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s", strchr(name, '.') ? POP_SOURCE_DIR "/tests/models/" : "",
             name);
    twins pair;
    pop_error error;
    expect_ok(pop_model_open(path, NULL, &pair.model, &error), &error);
    pair.cpu = sim_build(pair.model, (pop_options){.seed = 9}, settings);
    pair.device =
        sim_build(pair.model, (pop_options){.seed = 9, .device = POP_DEVICE_OPENCL}, settings);
    assert_non_null(pop_sim_device(pair.device));
    return pair;
}

/* Each goes on from the other's checkpoint as the CPU goes on from its own state. */
static void change_places(twins pair) {
    pop_checkpoint *saved[] = {sim_save(pair.device), sim_save(pair.cpu)};
    pop_status status = pop_sim_step(pair.cpu, 2, NULL);
    for (int i = 0; i < 2; i++) {
        pop_options options = {.threads = 1, .device = i ? POP_DEVICE_OPENCL : POP_DEVICE_CPU};
        pop_error error;
        pop_sim *resumed;
        expect_ok(pop_sim_resume(pair.model, saved[i], &options, &resumed, &error), &error);
        assert_int_equal(pop_sim_step(resumed, 2, NULL), status);
        if (!status)
            assert_int_equal(sim_hash(resumed), sim_hash(pair.cpu));
        pop_sim_free(resumed);
        pop_checkpoint_free(saved[i]);
    }
}

void twins_close(twins pair) {
    if (!pop_failed(pair.cpu) && !pop_failed(pair.device) &&
        sim_hash(pair.cpu) == sim_hash(pair.device))
        change_places(pair);
    pop_sim_free(pair.cpu);
    pop_sim_free(pair.device);
    pop_model_close(pair.model);
}

void twins_step(twins pair, uint64_t ticks) {
    const char *id = pop_model_describe(pair.model)->id;
    uint32_t count = pop_model_column_count(pair.model);
    double *columns = test_calloc(2 * (size_t)count + 1, sizeof *columns);
    sim_step(pair.cpu, ticks);
    sim_step(pair.device, ticks);
    sim_stats(pair.cpu, columns);
    sim_stats(pair.device, columns + count);
    for (uint32_t i = 0; i < count; i++) {
        double expected = columns[i], found = columns[count + i];
        if (expected != found && (expected == expected || found == found))
            fail_msg("%s at tick %" PRIu64 ": %s is %.17g on the CPU and %.17g on the device", id,
                     pop_tick(pair.cpu), pop_model_column_name(pair.model, i), expected, found);
    }
    test_free(columns);
    if (sim_hash(pair.cpu) != sim_hash(pair.device))
        fail_msg("%s has another hash on the device at tick %" PRIu64, id, pop_tick(pair.cpu));
}

void twins_set(twins pair, const char *id, const char *value) {
    sim_set(pair.cpu, id, value);
    sim_set(pair.device, id, value);
}

void twins_act(twins pair, const char *id) {
    sim_act(pair.cpu, id);
    sim_act(pair.device, id);
}
