#include "space/generate.h"

void pop_graph_random(pop_sim *sim, pop_graph graph, uint64_t edge_count) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph))
        return;
    uint64_t count = edge_count < generator.pairs ? edge_count : generator.pairs;
    uint64_t slots = 2 * count + 1;
    pop_buffer set = {0};
    if (!pop_edges_restart(sim, generator.edges, count) ||
        !pop_sim_reserve(sim, &set, slots * sizeof(uint64_t)))
        return;
    uint64_t *taken = set.data;
    pop_dice dice = pop_generator_dice(&generator, 0);
    for (uint64_t edge = 0; edge < count;) {
        uint64_t low = pop_dice_below(&dice, generator.nodes);
        uint64_t high = pop_dice_below(&dice, generator.nodes);
        if (low >= high)
            continue;
        uint64_t pair = low << 32 | high, at = pair * 0x9E3779B97F4A7C15u % slots;
        while (taken[at] && taken[at] != pair)
            at = (at + 1) % slots;
        if (taken[at])
            continue;
        taken[at] = pair;
        pop_edges_ends(generator.edges, POP__SOURCE)[edge] = (uint32_t)low;
        pop_edges_ends(generator.edges, POP__TARGET)[edge++] = (uint32_t)high;
    }
    pop_buffer_free(&sim->heap, &set);
    pop_generator_finish(&generator);
}
