#include <populace/model.h>

// clang-format off
POP_MODEL(graph_jobs, "Graph Jobs", "Each step is one job on a graph of three edges a node.",
    AGENTS(node, 1000),
    CHOICE(shape, "Shape", 0, ("random", "hubs", "ring", "stars"), .reload = true),
    CHOICE(job, "Job", 0, ("count", "sum", "sources", "transmit", "components", "rewire",
                           "turnover", "direct", "neighbor")));
// clang-format on

POP_STATES(health, (WELL, "#007AF5"), (ILL, "#E43748"));
POP_POPULATION(node, PLAIN(health, state), PLAIN(u32, found), PLAIN(f32, dose), VIEW(f32, x),
               VIEW(f32, y));
POP_GRAPH(links, node, PLAIN(f32, weight, .initial = 1));

POP_KERNEL(shuffle, node, DRAWS(ill)) {
    me.state = pop_chance(draw.ill, 0.1f) ? ILL : WELL;
}

#ifdef POP_HOST
enum { RANDOM, HUBS, RING, STARS };
enum { COUNT, SUM, SOURCES, TRANSMIT, COMPONENTS, REWIRE, TURNOVER, DIRECT, NEIGHBOR };

POP_INIT {
    uint32_t nodes = pop_size(sim, node);
    if (p->shape == RANDOM)
        pop_graph_random(sim, links, 3 * (uint64_t)nodes);
    else if (p->shape == HUBS)
        pop_graph_preferential(sim, links, 3);
    else if (p->shape == RING)
        pop_graph_small_world(sim, links, 3, 0.1);
    else
        for (uint32_t leaf = 3; leaf < nodes; leaf++)
            for (uint32_t hub = 0; hub < 3; hub++)
                pop_graph_add_edge(sim, links, hub, leaf);
}

/* The target of each chosen edge moves to the source of another, which keeps the hubs. */
static void rewire(pop_sim *sim, uint32_t count, pop_stream *stream) {
    uint32_t edges = pop_graph_edge_count(sim, links);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = pop_below(pop_next(stream), edges);
        uint32_t model = pop_below(pop_next(stream), edges);
        uint32_t a = (uint32_t)pop_get(sim, links_source, model);
        uint32_t b = (uint32_t)pop_get(sim, links_target, edge);
        if (a != b && !pop_graph_joined(sim, links, a, b)) {
            pop_graph_remove_edge(sim, links, edge);
            pop_graph_add_edge(sim, links, a, b);
        }
    }
}

static void replace_the_ill(pop_sim *sim, pop_stream *stream) {
    for (uint32_t left = pop_retire_where(sim, node_state, ILL); left; left--) {
        uint32_t newborn = pop_spawn(sim, node);
        for (int i = 0; i < 3; i++)
            pop_graph_add_edge(sim, links, newborn, pop_pick_other(sim, node, &newborn, 1, stream));
    }
}

POP_STEP {
    pop_stream *stream = pop_stream_named(sim, "job");
    const pop_doses doses = pop_weighted_by(pop_from_those(links, node_state, ILL), links_weight);
    const pop_transmission spread = {
        .graph = links, .state = node_state, .from = ILL, .to = WELL, .becomes = ILL, .rate = 0.1f};
    pop_run(sim, shuffle);
    switch (p->job) {
    case COUNT:
        pop_count_neighbors(sim, links, node_state, ILL, node_found);
        break;
    case SUM:
        pop_sum_neighbors(sim, doses, node_dose);
        break;
    case SOURCES:
        pop_pick_sources(sim, doses, node_state, WELL, node_found, stream);
        break;
    case TRANSMIT:
        pop_transmit(sim, &spread, stream);
        break;
    case COMPONENTS:
        rewire(sim, 1, stream);
        pop_set(sim, node_found, 0, pop_graph_components(sim, links).count);
        break;
    case REWIRE:
        rewire(sim, pop_size(sim, node) / 10, stream);
        break;
    case TURNOVER:
        replace_the_ill(sim, stream);
        break;
    case DIRECT:
        pop_graph_set_directed(sim, links, !pop_graph_directed(sim, links));
        break;
    default:
        for (uint32_t who = 0; who < pop_slots(sim, node); who++)
            pop_set(sim, node_found, who, pop_graph_pick_neighbor(sim, links, &who, 1, stream));
    }
}
#endif
