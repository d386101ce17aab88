/* One seed, one result: these hashes hold on every compiler, instruction set and thread count.
 * A change that moves one changes users' results, and its commit must say so. */
#include "support/sims.h"

#include <inttypes.h>

static const struct {
    const char *model, *settings;
    uint64_t ticks, hash;
} runs[] = {
    {"virus_network", "", 100, 0xadfab72b6956914e},
    {"virus_network",
     "num_agents=60001 initial_outbreak_size=6000 virus_spread_chance=0.1 recovery_chance=0.3", 20,
     0x68f2329569ee8658},
    {"virus_network",
     "num_agents=20000 network=Geometric directed=true keep_rewiring=true "
     "initial_outbreak_size=500 virus_spread_chance=0.3 virus_check_frequency=4",
     30, 0xe1e84315491c8f90},
    {"boids", "num_agents=5001 world_width=400 world_height=250", 10, 0xdc955e2fe9e0b893},
    {"flocking", "num_agents=30001 world_width=900 world_height=700", 10, 0x5c1c874137ac4507},
    {"grid_epidemic", "num_agents=20001 grid_width=150 grid_height=91", 30, 0x8f06b7f6c8adf279},
    {"predator_prey", "initial_sheep=3000 initial_wolves=200 grid_width=130", 80,
     0x8e6ee0d5fabd1c0b},
    {"network_contagion", "num_agents=20001", 30, 0x4ebb941b1795e5ef},
    {"contact_seir", "", 100, 0x8e3e328693a3ceed},
    {"contact_seir", "num_agents=30001 network=Random index_cases=900 tick_seconds=43200", 30,
     0x523048ef087998ad},
    {"team_assembly", "", 1000, 0xb0d95e039c4ae174},
    {"team_assembly", "num_agents=20000 team_size=7 max_downtime=500 p=0.7", 800,
     0x1bf4e93e8e0fcb0b},
    {"game_of_life", "grid_width=333 grid_height=250", 60, 0xea958906e9b0fc6e},
    {"insect_cohorts", "initial_adults=500 capacity=50000", 120, 0x6f2a8b246b0fb461},
    {"insect_individuals", "initial_adults=500 capacity=50000", 60, 0x3dda7787105c9e53},
    {"sir", "grid_width=333 grid_height=250", 25, 0x6b9e742edf117a9d},
    {"ants", "num_agents=1500 world_width=60 world_height=47", 300, 0x713ef7a48a27f0b6},
    {"ants", "num_agents=20001 world_width=632 world_height=300 evaporation=0.9", 30,
     0x2cba2c76e408bbac},
    {"schelling", "grid_width=333 grid_height=301 homophily=5", 10, 0x6cffbd6565e88bb5},
    {"boltzmann_wealth", "num_agents=70001", 20, 0x6ae499670d57a7a4},
    {"sugarscape", "num_agents=3000 grid_width=130 grid_height=111 max_vision=9", 40,
     0xdc986f9121041232},
};

TEST(each_run_gives_its_recorded_hash) {
    bool all_match = true;
    for (size_t i = 0; i < LENGTH_OF(runs); i++)
        FOR_EACH_ISA(isa) {
            for (uint32_t threads = 1; threads <= 7; threads += 6) {
                pop_sim *sim =
                    sim_build(model_shipped(runs[i].model, isa),
                              (pop_options){.seed = 42, .threads = threads}, runs[i].settings);
                sim_step(sim, runs[i].ticks);
                uint64_t hash = sim_hash(sim);
                if (hash != runs[i].hash)
                    print_error("run %zu (%s) on %s with %u threads gives 0x%016" PRIx64 "\n", i,
                                runs[i].model, pop_isa_name(isa), threads, hash);
                all_match &= hash == runs[i].hash;
                sim_close(sim);
            }
        }
    assert_true(all_match);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_run_gives_its_recorded_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
