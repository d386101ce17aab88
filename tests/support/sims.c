#include "support/sims.h"

#include <stdlib.h>
#include <string.h>

pop_model *model_from(const pop_model_def *def, pop_isa isa) {
    pop_model *model;
    pop_error error;
    expect_ok(pop_model_from_def(def, isa, &model, &error), &error);
    return model;
}

pop_model *model_shipped(const char *id, pop_isa isa) {
    pop_model *model;
    pop_error error;
    expect_ok(pop_model_open(id, &(pop_model_options){.isa = isa}, &model, &error), &error);
    return model;
}

pop_lane model_lane(const pop_model *model, const char *table, const char *id) {
    pop_lane lane;
    pop_error error;
    expect_ok(pop_model_find_lane(model, table, id, &lane, &error), &error);
    return lane;
}

pop_status sim_try(const pop_model *model, pop_options options, const char *settings, pop_sim **sim,
                   pop_error *error) {
    pop_setting list[16];
    char *text = strdup(settings), *rest = NULL;
    assert_non_null(text);
    for (char *id = strtok_r(text, " ", &rest); id; id = strtok_r(NULL, " ", &rest)) {
        char *value = id;
        strsep(&value, "=");
        assert_true(value && options.setting_count < LENGTH_OF(list));
        list[options.setting_count++] = (pop_setting){id, value};
    }
    options.settings = list;
    options.threads += !options.threads;
    options.eager_threads = true;
    pop_status status = pop_sim_create(model, &options, sim, error);
    free(text);
    return status;
}

pop_sim *sim_build(const pop_model *model, pop_options options, const char *settings) {
    pop_sim *sim;
    pop_error error;
    expect_ok(sim_try(model, options, settings, &sim, &error), &error);
    return sim;
}

pop_sim *sim_open(const pop_model_def *def, pop_options options, const char *settings) {
    return sim_build(model_from(def, POP_ISA_BEST), options, settings);
}

void sim_close(pop_sim *sim) {
    pop_model *model = (pop_model *)pop_sim_model(sim);
    pop_sim_free(sim);
    pop_model_close(model);
}

pop_sim *sim_copy(pop_sim *sim) {
    pop_sim *copy;
    pop_error error;
    expect_ok(pop_sim_copy(sim, &copy, &error), &error);
    return copy;
}

pop_checkpoint *sim_save(pop_sim *sim) {
    pop_error error;
    pop_checkpoint *checkpoint;
    void *bytes;
    size_t size;
    expect_ok(pop_sim_save_bytes(sim, &bytes, &size, &error), &error);
    expect_ok(pop_checkpoint_from_bytes(bytes, size, &checkpoint, &error), &error);
    pop_checkpoint_bytes_free(bytes);
    return checkpoint;
}

void sim_reset(pop_sim *sim, uint64_t seed) {
    pop_error error;
    expect_ok(pop_sim_reset(sim, seed, &error), &error);
}

void sim_step(pop_sim *sim, uint64_t ticks) {
    pop_error error;
    expect_ok(pop_sim_step(sim, ticks, &error), &error);
}

void sim_set(pop_sim *sim, const char *id, const char *value) {
    pop_error error;
    expect_ok(pop_sim_set(sim, id, value, &error), &error);
}

void sim_act(pop_sim *sim, const char *id) {
    pop_error error;
    expect_ok(pop_sim_act_named(sim, id, &error), &error);
}

void sim_stats(pop_sim *sim, double *columns) {
    pop_error error;
    expect_ok(pop_sim_stats(sim, columns, &error), &error);
}

uint64_t sim_hash(pop_sim *sim) {
    uint64_t hash;
    pop_error error;
    expect_ok(pop_sim_hash(sim, &hash, &error), &error);
    return hash;
}

void expect_running(const pop_sim *sim) {
    pop_error error;
    expect_ok(pop_sim_status(sim, &error), &error);
}

void expect_broken(pop_sim *sim, const char *words) {
    pop_error error;
    if (pop_sim_status(sim, &error) == POP_OK)
        fail_msg("the simulation did not fail with \"%s\"", words);
    expect_contains(error.message, words);
    assert_int_equal(error.status, POP_EMODEL);
    sim_reset(sim, pop_sim_seed(sim));
}
