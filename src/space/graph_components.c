/* pop_graph_components. While edges are only added, it goes on from its last answer. A retired slot
 * has no edges, so it stands alone in the forest, and births and deaths need no notice. */
#include "space/graph.h"

#include "base/components.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

typedef struct {
    pop_buffer parents, sizes; /**< by slot; a size counts only at a root */
    uint64_t cuts;
    uint32_t slots, edges; /**< taken in so far */
    uint32_t joins, largest;
} forest;

static void start_over(forest *kept, const pop_edges *edges) {
    uint32_t *parents = kept->parents.data, *sizes = kept->sizes.data, largest = 0;
    const uint32_t slots = kept->slots = edges->nodes->view->rows;
    kept->edges = pop_edges_count(edges);
    kept->cuts = edges->cuts;
    kept->joins =
        slots - pop_components_label(slots, pop_edges_ends(edges, POP__SOURCE),
                                     pop_edges_ends(edges, POP__TARGET), kept->edges, parents);
    memset(sizes, 0, slots * sizeof *sizes);
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint32_t size = ++sizes[parents[slot]];
        largest = size > largest ? size : largest;
    }
    kept->largest = largest;
}

static uint32_t root_of(uint32_t *parents, uint32_t slot) {
    while (parents[slot] != slot)
        slot = parents[slot] = parents[parents[slot]];
    return slot;
}

static void catch_up(forest *kept, const pop_edges *edges) {
    uint32_t *parents = kept->parents.data, *sizes = kept->sizes.data;
    for (; kept->slots < edges->nodes->view->rows; kept->slots++) {
        parents[kept->slots] = kept->slots;
        sizes[kept->slots] = 1;
    }
    for (; kept->edges < pop_edges_count(edges); kept->edges++) {
        uint32_t a = root_of(parents, pop_edges_ends(edges, POP__SOURCE)[kept->edges]);
        uint32_t b = root_of(parents, pop_edges_ends(edges, POP__TARGET)[kept->edges]);
        if (a == b)
            continue;
        uint32_t larger = sizes[a] < sizes[b] ? b : a, smaller = a ^ b ^ larger;
        parents[smaller] = larger;
        sizes[larger] += sizes[smaller];
        kept->largest = sizes[larger] > kept->largest ? sizes[larger] : kept->largest;
        kept->joins++;
    }
}

pop_components pop_graph_components(pop_sim *sim, pop_graph graph) {
    POP_TIME_PHASE(sim, "graph_components");
    static const pop_memo_kind forests = POP_MEMO_KIND(forest, cuts);
    const pop_edges *edges = pop_sim_edges(sim, graph);
    const uint32_t living = edges->nodes->view->live;
    const size_t bytes = edges->nodes->capacity * sizeof(uint32_t);
    forest *kept = pop_sim_memo(sim, &forests, graph.part);
    if (pop_failed(sim) || !living || !pop_sim_reserve(sim, &kept->parents, bytes) ||
        !pop_sim_reserve(sim, &kept->sizes, bytes))
        return (pop_components){0, 0};
    if (!kept->slots || kept->cuts != edges->cuts || sim->options.plain)
        start_over(kept, edges);
    else
        catch_up(kept, edges);
    return (pop_components){living - kept->joins, kept->largest};
}
