/* Holds what it is given, and does nothing. */
#include <populace/model.h>

POP_MODEL(weighted, "Weighted", "For the tests of network files.", AGENTS(node, 1),
          BOOL(directed, "Directed", false));
POP_POPULATION(node, PLAIN(u8, group));
POP_GRAPH(links, node, PLAIN(f32, weight, .initial = 1));

#ifdef POP_HOST
POP_INIT {
    pop_graph_set_directed(sim, links, p->directed);
}

POP_STEP {}
#endif
