#include "view/places.h"

#include "store/lanes.h"

#include <math.h>
#include <string.h>

static bool find_real_lane(const pop_sim *sim, uint32_t part, const char *id, pop_lane *lane) {
    const pop_part *population = pop_sim_part(sim, part);
    for (uint32_t i = 0; i < population->lane_count; i++) {
        *lane = pop_lane_handle(sim->def, part, i);
        if (lane->type == POP_F32 && strcmp(population->lanes[i].id, id) == 0)
            return true;
    }
    return false;
}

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

pop_places pop_places_of(pop_sim *sim, uint32_t part) {
    pop_places places = {.sim = sim, .table = pop_sim_table(sim, part), .part = part};
    places.width = sim->world_width;
    places.height = sim->world_height;
    pop_table_bring_home(sim, places.table, ~0u);
    if (find_real_lane(sim, part, "x", &places.x) && find_real_lane(sim, part, "y", &places.y)) {
        bool movable = pop_sim_lane_def(sim, places.x)->kind == POP_VIEW &&
                       pop_sim_lane_def(sim, places.y)->kind == POP_VIEW;
        places.kind = movable ? POP_MOVABLE_PLACES : POP_FIXED_PLACES;
    }
    places.scattered = places.kind == POP_NO_PLACES ||
                       (places.kind == POP_MOVABLE_PLACES && all_at_one_point(&places));
    return places;
}

void pop_places_scatter(const pop_places *places, uint32_t slot, float *x, float *y) {
    pop_force draw = pop_layout_draw(places->sim, places->part, pop_table_id(places->table, slot));
    *x = places->width * (0.025f + 0.95f * draw.x);
    *y = places->height * (0.025f + 0.95f * draw.y);
}
