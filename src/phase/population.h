/* What single and bulk births and deaths share. */
#ifndef POP_PHASE_POPULATION_H
#define POP_PHASE_POPULATION_H

#include "space/graph.h"

/** Until its first birth or death a population stores no identities: each is its slot. */
bool pop_population_store_identities(pop_sim *sim, pop_table *table);

/** Makes room for `rows` slots, in the population's graphs too. */
bool pop_population_reserve(pop_sim *sim, pop_table *table, uint64_t rows);

/** Readies both tables for `born` children. */
bool pop_population_expect_births(pop_sim *sim, pop_table *parents, pop_table *into, uint64_t born);

/** Counts in newborns that have been written in bulk. */
static inline void pop_population_add_born(pop_table *table, uint32_t born) {
    pop__view *view = table->view;
    view->live += born;
    view->rows = view->live > view->rows ? view->live : view->rows;
    table->next_id += born;
    table->unordered = true;
}

/** Takes the first graph out of a set of parts. */
static inline pop_edges *pop_next_graph(const pop_sim *sim, uint64_t *graphs) {
    uint32_t part = (uint32_t)__builtin_ctzll(*graphs);
    *graphs &= *graphs - 1;
    return &sim->graphs[part];
}

static inline void pop_population_detach(pop_sim *sim, const pop_table *table, uint32_t slot) {
    for (uint64_t graphs = table->graphs; graphs;)
        pop_edges_detach(sim, pop_next_graph(sim, &graphs), slot);
}

/** Tells the kept counts of its graphs about a newborn. */
static inline void pop_population_announce(pop_sim *sim, const pop_table *table, uint32_t slot) {
    for (uint64_t graphs = table->graphs; graphs;) {
        pop_edges *edges = pop_next_graph(sim, &graphs);
        if (edges->watches)
            pop_edges_touch(sim, edges, slot);
    }
}

#endif
