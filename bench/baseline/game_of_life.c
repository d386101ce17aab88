#include "automata.h"

#include <stdio.h>

const char model_columns[] = "alive";
static torus world;

void model_build(void) {
    world = torus_from_settings(setting("density", 0.3));
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    life_step(&world);
}

void model_print_statistics(void) {
    printf(",%d", torus_count(&world, 1));
}
