/* A field on hexagons, which is 1 at column 1 of row 1, and one edge that may have a direction. */
#include <populace/model.h>

POP_MODEL(honeycomb, "Honeycomb", "Two bees.", AGENTS(bee, 2), GRID(4, 4),
          BOOL(directed, "Directed", false));

POP_STATES(bond, (CLOSE, "#FF0000"));
POP_GRID(comb, POP_BOUNDED | POP_HEXAGONS, PLAIN(f32, honey));
POP_POPULATION(bee, PLACE(comb, cell));
POP_GRAPH(dance, bee, VIEW(bond, bond));

#ifdef POP_HOST
POP_INIT {
    pop_set_real(sim, comb_honey, pop_grid_cell(sim, comb, 1, 1), 1);
    pop_set(sim, bee_cell, 0, pop_grid_cell(sim, comb, 0, 3));
    pop_set(sim, bee_cell, 1, pop_grid_cell(sim, comb, 3, 3));
    pop_graph_add_edge(sim, dance, 0, 1);
}

POP_STEP {
    pop_graph_set_directed(sim, dance, p->directed);
}
#endif
