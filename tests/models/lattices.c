/* Every kind of rule and total, on a grid of every form. */
#include <populace/model.h>

// clang-format off
POP_MODEL(lattices, "Lattices", "Rules and totals on grids of every form.",
    GRID(40, 30),
    INT(shape, "Neighbourhood", 0, 0, 1),
    INT(radius, "Radius of the wide rule and totals", 2, 0, 9),
    INT(births, "A bit for each count that gives birth", 0x4C, 0, 0x1FF),
    INT(counted, "Counted state", 1, 0, 1),
    CHANCE(noise, "Noise", 0),
    REAL(scale, "Scale of the reals", 1, 0, 1e38));
// clang-format on

POP_STATES(life, (DEAD, "#000000"), (ALIVE, "#FFFFFF"));
POP_STATES(stage, (EGG, "#000000"), (LARVA, "#808080"), (ADULT, "#FFFFFF"));

#define LATTICE(name, form)                                                                        \
    POP_GRID(name, form, PLAIN(life, bit), PLAIN(stage, stage), PLAIN(u8, wide), PLAIN(i16, tilt), \
             PLAIN(f32, real), PLAIN(u8, near), PLAIN(u16, far), PLAIN(i32, tilts),                \
             PLAIN(i64, wides), PLAIN(f32, reals))
LATTICE(box, POP_BOUNDED);
LATTICE(tube, POP_WRAP_X);
LATTICE(belt, POP_WRAP_Y);
LATTICE(torus, POP_TORUS);
LATTICE(comb, POP_HEXAGONS);
#ifndef RING_WRAP
#define RING_WRAP POP_WRAP_X
#endif
LATTICE(ring, POP_HEXAGONS | RING_WRAP);

POP_KERNEL(invert, torus, DRAWS(flip)) {
    if (pop_chance(draw.flip, 0.2f))
        me.bit = me.bit == DEAD ? ALIVE : DEAD;
    me.stage = (me.stage + me.bit) % 3;
}

POP_RULE(live) {
    bool lives = ((state == ALIVE ? 0x11A : p->births) >> count) & 1;
    return pop_become_by_chance(1 - p->noise, lives, !lives);
}

POP_RULE(grow) {
    return pop_become_by_chance(state == ADULT ? 1 : (float)(count + 1) / 11, (state + 1) % 3,
                                state);
}

POP_RULE(churn) {
    return pop_become_by_chance(0.7f, (state + count) % 4, state & 0x83);
}

#ifdef POP_HOST
typedef struct {
    pop_lane bit, stage, wide, tilt, real, near, far, tilts, wides, reals;
} lattice;

#define LANES(name)                                                                               \
    {                                                                                             \
        name##_bit, name##_stage, name##_wide, name##_tilt, name##_real, name##_near, name##_far, \
            name##_tilts, name##_wides, name##_reals                                              \
    }
#define FOR_EACH_LATTICE(grid)                                      \
    const lattice all[] = {LANES(box),   LANES(tube), LANES(belt),  \
                           LANES(torus), LANES(comb), LANES(ring)}; \
    for (const lattice *grid = all; grid < all + sizeof all / sizeof *all; grid++)

static void sow(pop_sim *sim, const pop_params *p, uint32_t stride) {
    pop_stream *from = pop_stream_named(sim, "sowing");
    FOR_EACH_LATTICE(grid)
    for (uint32_t cell = 0; cell < (uint32_t)(p->grid_width * p->grid_height); cell += stride) {
        pop_set(sim, grid->bit, cell, pop_below(pop_next(from), 2));
        pop_set(sim, grid->stage, cell, pop_below(pop_next(from), 3));
        pop_set(sim, grid->wide, cell, pop_below(pop_next(from), 256));
        pop_set(sim, grid->tilt, cell, (int32_t)pop_below(pop_next(from), 60000) - 30000);
        pop_set_real(sim, grid->real, cell, (pop_uniform(pop_next(from)) - 0.5f) * 6 * p->scale);
    }
}

POP_INIT {
    sow(sim, p, 1);
}

POP_STEP {
    pop_neighborhood shape = p->shape ? POP_VON_NEUMANN : POP_MOORE;
    uint32_t radius = (uint32_t)p->radius;
    FOR_EACH_LATTICE(grid) {
        pop_grid_apply(sim, live, grid->bit, p->counted, shape, 1);
        pop_grid_apply(sim, grow, grid->stage, p->counted, shape, 1);
        pop_grid_apply(sim, churn, grid->wide, 2, shape, radius);
        if (pop_tick(sim) % 3 != 2)
            continue;
        pop_grid_count_neighbors(sim, grid->bit, ALIVE, shape, 1, grid->near);
        pop_grid_count_neighbors(sim, grid->stage, LARVA, shape, radius, grid->far);
        pop_grid_sum_neighbors(sim, grid->tilt, shape, radius, grid->tilts);
        pop_grid_sum_neighbors(sim, grid->wide, shape, radius, grid->wides);
        pop_grid_sum_neighbors(sim, grid->real, shape, radius, grid->reals);
    }
}

POP_ACTION(edit, "Edit some cells on the host") {
    sow(sim, p, 1500);
}

POP_ACTION(stir, "Run a kernel") {
    pop_run(sim, invert);
}

POP_STATS(SCALAR(dead, "Dead"), SCALAR(alive, "Alive"), SCALAR(adults, "Adults")) {
    out->dead = pop_count(sim, box_bit, DEAD);
    out->alive = pop_count(sim, torus_bit, ALIVE);
    out->adults = pop_count(sim, ring_stage, ADULT);
}
#endif
