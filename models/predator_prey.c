#include <populace/model.h>

// clang-format off
POP_MODEL(predator_prey, "Predator and Prey",
    "Sheep eat grass and wolves eat sheep; both wander, starve and breed.",
    GRID(80, 80),
    SIZE(sheep, initial_sheep, "Initial sheep", 240),
    SIZE(wolf, initial_wolves, "Initial wolves", 16),
    CHANCE(sheep_reproduce, "Chance that a sheep breeds", 0.04, .step = 0.01),
    CHANCE(wolf_reproduce, "Chance that a wolf breeds", 0.03, .step = 0.01),
    REAL(sheep_gain, "Energy from grass", 4, 0, 1000, .step = 1),
    REAL(wolf_gain, "Energy from a sheep", 40, 0, 1000, .step = 1),
    INT(regrowth, "Ticks for grass to regrow", 20, 0, 255));
// clang-format on

POP_STATES(cover, (BARE, "#6B5236"), (GRASS, "#3E8E41"));
POP_STATES(fleece, (SHEEP, "#FFFFFF"));
POP_STATES(fur, (WOLF, "#E43748"));
POP_GRID(land, POP_TORUS, PLAIN(u8, countdown), PLAIN(u32, grazers), VIEW(cover, cover));
POP_POPULATION(sheep, PLACE(land, cell), PLAIN(f32, energy), PLAIN(u8, fed), PLAIN(u8, dead),
               PLAIN(u8, young), VIEW(fleece, look));
POP_POPULATION(wolf, PLACE(land, cell), PLAIN(f32, energy), PLAIN(u8, fed), PLAIN(u8, dead),
               PLAIN(u8, young), VIEW(fur, look));

POP_KERNEL(sow, land, DRAWS(countdown)) {
    me.countdown = (int32_t)pop_below(draw.countdown, (uint32_t)p->regrowth + 1);
}

POP_KERNEL(release_sheep, sheep, DRAWS(cell, energy)) {
    me.cell = pop_below(draw.cell, (uint32_t)(pop_width() * pop_height()));
    me.energy = 2 * p->sheep_gain * pop_uniform(draw.energy);
}

POP_KERNEL(release_wolves, wolf, DRAWS(cell, energy)) {
    me.cell = pop_below(draw.cell, (uint32_t)(pop_width() * pop_height()));
    me.energy = 2 * p->wolf_gain * pop_uniform(draw.energy);
}

POP_KERNEL(wander, sheep, DRAWS(step)) {
    me.cell = pop_random_neighbor(land, draw.step, me.cell, POP_MOORE);
    me.energy -= 1;
}

POP_KERNEL(prowl, wolf, DRAWS(step)) {
    me.cell = pop_random_neighbor(land, draw.step, me.cell, POP_MOORE);
    me.energy -= 1;
}

POP_KERNEL(sheep_live, sheep, DRAWS(breed)) {
    me.energy += me.fed ? p->sheep_gain : 0;
    me.dead |= me.energy < 0;
    me.young = pop_chance(draw.breed, p->sheep_reproduce) & !me.dead;
    me.energy *= me.young ? 0.5f : 1;
}

POP_KERNEL(wolves_live, wolf, DRAWS(breed)) {
    me.energy += me.fed ? p->wolf_gain : 0;
    me.dead = me.energy < 0;
    me.young = pop_chance(draw.breed, p->wolf_reproduce) & !me.dead;
    me.energy *= me.young ? 0.5f : 1;
}

POP_KERNEL(regrow, land) {
    me.countdown = me.grazers ? p->regrowth : me.countdown;
    me.countdown -= me.countdown > 0;
}

POP_KERNEL(paint, land) {
    me.cover = me.countdown == 0 ? GRASS : BARE;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, sow);
    pop_run(sim, release_sheep);
    pop_run(sim, release_wolves);
}

POP_STEP {
    pop_run(sim, wander);
    pop_run(sim, prowl);
    pop_mark_winners(sim, pop_standing_on(pop_all_at(sheep_cell), land_countdown, 0), sheep_fed,
                     pop_stream_named(sim, "graze"));
    pop_count_per_place(sim, pop_those_at(sheep_cell, sheep_fed, 1), land_grazers);
    pop_claim(sim, pop_all_at(wolf_cell), pop_all_at(sheep_cell), wolf_fed, sheep_dead,
              pop_stream_named(sim, "hunt"));
    pop_run(sim, sheep_live);
    pop_run(sim, wolves_live);
    pop_retire_where(sim, sheep_dead, 1);
    pop_retire_where(sim, wolf_dead, 1);
    pop_spawn_where(sim, sheep_young, sheep, POP_LIKE_PARENT);
    pop_spawn_where(sim, wolf_young, wolf, POP_LIKE_PARENT);
    pop_run(sim, regrow);
}

POP_PREPARE_VIEW {
    pop_run(sim, paint);
}

POP_STATS(SCALAR(sheep, "Sheep"), SCALAR(wolves, "Wolves"), SCALAR(grass, "Share of grass")) {
    out->sheep = pop_size(sim, sheep);
    out->wolves = pop_size(sim, wolf);
    out->grass = pop_count(sim, land_countdown, 0) / ((double)p->grid_width * p->grid_height);
}
#endif
