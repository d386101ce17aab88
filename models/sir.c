#include <populace/model.h>

// clang-format off
POP_MODEL(sir, "SIR Epidemic",
    "An infection passes between neighbouring cells, and those who recover stay immune.",
    GRID(1024, 1024),
    REAL(infection_rate, "Infection rate", 0.3, 0, 1, .step = 0.01),
    REAL(recovery_rate, "Recovery rate", 0.05, 0, 1, .step = 0.01),
    CHANCE(initial_infected_pct, "Initially infected", 0.01, .step = 0.001, .reload = true));
// clang-format on

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RECOVERED, "#808080"));
POP_GRID(cell, POP_TORUS, PLAIN(health, state));

POP_KERNEL(seed, cell, DRAWS(infect), WHERE(me.state == SUSCEPTIBLE)) {
    if (pop_chance(draw.infect, p->initial_infected_pct))
        me.state = INFECTED;
}

POP_RULE(progress) {
    float exposure = pop_exposure_chance(p->infection_rate, (float)count);
    if (state == SUSCEPTIBLE)
        return pop_become_by_chance(exposure, INFECTED, SUSCEPTIBLE);
    if (state == INFECTED)
        return pop_become_by_chance(p->recovery_rate, RECOVERED, INFECTED);
    return pop_become(RECOVERED);
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, seed);
}

POP_STEP {
    pop_grid_apply(sim, progress, cell_state, INFECTED, POP_MOORE, 1);
}

POP_ACTION(seed_outbreak, "Seed outbreak") {
    pop_run(sim, seed);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(recovered, "Recovered")) {
    out->susceptible = pop_count(sim, cell_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, cell_state, INFECTED);
    out->recovered = pop_count(sim, cell_state, RECOVERED);
}
#endif
