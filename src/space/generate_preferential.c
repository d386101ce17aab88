/* A node stands in the edge list once for each of its edges, so a uniform end of a uniform edge is
 * a node chosen in proportion to its degree. */
#include "space/generate.h"

enum { CHOOSING = 1 };

static void attach_nodes(const pop_generator *generator, uint32_t per_node, uint32_t *joined_by) {
    uint32_t *const ends[2] = {generator->sources, generator->targets};
    uint32_t edge = 0;
    for (; edge < per_node; edge++) {
        ends[0][edge] = edge + 1;
        ends[1][edge] = 0;
    }
    pop_dice dice = pop_generator_dice(generator, CHOOSING, 0);
    for (uint32_t node = per_node + 1; node < generator->nodes; node++)
        for (uint32_t earlier = edge; edge < earlier + per_node;) {
            uint64_t half = pop_dice_below(&dice, 2 * (uint64_t)earlier);
            uint32_t chosen = ends[half % 2][half / 2];
            if (joined_by[chosen] == node)
                continue;
            joined_by[chosen] = node;
            ends[0][edge] = node;
            ends[1][edge++] = chosen;
        }
}

void pop_graph_preferential(pop_sim *sim, pop_graph graph, uint32_t per_node) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph))
        return;
    if (per_node >= generator.nodes) {
        pop_generator_complete(&generator);
        return;
    }
    pop_buffer joined_by = {0};
    if (pop_generator_make_edges(&generator, (uint64_t)per_node * (generator.nodes - per_node)) &&
        pop_sim_reserve(sim, &joined_by, generator.nodes * sizeof(uint32_t)))
        attach_nodes(&generator, per_node, joined_by.data);
    pop_buffer_free(&sim->heap, &joined_by);
    pop_generator_finish(&generator);
}
