#include "space/generate.h"

#include "store/random.h"

bool pop_generator_begin(pop_generator *generator, pop_sim *sim, pop_graph graph) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if ((sim->building && edges->given) || !pop_table_may_edit(sim, edges->table))
        return false;
    uint64_t nodes = edges->nodes->view->live;
    *generator = (pop_generator){sim, edges, (uint32_t)nodes, nodes * (nodes - 1) / 2, {0}};
    pop_sim_derive_key(sim, sim->name_hashes[graph.part], pop_sim_count_use(sim, graph.part),
                       generator->key);
    return true;
}

void pop_generator_finish(const pop_generator *generator) {
    pop_edges *edges = generator->edges;
    uint32_t *sources = pop_edges_ends(edges, POP__SOURCE);
    uint32_t *targets = pop_edges_ends(edges, POP__TARGET);
    pop_dice coins = pop_generator_dice(generator, UINT64_MAX);
    for (uint32_t edge = 0; edge < pop_edges_count(edges); edge++) {
        uint32_t ends[2] = {sources[edge], targets[edge]}, turn = pop_dice_bits(&coins) & 1;
        sources[edge] = pop_table_living(edges->nodes, ends[turn]);
        targets[edge] = pop_table_living(edges->nodes, ends[!turn]);
    }
    edges->given = false;
    pop_edges_rebuild(generator->sim, edges);
}
