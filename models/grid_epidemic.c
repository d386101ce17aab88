#include <populace/model.h>

// clang-format off
POP_MODEL(grid_epidemic, "Grid Epidemic",
    "Random walkers infect those who share their cell, and recover after a fixed time.",
    AGENTS(person, 2000),
    GRID(60, 60),
    CHANCE(beta, "Chance of infection per contact", 0.25, .step = 0.01),
    INT(recovery, "Days to recover", 10, 1, 65535),
    INT(initially_infected, "Initially infected", 20, 0, POP_MAX_ROWS, .reload = true));
// clang-format on

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RECOVERED, "#808080"));
POP_GRID(town, POP_TORUS, VIEW(u32, cases));
POP_POPULATION(person, PLACE(town, cell), PLAIN(health, state), PLAIN(u16, days),
               PLAIN(u32, sick_contacts));

POP_KERNEL(scatter, person, DRAWS(cell)) {
    me.cell = pop_below(draw.cell, (uint32_t)(pop_width() * pop_height()));
}

POP_KERNEL(walk, person, DRAWS(step)) {
    me.cell = pop_random_neighbor(town, draw.step, me.cell, POP_MOORE);
}

POP_KERNEL(progress, person, DRAWS(infect),
           WHERE(me.state == INFECTED || (me.state == SUSCEPTIBLE && me.sick_contacts > 0))) {
    if (me.state == INFECTED)
        me.state = ++me.days >= p->recovery ? RECOVERED : INFECTED;
    else if (pop_exposed(draw.infect, p->beta, me.sick_contacts))
        me.state = INFECTED;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, scatter);
    pop_set_some(sim, person_state, INFECTED, (uint32_t)p->initially_infected,
                 pop_stream_named(sim, "outbreak"));
}

POP_STEP {
    pop_run(sim, walk);
    pop_count_mates(sim, pop_those_at(person_cell, person_state, INFECTED), person_cell,
                    person_sick_contacts);
    pop_run(sim, progress);
}

POP_PREPARE_VIEW {
    pop_count_per_place(sim, pop_those_at(person_cell, person_state, INFECTED), town_cases);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(recovered, "Recovered")) {
    out->susceptible = pop_count(sim, person_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, person_state, INFECTED);
    out->recovered = pop_count(sim, person_state, RECOVERED);
}
#endif
