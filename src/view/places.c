#include "view/places.h"

#include "store/lanes.h"
#include "view/grid_shape.h"

#include <math.h>

static bool all_at_one_point(const pop_places *places) {
    const pop__view *view = places->table->view;
    const float *x = view->lanes[places->x.index], *y = view->lanes[places->y.index];
    for (uint32_t nth = 1; nth < view->live; nth++) {
        uint32_t a = pop_table_living(places->table, 0), b = pop_table_living(places->table, nth);
        if (x[a] != x[b] || y[a] != y[b])
            return false;
    }
    return view->live > 1;
}

static uint32_t find_cell_lane(const pop_sim *sim, const pop_part *population) {
    for (uint32_t i = 0; i < population->lane_count; i++) {
        uint32_t place = population->lanes[i].place;
        if (place && pop_sim_part(sim, place - 1)->kind == POP_GRID_PART)
            return i;
    }
    return POP_NONE;
}

float pop_places_world_height(const pop_sim *sim) {
    for (uint32_t part = 0; part < sim->part_count; part++) {
        const pop_part *grid = pop_sim_part(sim, part);
        if (grid->kind == POP_GRID_PART && (grid->form & POP_HEXAGONS)) {
            pop_grid_size size =
                pop_grid_size_of(grid->form, sim->head.extent.width, sim->head.extent.height);
            return (float)((double)sim->world_width * size.down * POP_HEXAGON_PITCH / size.across);
        }
    }
    return sim->world_height;
}

pop_places pop_places_of(pop_sim *sim, uint32_t part) {
    pop_places places = {.sim = sim, .table = pop_sim_table(sim, part), .part = part};
    places.width = sim->world_width;
    places.height = pop_places_world_height(sim);
    places.cell_lane = POP_NONE;
    pop_table_bring_home(sim, places.table, ~0u);
    if (pop_sim_find_real_lane(sim, part, "x", &places.x) &&
        pop_sim_find_real_lane(sim, part, "y", &places.y)) {
        bool movable = pop_sim_lane_def(sim, places.x)->kind == POP_VIEW &&
                       pop_sim_lane_def(sim, places.y)->kind == POP_VIEW;
        places.kind = movable ? POP_MOVABLE_PLACES : POP_FIXED_PLACES;
    } else if ((places.cell_lane = find_cell_lane(sim, places.table->part)) != POP_NONE) {
        places.kind = POP_FIXED_PLACES;
    }
    places.scattered = places.kind == POP_NO_PLACES ||
                       (places.kind == POP_MOVABLE_PLACES && all_at_one_point(&places));
    return places;
}

uint32_t pop_places_node_lane(const pop_places *places) {
    const pop_table *table = places->table;
    for (uint32_t i = 0; places->kind == POP_NO_PLACES && !table->graphs && i < table->lane_count;
         i++) {
        uint32_t place = table->part->lanes[i].place;
        if (place && place - 1 != places->part)
            return i;
    }
    return POP_NONE;
}

void pop_places_read_cell(const pop_places *places, uint32_t slot, float *x, float *y) {
    const pop_table *table = places->table;
    uint32_t form =
        pop_sim_part(places->sim, table->part->lanes[places->cell_lane].place - 1)->form;
    uint32_t cell = *(const uint32_t *)pop_table_at(table, places->cell_lane, slot);
    pop_extent extent = places->sim->head.extent;
    *x = *y = NAN;
    if (cell >= extent.width * extent.height)
        return;
    pop_grid_size size = pop_grid_size_of(form, extent.width, extent.height);
    pop_grid_size middle =
        pop_grid_middle(form, pop__cell_x(extent, cell), pop__cell_y(extent, cell));
    *x = (float)(middle.across / size.across * (double)places->width);
    *y = (float)(middle.down / size.down * (double)places->height);
}

void pop_places_scatter(const pop_places *places, uint32_t slot, float *x, float *y) {
    pop_force draw = pop_layout_draw(places->sim, places->part, pop_table_id(places->table, slot));
    *x = places->width * (0.025f + 0.95f * draw.x);
    *y = places->height * (0.025f + 0.95f * draw.y);
}
