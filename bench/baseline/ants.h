/* Ant foraging as a plain loop, with a draw for each decision. The tests use it too. */
#ifndef BASELINE_ANTS_H
#define BASELINE_ANTS_H

#include "baseline.h"

#include <math.h>
#include <stdlib.h>

enum { TO_FOOD, TO_HOME };

typedef struct {
    int x, y, dx, dy;
    bool carrying, has_moved;
    float reward;
    uint64_t stream;
    struct {
        size_t cell;
        int field;
        float amount;
    } deposit;
} plain_ant;

/** Set the first two rows, then call colony_build. */
typedef struct {
    int count, width, height;
    float cutdown, reward, momentum, random_action, evaporation;
    size_t cells, food, nest;
    bool *obstacles;
    float *fields[2];
    plain_ant *ants;
    long deliveries;
} colony;

static inline size_t colony_cell(const colony *world, int x, int y) {
    return (size_t)y * (size_t)world->width + (size_t)x;
}

static inline bool colony_holds(const colony *world, int x, int y) {
    return x >= 0 && x < world->width && y >= 0 && y < world->height;
}

static inline bool colony_is_open(const colony *world, int x, int y) {
    return colony_holds(world, x, y) && !world->obstacles[colony_cell(world, x, y)];
}

static inline void colony_free(colony *world) {
    free(world->obstacles);
    free(world->fields[TO_FOOD]);
    free(world->fields[TO_HOME]);
    free(world->ants);
}

/** False if memory is short. */
static inline bool colony_build(colony *world, uint64_t seed) {
    const int width = world->width, height = world->height;
    world->cells = colony_cell(world, 0, height);
    world->obstacles = calloc(world->cells, sizeof(bool));
    world->fields[TO_FOOD] = calloc(world->cells, sizeof(float));
    world->fields[TO_HOME] = calloc(world->cells, sizeof(float));
    world->ants = calloc((size_t)world->count, sizeof(plain_ant));
    if (!world->obstacles || !world->fields[TO_FOOD] || !world->fields[TO_HOME] || !world->ants)
        return false;
    const double centres[2][2] = {{0.5 * width, 0.725 * height}, {0.45 * width, 0.275 * height}};
    const double scale = 0.407 * (200.0 / width);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int i = 0; i < 2; i++) {
                double a = ((x - centres[i][0]) + (y - centres[i][1])) * scale;
                double b = ((x - centres[i][0]) - (y - centres[i][1])) * scale;
                world->obstacles[colony_cell(world, x, y)] |= a * a / 36 + b * b / 1024 <= 1;
            }
    world->food = colony_cell(world, width / 8, height / 8);
    world->nest = colony_cell(world, 7 * width / 8, 7 * height / 8);
    world->obstacles[world->food] = world->obstacles[world->nest] = false;
    for (int i = 0; i < world->count; i++)
        world->ants[i] = (plain_ant){.x = 7 * width / 8,
                                     .y = 7 * height / 8,
                                     .reward = world->reward,
                                     .stream = next_bits(&seed)};
    return true;
}

static inline void ant_plan_deposit(const colony *world, plain_ant *ant, float diagonal_cutdown) {
    ant->deposit.field = ant->carrying ? TO_FOOD : TO_HOME;
    ant->deposit.cell = colony_cell(world, ant->x, ant->y);
    const float *field = world->fields[ant->deposit.field];
    ant->deposit.amount = field[ant->deposit.cell];
    for (int dx = -1; dx <= 1; dx++)
        for (int dy = -1; dy <= 1; dy++)
            if (colony_holds(world, ant->x + dx, ant->y + dy)) {
                float amount = (dx && dy ? diagonal_cutdown : world->cutdown) *
                                   field[colony_cell(world, ant->x + dx, ant->y + dy)] +
                               ant->reward;
                if (amount > ant->deposit.amount)
                    ant->deposit.amount = amount;
            }
}

static inline void ant_move(const colony *world, plain_ant *ant) {
    const float *field = world->fields[ant->carrying ? TO_HOME : TO_FOOD];
    float best = -1;
    int to_x = ant->x, to_y = ant->y, counter = 2;
    for (int x = ant->x - 1; x <= ant->x + 1; x++)
        for (int y = ant->y - 1; y <= ant->y + 1; y++) {
            if ((x == ant->x && y == ant->y) || !colony_is_open(world, x, y))
                continue;
            float value = field[colony_cell(world, x, y)];
            if (value > best)
                best = value, counter = 2, to_x = x, to_y = y;
            else if (value == best && uniform(&ant->stream) * counter < 1)
                to_x = x, to_y = y;
            counter++;
        }
    if (best == 0 && ant->has_moved) {
        if (uniform(&ant->stream) < (double)world->momentum &&
            colony_is_open(world, ant->x + ant->dx, ant->y + ant->dy))
            to_x = ant->x + ant->dx, to_y = ant->y + ant->dy;
    } else if (uniform(&ant->stream) < (double)world->random_action) {
        int dx = (int)(3 * uniform(&ant->stream)) - 1;
        int dy = (int)(3 * uniform(&ant->stream)) - 1;
        if ((dx || dy) && colony_is_open(world, ant->x + dx, ant->y + dy))
            to_x = ant->x + dx, to_y = ant->y + dy;
    }
    ant->dx = to_x - ant->x, ant->dy = to_y - ant->y;
    ant->x = to_x, ant->y = to_y;
    ant->has_moved = true;
}

/** Returns whether it made a delivery. */
static inline bool ant_arrive(const colony *world, plain_ant *ant) {
    size_t cell = colony_cell(world, ant->x, ant->y);
    bool delivers = ant->carrying && cell == world->nest;
    bool finds = !ant->carrying && cell == world->food && cell != world->nest;
    ant->reward = delivers || finds ? world->reward : 0;
    ant->carrying ^= delivers || finds;
    return delivers;
}

static inline void colony_update_fields(colony *world) {
    for (const plain_ant *ant = world->ants; ant < world->ants + world->count; ant++)
        if (ant->deposit.amount > world->fields[ant->deposit.field][ant->deposit.cell])
            world->fields[ant->deposit.field][ant->deposit.cell] = ant->deposit.amount;
    for (int which = 0; which < 2; which++) {
        float *field = world->fields[which], kept = world->evaporation;
#pragma omp parallel for if (world->cells > 100000)
        for (size_t cell = 0; cell < world->cells; cell++)
            field[cell] = field[cell] * kept < 1e-14f ? 0 : field[cell] * kept;
    }
}

static inline void colony_step(colony *world) {
    const float diagonal_cutdown = (float)pow((double)world->cutdown, sqrt(2));
    long deliveries = 0;
#pragma omp parallel for reduction(+ : deliveries) if (world->count > 1000)
    for (int i = 0; i < world->count; i++) {
        ant_plan_deposit(world, &world->ants[i], diagonal_cutdown);
        ant_move(world, &world->ants[i]);
        deliveries += ant_arrive(world, &world->ants[i]);
    }
    world->deliveries += deliveries;
    colony_update_fields(world);
}

/** Carrying food, deliveries and total pheromone. */
static inline void colony_statistics(const colony *world, double *columns) {
    columns[0] = columns[2] = 0;
    for (int i = 0; i < world->count; i++)
        columns[0] += world->ants[i].carrying;
    columns[1] = (double)world->deliveries;
    for (size_t cell = 0; cell < world->cells; cell++)
        columns[2] += (double)world->fields[TO_FOOD][cell] + (double)world->fields[TO_HOME][cell];
}

#endif
