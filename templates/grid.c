/* Fire in a forest. "populace run FILE --params" lists what can be set, "--picture fire.png" draws
 * the grid, and "populace check FILE" tests the model after a change. */
#include <populace/model.h>

/* Code reads a parameter as p->id. */
// clang-format off
POP_MODEL(my_model, "my_model", "Trees grow, lightning strikes, and fire spreads from tree to tree.",
    GRID(300, 300),
    CHANCE(growth, "Chance that a tree grows on bare ground, per tick", 0.01),
    CHANCE(lightning, "Chance that lightning strikes a tree, per tick", 0.00001),
    CHANCE(spread, "Chance of catching fire from one neighbour", 0.6));
// clang-format on

/* Each cell has one value in each lane. POP_TORUS would join the edges, and adding "| POP_HEXAGONS"
 * would make the cells hexagons. */
POP_STATES(cover, (BARE, "#2B2620"), (TREE, "#2DA36B"), (BURNING, "#FFB13B"));
POP_GRID(land, POP_BOUNDED, PLAIN(cover, state), PLAIN(u8, trees_near));

/* A kernel is what one cell, `me`, does. DRAWS names its random draws. */
POP_KERNEL(plant, land, DRAWS(seed)) {
    me.state = pop_chance(draw.seed, 0.4f) ? TREE : BARE;
}

/* A rule is the quickest form, for when a cell's fate depends only on its `state` and on the
 * `count` of its neighbours in one state. For more than that, count into a lane and write a kernel.
 */
POP_RULE(burn) {
    if (state == BARE)
        return pop_become_by_chance(p->growth, TREE, BARE);
    if (state == BURNING)
        return pop_become(BARE);
    float chance = count > 0 ? pop_exposure_chance(p->spread, (float)count) : p->lightning;
    return pop_become_by_chance(chance, BURNING, TREE);
}

/* The rest is ordinary C, which sees the whole simulation as `sim`. */
#ifdef POP_HOST
POP_INIT {
    pop_run(sim, plant);
    pop_grid_count_neighbors(sim, land_state, TREE, POP_MOORE, 1, land_trees_near);
}

POP_STEP {
    pop_grid_apply(sim, burn, land_state, BURNING, POP_MOORE, 1);
    pop_grid_count_neighbors(sim, land_state, TREE, POP_MOORE, 1, land_trees_near);
}

/* --act ignite@50 runs this at tick 50. */
POP_ACTION(ignite, "Start a fire in the middle") {
    uint32_t middle = pop_grid_cell(sim, land, p->grid_width / 2, p->grid_height / 2);
    pop_set(sim, land_state, middle, BURNING);
}

POP_STATS(SCALAR(trees, "Trees"), SCALAR(burning, "Burning"),
          SCALAR(hemmed_in, "Cells ringed by trees")) {
    out->trees = pop_count(sim, land_state, TREE);
    out->burning = pop_count(sim, land_state, BURNING);
    out->hemmed_in = pop_count(sim, land_trees_near, 8);
}
#endif
