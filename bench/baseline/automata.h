/* Life and SIR, cell by cell on a torus of bytes. The tests run these too. */
#ifndef BASELINE_AUTOMATA_H
#define BASELINE_AUTOMATA_H

#include "baseline.h"

#include <math.h>

/** State 1 is alive or infected, and 2 is recovered. */
typedef struct {
    int width, height;
    uint8_t *cells, *spare;
    uint64_t stream;
} torus;

static inline void torus_sow(torus *world, double chance) {
    for (int cell = 0; cell < world->width * world->height; cell++)
        world->cells[cell] = uniform(&world->stream) < chance;
}

static inline int torus_count(const torus *world, uint8_t state) {
    int count = 0;
    for (int cell = 0; cell < world->width * world->height; cell++)
        count += world->cells[cell] == state;
    return count;
}

static inline int ones_around(const torus *world, int x, int y) {
    int left = x ? x - 1 : world->width - 1, right = x + 1 < world->width ? x + 1 : 0;
    int rows[] = {y ? y - 1 : world->height - 1, y, y + 1 < world->height ? y + 1 : 0}, count = 0;
    for (int i = 0; i < 3; i++) {
        const uint8_t *row = world->cells + (size_t)rows[i] * world->width;
        count += (row[left] == 1) + (i != 1 && row[x] == 1) + (row[right] == 1);
    }
    return count;
}

static inline void torus_swap(torus *world) {
    uint8_t *made = world->spare;
    world->spare = world->cells;
    world->cells = made;
}

static inline void life_step(torus *world) {
#pragma omp parallel for if (world->height > 100)
    for (int y = 0; y < world->height; y++)
        for (int x = 0; x < world->width; x++) {
            int cell = y * world->width + x, near = ones_around(world, x, y);
            world->spare[cell] = near == 3 || (world->cells[cell] && near == 2);
        }
    torus_swap(world);
}

static inline void sir_step(torus *world, double infection_rate, double recovery_rate) {
    double catching[9];
    for (int sick = 0; sick < 9; sick++)
        catching[sick] = 1 - pow(1 - infection_rate, sick);
    uint64_t tick_seed = next_bits(&world->stream);
#pragma omp parallel for if (world->height > 100)
    for (int y = 0; y < world->height; y++) {
        uint64_t row_seed = tick_seed + (uint64_t)y, stream = next_bits(&row_seed);
        for (int x = 0; x < world->width; x++) {
            int cell = y * world->width + x, state = world->cells[cell];
            double chance = state == 0   ? catching[ones_around(world, x, y)]
                            : state == 1 ? recovery_rate
                                         : 0;
            world->spare[cell] = (uint8_t)(state + (chance > 0 && uniform(&stream) < chance));
        }
    }
    torus_swap(world);
}

/** For the baseline programs only. */
static inline torus torus_from_settings(double chance) {
    torus world = {(int)setting("grid_width", 1024), (int)setting("grid_height", 1024), NULL, NULL,
                   serial_stream};
    world.cells = zeroed((size_t)world.width * world.height, 1);
    world.spare = zeroed((size_t)world.width * world.height, 1);
    torus_sow(&world, chance);
    return world;
}

#endif
