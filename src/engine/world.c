#include "engine/world.h"

#include "engine/model.h"
#include "store/table.h"

#include <math.h>
#include <string.h>

/* 0 if there is no such parameter. */
static double param_or_zero(const pop_sim *sim, const char *id) {
    for (uint32_t i = 0; i < sim->def->param_count; i++)
        if (strcmp(sim->def->params[i].id, id) == 0)
            return pop_params_get(&sim->def->params[i], sim->params.data, 0);
    return 0;
}

static double first_above_zero(double a, double b, double c) {
    return a > 0 ? a : b > 0 ? b : c;
}

static bool suits_hexagons(pop_sim *sim, const pop_part *grid, double height) {
    return (grid->form & (POP_HEXAGONS | POP_WRAP_Y)) != (POP_HEXAGONS | POP_WRAP_Y) ||
           fmod(height, 2) == 0 ||
           pop_sim_fail(sim, POP_EINPUT,
                        "%s is a grid of hexagons that wraps from top to bottom, so its height "
                        "must be even, not %.0f",
                        grid->id, height);
}

bool pop_sim_measure_world(pop_sim *sim) {
    double world[2] = {param_or_zero(sim, "world_width"), param_or_zero(sim, "world_height")};
    double grid[2] = {param_or_zero(sim, "grid_width"), param_or_zero(sim, "grid_height")};
    sim->world_width = (float)first_above_zero(world[0], grid[0], 1000);
    sim->world_height = (float)first_above_zero(world[1], grid[1], 1000);
    double width = floor(first_above_zero(grid[0], world[0], 0));
    double height = floor(first_above_zero(grid[1], world[1], 0));
    for (uint32_t part = 0; part < sim->part_count; part++) {
        const pop_part *def = pop_sim_part(sim, part);
        if (def->kind != POP_GRID_PART)
            continue;
        if (width < 1 || height < 1)
            return pop_sim_fail(sim, POP_EINPUT,
                                "the grid %s needs a size: put GRID(width, height) in POP_MODEL",
                                def->id);
        if (width * height > POP_MAX_ROWS)
            return pop_sim_fail(sim, POP_EINPUT,
                                "a %.0f by %.0f grid has more than %d cells, which is the limit",
                                width, height, POP_MAX_ROWS);
        if (!suits_hexagons(sim, def, height))
            return false;
        /* Exact for every cell below 2^31 (Granlund and Montgomery, 1994). */
        uint32_t shift = 31;
        while ((uint64_t)1 << (shift - 31) < (uint64_t)width)
            shift++;
        uint64_t multiplier = (((uint64_t)1 << shift) + (uint64_t)width - 1) / (uint64_t)width;
        sim->head.extent =
            (pop_extent){(uint32_t)width, (uint32_t)height, (uint32_t)multiplier, shift};
    }
    return true;
}
