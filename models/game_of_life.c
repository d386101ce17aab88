#include <populace/model.h>

// clang-format off
POP_MODEL(game_of_life, "Game of Life",
    "A cell is born with three live neighbours, and survives with two or three.",
    GRID(1024, 1024),
    REAL(density, "Initial density", 0.3, 0, 1, .step = 0.01, .reload = true));
// clang-format on

POP_STATES(life, (DEAD, "#151515"), (ALIVE, "#00E676"));
POP_GRID(cell, POP_TORUS, PLAIN(life, state));

POP_KERNEL(sow, cell, DRAWS(alive)) {
    me.state = pop_chance(draw.alive, p->density) ? ALIVE : DEAD;
}

POP_RULE(conway) {
    return pop_become(count == 3 || (state == ALIVE && count == 2) ? ALIVE : DEAD);
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, sow);
}

POP_STEP {
    pop_grid_apply(sim, conway, cell_state, ALIVE, POP_MOORE, 1);
}

POP_ACTION(randomise, "Randomise") {
    pop_run(sim, sow);
}

POP_ACTION(clear, "Clear") {
    pop_fill(sim, cell_state, DEAD);
}

POP_STATS(SCALAR(alive, "Alive")) {
    out->alive = pop_count(sim, cell_state, ALIVE);
}
#endif
