#include "ants.h"

#include <stdio.h>

const char model_columns[] = "carrying_food,deliveries,total_pheromone";

static colony world;

void model_build(void) {
    world = (colony){.count = (int)setting("num_agents", 2000),
                     .width = (int)setting("world_width", 200),
                     .height = (int)setting("world_height", 200),
                     .cutdown = (float)setting("update_cutdown", 0.9),
                     .reward = (float)setting("reward", 1),
                     .momentum = (float)setting("momentum", 0.8),
                     .random_action = (float)setting("random_action", 0.1),
                     .evaporation = (float)setting("evaporation", 0.999)};
    if (!colony_build(&world, serial_stream)) {
        fputs("baseline: out of memory\n", stderr);
        exit(1);
    }
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    colony_step(&world);
}

void model_print_statistics(void) {
    double columns[3];
    colony_statistics(&world, columns);
    printf(",%.0f,%.0f,%.9g", columns[0], columns[1], columns[2]);
}
