#include <populace/model.h>

// clang-format off
POP_MODEL(virus_network, "Virus on a Network",
    "A virus spreads along edges; those who recover may become resistant for good.",
    AGENTS(node, 10000),
    WORLD(1000, 1000),
    INT(average_node_degree, "Average node degree", 6, 1, 20, .reload = true),
    INT(initial_outbreak_size, "Initial outbreak size", 3, 1, POP_MAX_ROWS, .reload = true),
    CHANCE(virus_spread_chance, "Virus spread chance", 0.025, .step = 0.001),
    INT(virus_check_frequency, "Virus check frequency", 1, 1, 20),
    CHANCE(recovery_chance, "Recovery chance", 0.05, .step = 0.001),
    CHANCE(gain_resistance_chance, "Gain resistance chance", 0.05, .step = 0.01),
    BOOL(directed, "Directed", false),
    CHOICE(network, "Network", 0, ("Random", "Geometric"), .reload = true),
    BOOL(keep_rewiring, "Keep rewiring", false));
// clang-format on

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RESISTANT, "#808080"));
POP_STATES(passage, (OPEN, "#C8C8C8B0"), (BLOCKED, "#50505090"));
POP_POPULATION(node, PLAIN(health, state), PLAIN(u8, timer), PLAIN(u32, sick_contacts),
               VIEW(f32, x), VIEW(f32, y));
POP_GRAPH(contacts, node, VIEW(passage, passage));

POP_KERNEL(place, node, DRAWS(x, y, timer)) {
    me.x = p->world_width * (0.025f + 0.95f * pop_uniform(draw.x));
    me.y = p->world_height * (0.025f + 0.95f * pop_uniform(draw.y));
    me.timer = (int32_t)pop_below(draw.timer, (uint32_t)p->virus_check_frequency);
}

POP_KERNEL(count_ticks, node, WHERE(p->virus_check_frequency > 1 || me.timer != 0)) {
    me.timer = me.timer + 1 >= p->virus_check_frequency ? 0 : me.timer + 1;
}

POP_KERNEL(progress, node, DRAWS(infect, recover, resist),
           WHERE(me.state == INFECTED || (me.state == SUSCEPTIBLE && me.sick_contacts > 0))) {
    if (me.state == SUSCEPTIBLE &&
        pop_exposed(draw.infect, p->virus_spread_chance, me.sick_contacts))
        me.state = INFECTED;
    if (me.state == INFECTED && me.timer == 0 && pop_chance(draw.recover, p->recovery_chance))
        me.state = pop_chance(draw.resist, p->gain_resistance_chance) ? RESISTANT : SUSCEPTIBLE;
}

POP_KERNEL(shade, contacts) {
    bool blocked =
        pop_of(node_state, me.source) == RESISTANT || pop_of(node_state, me.target) == RESISTANT;
    me.passage = blocked ? BLOCKED : OPEN;
}

#ifdef POP_HOST
static void rewire_one_edge(pop_sim *sim) {
    pop_stream *stream = pop_stream_named(sim, "rewire");
    uint32_t edges = pop_graph_edge_count(sim, contacts);
    for (int attempt = 0; edges > 0 && attempt < 64; attempt++) {
        uint32_t a = pop_pick(sim, node, stream);
        uint32_t b = pop_pick_other(sim, node, &a, 1, stream);
        if (!pop_graph_joined(sim, contacts, a, b)) {
            pop_graph_remove_edge(sim, contacts, pop_below(pop_next(stream), edges));
            pop_graph_add_edge(sim, contacts, a, b);
            return;
        }
    }
}

POP_INIT {
    uint32_t nodes = pop_size(sim, node), degree = (uint32_t)p->average_node_degree;
    if (p->network == 0)
        pop_graph_random(sim, contacts, ((uint64_t)degree * nodes + 1) / 2);
    pop_run(sim, place);
    if (p->network == 1)
        pop_graph_geometric(
            sim, contacts, node_x, node_y,
            pop_geometric_radius(0.95f * p->world_width, 0.95f * p->world_height, nodes, degree));
    pop_graph_set_directed(sim, contacts, p->directed);
    pop_set_some(sim, node_state, INFECTED, (uint32_t)p->initial_outbreak_size,
                 pop_stream_named(sim, "outbreak"));
}

POP_STEP {
    pop_graph_set_directed(sim, contacts, p->directed);
    if (p->keep_rewiring)
        rewire_one_edge(sim);
    pop_count_neighbors(sim, contacts, node_state, INFECTED, node_sick_contacts);
    pop_run(sim, count_ticks);
    pop_run(sim, progress);
}

POP_ACTION(rewire, "Rewire a link") {
    rewire_one_edge(sim);
}

POP_PREPARE_VIEW {
    pop_run(sim, shade);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(resistant, "Resistant")) {
    out->susceptible = pop_count(sim, node_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, node_state, INFECTED);
    out->resistant = pop_count(sim, node_state, RESISTANT);
}
#endif
