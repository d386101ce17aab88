/* The voter model on a network that rewires itself, after Vazquez, Eguíluz and San Miguel (2008).
 *
 *   populace run adaptive_voter.c --set rewiring=0.7 --picture camps.png
 *
 * With little rewiring the parties stay mixed until one wins. With more, the network splits. */
#include <populace/model.h>

// clang-format off
POP_MODEL(adaptive_voter, "Adaptive Voter",
    "A voter who meets a friend of the other party is won over, or drops the friend for an ally.",
    AGENTS(voter, 1000),
    INT(mean_degree, "Mean number of friends", 4, 1, 50, .reload = true),
    CHANCE(rewiring, "Chance of dropping a friend who disagrees", 0.3));
// clang-format on

POP_STATES(party, (BLUE, "#007AF5"), (RED, "#E43748"));
POP_POPULATION(voter, PLAIN(party, party));
POP_GRAPH(ties, voter);

#ifdef POP_HOST
POP_INIT {
    uint32_t voters = pop_size(sim, voter);
    pop_graph_random(sim, ties, (uint64_t)voters * (uint64_t)p->mean_degree / 2);
    pop_set_some(sim, voter_party, RED, voters / 2, pop_stream_named(sim, "reds"));
}

POP_STEP {
    pop_stream *allies = pop_stream_named(sim, "allies");
    POP_FOR_TURNS (sim, voter, who, DRAWS(meet, rewire)) {
        uint32_t other = pop_graph_random_neighbor(sim, ties, who, draw.meet);
        int64_t party = pop_get(sim, voter_party, who);
        if (other == POP_NONE || pop_get(sim, voter_party, other) == party)
            continue;
        if (pop_chance(draw.rewire, p->rewiring)) {
            uint32_t ally = pop_pick_where(sim, voter_party, party, allies);
            if (ally != who && !pop_graph_joined(sim, ties, who, ally))
                pop_graph_rewire(sim, ties, who, other, ally);
        } else {
            pop_set(sim, voter_party, who, pop_get(sim, voter_party, other));
        }
    }
}

POP_STATS(SCALAR(red, "Red voters"), SCALAR(discord, "Ties between the parties")) {
    out->red = pop_count(sim, voter_party, RED);
    out->discord = 0;
    for (uint32_t tie = 0; tie < pop_graph_edge_count(sim, ties); tie++)
        out->discord += pop_get(sim, voter_party, pop_get(sim, ties_source, tie)) !=
                        pop_get(sim, voter_party, pop_get(sim, ties_target, tie));
}
#endif
