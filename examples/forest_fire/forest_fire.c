/* Drossel and Schwabl's forest fire (1992) on a map of heights, where fire spreads faster uphill.
 *
 *   populace run forest_fire.c --raster height=island.asc --steps 300 --picture fire.png
 *
 * Without a raster the land is flat. Cells below height 0 are water. */
#include <populace/model.h>

// clang-format off
POP_MODEL(forest_fire, "Forest Fire",
    "Trees grow, lightning strikes them, and fire runs through the forest, fastest uphill.",
    GRID(200, 200),
    CHANCE(growth, "Chance that a bare cell grows a tree", 0.005),
    CHANCE(lightning, "Chance that a tree is struck", 0.00002),
    CHANCE(spread, "Chance of catching from a burning neighbour, on the flat", 0.35),
    REAL(climb, "Growth of the fire's rate for each metre uphill", 0.05, 0, 1));
// clang-format on

POP_STATES(cover, (BARE, "#3B3128"), (TREE, "#2D8F5B"), (BURNING, "#FFB13B"), (WATER, "#1D4E89"));
POP_GRID(land, POP_BOUNDED, DUAL(cover, cover), DUAL(f32, height));

POP_KERNEL(plant, land, DRAWS(tree)) {
    me.cover = me.height < 0 ? WATER : pop_chance(draw.tree, 0.5f) ? TREE : BARE;
}

POP_KERNEL(burn, land, DRAWS(grow, strike, catch_fire)) {
    if (me.cover == BARE) {
        if (pop_chance(draw.grow, p->growth))
            me.cover = TREE;
    } else if (me.cover == TREE) {
        float heat = 0;
        POP_FOR_NEAR_CELLS (land, slot, POP_MOORE, 1, other) {
            if (pop_rarely(pop_of(land_cover, other) == BURNING))
                heat += pop_exp(p->climb * (me.height - pop_of(land_height, other)));
        }
        if (pop_chance(draw.strike, p->lightning) || pop_exposed(draw.catch_fire, p->spread, heat))
            me.cover = BURNING;
    } else if (me.cover == BURNING) {
        me.cover = BARE;
    }
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, plant);
}

POP_STEP {
    pop_run(sim, burn);
}

POP_STATS(SCALAR(trees, "Trees"), SCALAR(burning, "Burning")) {
    out->trees = pop_count(sim, land_cover, TREE);
    out->burning = pop_count(sim, land_cover, BURNING);
}
#endif
