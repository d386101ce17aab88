#include "automata.h"

#include <stdio.h>

const char model_columns[] = "susceptible,infected,recovered";
static torus world;
static double infection_rate, recovery_rate;

void model_build(void) {
    infection_rate = setting("infection_rate", 0.3);
    recovery_rate = setting("recovery_rate", 0.05);
    world = torus_from_settings(setting("initial_infected_pct", 0.01));
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    sir_step(&world, infection_rate, recovery_rate);
}

void model_print_statistics(void) {
    for (uint8_t state = 0; state < 3; state++)
        printf(",%d", torus_count(&world, state));
}
