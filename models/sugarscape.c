#include <populace/model.h>

// clang-format off
POP_MODEL(sugarscape, "Sugarscape",
    "Foragers climb two hills of sugar, eat what they find and starve without it. "
    "After Epstein and Axtell (1996).",
    AGENTS(forager, 400),
    GRID(50, 50),
    INT(max_sugar, "Sugar on a peak", 4, 0, 255, .reload = true),
    INT(growback, "Growback", 1, 0, 255),
    TABLE(peaks, "Peaks (x, y)", 2, 2, 0, 1, (0.3, 0.7, 0.7, 0.3), .reload = true),
    REAL(spread, "Spread of a peak", 0.2, 0.001, 10, .reload = true),
    INT(min_vision, "Least vision", 1, 0, 255, .reload = true),
    INT(max_vision, "Greatest vision", 6, 0, 255, .reload = true),
    INT(min_metabolism, "Least metabolism", 1, 0, 255, .reload = true),
    INT(max_metabolism, "Greatest metabolism", 4, 0, 255, .reload = true),
    INT(min_initial_sugar, "Least initial sugar", 5, 1, 1000000, .reload = true),
    INT(max_initial_sugar, "Greatest initial sugar", 25, 1, 1000000, .reload = true));
// clang-format on

POP_GRID(land, POP_BOUNDED, PLAIN(u8, sugar), PLAIN(u8, capacity), PLAIN(u8, taken));
POP_POPULATION(forager, PLACE(land, cell), PLAIN(u8, vision), PLAIN(u8, metabolism),
               PLAIN(i64, wealth));

POP_KERNEL(shape_land, land) {
    float u = ((float)pop_cell_x(slot) + 0.5f) / (float)pop_width();
    float v = ((float)pop_cell_y(slot) + 0.5f) / (float)pop_height();
    float nearest = POP_INFINITY; /* the squared distance to a peak */
    for (uint32_t peak = 0; peak < 2; peak++) {
        float du = u - pop_lookup(p->peaks, peak, 0), dv = v - pop_lookup(p->peaks, peak, 1);
        nearest = pop_min(nearest, du * du + dv * dv);
    }
    float height = pop_exp(-nearest / (2 * p->spread * p->spread));
    me.capacity = (int32_t)pop_round((float)p->max_sugar * height);
}

POP_KERNEL(follow_sugar, land) {
    me.capacity = me.sugar;
}

POP_KERNEL(ripen, land) {
    me.sugar = me.capacity;
}

POP_KERNEL(endow, forager, DRAWS(vision, metabolism, wealth)) {
    me.vision = pop_integer(draw.vision, p->min_vision, p->max_vision);
    me.metabolism = pop_integer(draw.metabolism, p->min_metabolism, p->max_metabolism);
    me.wealth = pop_integer(draw.wealth, p->min_initial_sugar, p->max_initial_sugar);
}

POP_KERNEL(grow_back, land) {
    me.sugar = me.sugar + p->growback < me.capacity ? me.sugar + p->growback : me.capacity;
}

#ifdef POP_HOST
POP_INIT {
    if (p->min_vision > p->max_vision || p->min_metabolism > p->max_metabolism ||
        p->min_initial_sugar > p->max_initial_sugar)
        pop_fail(sim,
                 "min_vision, min_metabolism and min_initial_sugar must not exceed their max_");
    /* A map may be given for either lane. */
    pop_run(sim, pop_lane_given(sim, land_sugar) ? follow_sugar : shape_land);
    pop_run(sim, ripen);
    pop_run(sim, endow);
    pop_place_apart(sim, forager_cell, pop_stream_named(sim, "cells"));
    for (uint32_t who = 0; who < pop_slots(sim, forager); who++)
        pop_set(sim, land_taken, (uint32_t)pop_get(sim, forager_cell, who), true);
}

POP_STEP {
    POP_FOR_TURNS (sim, forager, who, DRAWS(tie)) {
        uint32_t from = (uint32_t)pop_get(sim, forager_cell, who);
        uint32_t vision = (uint32_t)pop_get(sim, forager_vision, who);
        uint32_t to = pop_grid_best_free_cell(sim, land_sugar, POP_GREATEST, from, POP_VON_NEUMANN,
                                              vision, land_taken, draw.tie);
        pop_set(sim, forager_cell, who, to);
        pop_add(sim, forager_wealth, who,
                pop_get(sim, land_sugar, to) - pop_get(sim, forager_metabolism, who));
        pop_set(sim, land_sugar, to, 0);

        bool starves = pop_get(sim, forager_wealth, who) <= 0;
        pop_set(sim, land_taken, from, false);
        pop_set(sim, land_taken, to, !starves);
        if (starves)
            pop_retire(sim, forager, who);
    }
    pop_run(sim, grow_back);
}

POP_STATS(SCALAR(foragers, "Foragers"), SCALAR(mean_vision, "Mean vision"),
          SCALAR(mean_metabolism, "Mean metabolism"), SCALAR(mean_wealth, "Mean wealth"),
          SCALAR(sugar, "Sugar on the land")) {
    out->foragers = pop_size(sim, forager);
    out->mean_vision = pop_mean(sim, forager_vision);
    out->mean_metabolism = pop_mean(sim, forager_metabolism);
    out->mean_wealth = pop_mean(sim, forager_wealth);
    out->sugar = pop_sum(sim, land_sugar);
}
#endif
