/* Models and simulations, where any refusal fails the test. */
#ifndef POP_TESTS_SIMS_H
#define POP_TESTS_SIMS_H

#include "support/testing.h"

#include <populace/checkpoint.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH_ISA(isa) for (pop_isa isa = POP_ISA_BASELINE; (isa) <= pop_isa_best(); (isa)++)

pop_model *model_from(const pop_model_def *def, pop_isa isa);
pop_model *model_shipped(const char *id, pop_isa isa);
pop_lane model_lane(const pop_model *model, const char *table, const char *id);

/** pop_sim_create with settings written as "id=value id=value". No threads means one, and
 *  more are all woken however small the work. */
pop_status sim_try(const pop_model *model, pop_options options, const char *settings, pop_sim **sim,
                   pop_error *error);
pop_sim *sim_build(const pop_model *model, pop_options options, const char *settings);

/** The same on a model opened just for it. Free both with sim_close. */
pop_sim *sim_open(const pop_model_def *def, pop_options options, const char *settings);
void sim_close(pop_sim *sim);

pop_sim *sim_copy(pop_sim *sim);
pop_checkpoint *sim_save(pop_sim *sim);
void sim_reset(pop_sim *sim, uint64_t seed);
void sim_step(pop_sim *sim, uint64_t ticks);
void sim_set(pop_sim *sim, const char *id, const char *value);
void sim_act(pop_sim *sim, const char *id);
void sim_stats(pop_sim *sim, double *columns);
uint64_t sim_hash(pop_sim *sim);

void expect_running(const pop_sim *sim);

/** The model must have broken a rule, in these words. Resets the simulation for the next case. */
void expect_broken(pop_sim *sim, const char *words);

#endif
