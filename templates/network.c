/* An illness that spreads along a network. "populace run FILE --params" lists what can be set, and
 * "populace check FILE" tests the model after a change. */
#include <populace/model.h>

/* Code reads a parameter as p->id. One marked .reload is fixed once the run is built. */
// clang-format off
POP_MODEL(my_model, "my_model", "People catch an illness from their contacts, and recover.",
    AGENTS(person, 10000),
    INT(contacts_each, "Mean number of contacts", 8, 1, 100, .reload = true),
    INT(first_cases, "First cases", 10, 0, 1000000, .reload = true),
    CHANCE(spread_chance, "Chance of infection, per sick contact and tick", 0.04),
    CHANCE(recovery_chance, "Chance of recovery, per tick", 0.1));
// clang-format on

/* Each agent has one value in each lane. It starts at 0, which is the first state. */
POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RECOVERED, "#2DC79A"));
POP_POPULATION(person, PLAIN(health, state), PLAIN(u32, sick_contacts));
POP_GRAPH(contacts, person);

/* A kernel is what one agent, `me`, does. DRAWS names its random draws, each good for one use in a
 * turn. WHERE says who takes part, so that the others cost nothing. */
POP_KERNEL(progress, person, DRAWS(infect, recover),
           WHERE(me.state == INFECTED || (me.state == SUSCEPTIBLE && me.sick_contacts > 0))) {
    if (me.state == SUSCEPTIBLE && pop_exposed(draw.infect, p->spread_chance, me.sick_contacts))
        me.state = INFECTED;
    else if (me.state == INFECTED && pop_chance(draw.recover, p->recovery_chance))
        me.state = RECOVERED;
}

/* The rest is ordinary C, which sees the whole simulation as `sim`. */
#ifdef POP_HOST
POP_INIT {
    /* With --network FILE, the file's edges take the place of these. */
    pop_graph_random(sim, contacts, (uint64_t)pop_size(sim, person) * p->contacts_each / 2);
    pop_set_some(sim, person_state, INFECTED, p->first_cases, pop_stream_named(sim, "first"));
}

POP_STEP {
    pop_count_neighbors(sim, contacts, person_state, INFECTED, person_sick_contacts);
    pop_run(sim, progress);
}

/* --act outbreak@50 runs this at tick 50. */
POP_ACTION(outbreak, "Infect some people") {
    pop_set_some(sim, person_state, INFECTED, p->first_cases, pop_stream_named(sim, "cases"));
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(recovered, "Recovered")) {
    out->susceptible = pop_count(sim, person_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, person_state, INFECTED);
    out->recovered = pop_count(sim, person_state, RECOVERED);
}
#endif
