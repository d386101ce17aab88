#include <populace/model.h>

// clang-format off
POP_MODEL(schelling, "Schelling Segregation",
    "Residents with too few neighbours of their own kind move, and the town divides. "
    "After Schelling (1971).",
    GRID(40, 40),
    CHANCE(density, "Density", 0.8, .reload = true, .step = 0.01),
    CHANCE(minority, "Minority share", 0.3, .reload = true, .step = 0.01),
    INT(homophily, "Like neighbours wanted", 3, 0, 8),
    GLOBAL(u32, unhappy));
// clang-format on

POP_STATES(kind, (EMPTY, "#202020"), (MAJORITY, "#007AF5"), (MINORITY, "#F58A07"));
POP_GRID(town, POP_TORUS, PLAIN(kind, kind), PLAIN(u8, majority_near), PLAIN(u8, minority_near),
         PLAIN(u8, unhappy), PLAIN(u8, in_company), PLAIN(f32, share_alike));
POP_POPULATION(resident, PLACE(town, home), PLAIN(kind, kind));

POP_KERNEL(settle, town, DRAWS(occupied, minority)) {
    bool occupied = pop_chance(draw.occupied, p->density);
    bool minority = pop_chance(draw.minority, p->minority);
    me.kind = !occupied ? EMPTY : minority ? MINORITY : MAJORITY;
}

POP_KERNEL(assess, town) {
    int32_t alike = me.kind == MINORITY ? me.minority_near : me.majority_near;
    me.unhappy = me.kind != EMPTY && alike < p->homophily;
}

POP_KERNEL(survey, town) {
    int32_t alike = me.kind == MINORITY ? me.minority_near : me.majority_near;
    int32_t neighbors = me.minority_near + me.majority_near;
    me.in_company = me.kind != EMPTY && neighbors > 0;
    me.share_alike = me.in_company ? (float)alike / (float)neighbors : 0;
}

#ifdef POP_HOST
static void look_around(pop_sim *sim) {
    pop_grid_count_neighbors(sim, town_kind, MAJORITY, POP_MOORE, 1, town_majority_near);
    pop_grid_count_neighbors(sim, town_kind, MINORITY, POP_MOORE, 1, town_minority_near);
    pop_run(sim, survey);
}

static uint32_t find_unhappy(pop_sim *sim) {
    pop_run(sim, assess);
    return pop_count(sim, town_unhappy, true);
}

POP_INIT {
    pop_run(sim, settle);
    for (uint32_t cell = 0; cell < (uint32_t)(p->grid_width * p->grid_height); cell++) {
        int64_t kind = pop_get(sim, town_kind, cell);
        if (kind != EMPTY) {
            uint32_t who = pop_spawn(sim, resident);
            pop_set(sim, resident_home, who, cell);
            pop_set(sim, resident_kind, who, kind);
        }
    }
    look_around(sim);
    g->unhappy = find_unhappy(sim);
}

POP_STEP {
    g->unhappy = find_unhappy(sim);
    pop_move_to_empty(sim, resident_home, town_unhappy, true, &town_kind, 1,
                      pop_stream_named(sim, "moves"));
    look_around(sim);
}

POP_STATS(SCALAR(happy, "Happy share"), SCALAR(moves, "Moves"),
          SCALAR(segregation, "Segregation")) {
    out->happy = 1 - (double)g->unhappy / pop_size(sim, resident);
    out->moves = pop_tick(sim) ? g->unhappy : 0;
    out->segregation = pop_sum(sim, town_share_alike) / pop_count(sim, town_in_company, true);
}
#endif
