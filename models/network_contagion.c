#include <populace/model.h>

// clang-format off
POP_MODEL(network_contagion, "Network Contagion",
    "An epidemic on a random graph; those who recover become resistant, or susceptible again.",
    AGENTS(node, 2000),
    REAL(avg_degree, "Average degree", 6, 0, 1000, .reload = true, .step = 0.5),
    CHANCE(beta, "Chance of infection per contact", 0.15, .step = 0.01),
    CHANCE(gamma, "Chance of recovery", 0.1, .step = 0.01),
    CHANCE(resistance, "Chance of resistance on recovery", 0.5, .step = 0.01),
    CHANCE(outbreak, "Initially infected", 0.01, .reload = true, .step = 0.001));
// clang-format on

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RECOVERED, "#808080"));
POP_POPULATION(node, PLAIN(health, state), PLAIN(u32, sick_contacts));
POP_GRAPH(contacts, node);

POP_KERNEL(progress, node, DRAWS(infect, recover, resist),
           WHERE(me.state == INFECTED || (me.state == SUSCEPTIBLE && me.sick_contacts > 0))) {
    if (me.state == INFECTED) {
        if (pop_chance(draw.recover, p->gamma))
            me.state = pop_chance(draw.resist, p->resistance) ? RECOVERED : SUSCEPTIBLE;
    } else if (pop_exposed(draw.infect, p->beta, me.sick_contacts)) {
        me.state = INFECTED;
    }
}

#ifdef POP_HOST
POP_INIT {
    double nodes = pop_size(sim, node), others = nodes - 1;
    pop_graph_random_pairs(sim, contacts, p->avg_degree < others ? p->avg_degree / others : 1);
    /* The float nearest to 0.01 is a little less, which must not lose a case in rounding down. */
    uint32_t cases = (uint32_t)(p->outbreak * nodes * (1 + 0x1p-24));
    pop_set_some(sim, node_state, INFECTED, cases ? cases : 1, pop_stream_named(sim, "outbreak"));
}

POP_STEP {
    pop_count_neighbors(sim, contacts, node_state, INFECTED, node_sick_contacts);
    pop_run(sim, progress);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(recovered, "Recovered")) {
    out->susceptible = pop_count(sim, node_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, node_state, INFECTED);
    out->recovered = pop_count(sim, node_state, RECOVERED);
}
#endif
