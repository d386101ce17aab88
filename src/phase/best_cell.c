#include "phase/best_cell.h"

#include "phase/ranks.h"
#include "space/grid.h"

static bool crosses_edge(int32_t at, uint32_t radius, uint32_t side) {
    return (uint32_t)at < radius || (uint32_t)at + radius >= side;
}

static bool fits_window(pop_extent extent, const pop__cell_search *search) {
    uint32_t form = search->form, radius = search->radius;
    return search->lane.size == 1 && !search->lane.is_signed && search->taken.size <= 1 &&
           radius <= POP_WINDOW_RADIUS && extent.width >= POP_WINDOW_CELLS &&
           !(form & POP_HEXAGONS) &&
           !((form & POP_WRAP_X) &&
             crosses_edge(pop__cell_x(extent, search->cell), radius, extent.width)) &&
           !((form & POP_WRAP_Y) &&
             crosses_edge(pop__cell_y(extent, search->cell), radius, extent.height));
}

uint32_t pop__grid_best_cell(pop_sim *sim, pop_lane lane, pop_preference prefer, uint32_t cell,
                             pop_neighborhood shape, uint32_t radius, const pop_lane *taken,
                             pop_words ties) {
    if (!pop_grid_expect_neighborhood(sim, lane.part, shape, radius) ||
        (taken && taken->part != lane.part &&
         !pop_grid_expect_neighborhood(sim, taken->part, shape, radius)) ||
        !pop_table_expect_row(sim, pop_sim_table(sim, lane.part), cell))
        return POP_NONE;
    pop_lane_bring_home(sim, lane);
    if (taken)
        pop_lane_bring_home(sim, *taken);
    pop_searches_add(
        &pop_sim_table(sim, lane.part)->searches,
        1u << lane.index | (taken && taken->part == lane.part ? 1u << taken->index : 0), radius);
    pop__cell_search search = {pop_lane_numbers(sim, lane),
                               taken ? pop_lane_numbers(sim, *taken) : (pop__numbers){0},
                               prefer,
                               shape,
                               pop_sim_part(sim, lane.part)->form,
                               cell,
                               radius,
                               ties};
    if (sim->options.plain || !fits_window(sim->head.extent, &search))
        return pop__best_cell(sim->head.extent, search);
    return POP_CHOOSE_VARIANT(pop_best_cell_loops, sim->isa)->in_window(&sim->head.extent, &search);
}
