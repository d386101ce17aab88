/* Adding edges, singly and between all of a group. */
#include "space/graph_edit.h"

static inline bool fit_edges(pop_sim *sim, pop_table *table, uint64_t more) {
    const uint64_t rows = table->view->rows + more;
    return POP__USUALLY(rows <= table->capacity) || pop_table_reserve(sim, table, rows);
}

POP_INLINE void put_edge(const pop_edge_arrays *graph, size_t edge, uint32_t source, size_t out,
                         uint32_t target, size_t in) {
    pop_edges_put_half(graph, out, 2 * edge + POP__SOURCE, target);
    pop_edges_put_half(graph, in, 2 * edge + POP__TARGET, source);
    graph->ends[POP__SOURCE][edge] = source;
    graph->ends[POP__TARGET][edge] = target;
}

POP_INLINE uint32_t append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    pop_table *table = edges->table;
    pop__span *out = &pop_edges_spans(edges, POP__SOURCE)[source];
    pop__span *in = &pop_edges_spans(edges, POP__TARGET)[target];
    if (!fit_edges(sim, table, 1) || !pop_edges_fit_row(sim, edges, source, out, 1) ||
        !pop_edges_fit_row(sim, edges, target, in, 1))
        return POP_NONE;
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    const uint32_t edge = table->view->rows;
    put_edge(&graph, edge, source, out->start + out->count++, target, in->start + in->count++);
    table->view->rows = table->view->live = edge + 1;
    pop_table_start_last_rows(sim, table, edge, 1, 2);
    pop_edges_note(sim, edges, source, target);
    return edge;
}

uint32_t pop_edges_append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target) {
    return pop_edges_index(sim, edges) ? append(sim, edges, source, target) : POP_NONE;
}

uint32_t pop_graph_add_edge(pop_sim *sim, pop_graph graph, uint32_t source, uint32_t target) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    bool sound = pop_edges_may_add(sim, edges) &&
                 pop_table_expect_rows(sim, edges->nodes, source, target) &&
                 (source != target || pop_edges_refuse_loop(sim, edges, source));
    return sound ? append(sim, edges, source, target) : POP_NONE;
}

typedef struct {
    const uint32_t *nodes;
    size_t size;
    uint32_t *found; /**< the edge of each pair */
    uint32_t *known; /**< the members that have edges, as indexes into `nodes` */
    size_t known_count;
} team;

/* Checks the members, gives their rows room, and leaves no edge found. */
POP_INLINE bool admit_members(pop_sim *sim, pop_edges *edges, team *group) {
    pop__span *outs = pop_edges_spans(edges, POP__SOURCE),
              *ins = pop_edges_spans(edges, POP__TARGET);
    const uint32_t more = (uint32_t)group->size - 1;
    uint32_t *found = group->found;
    for (size_t i = 0; i < group->size; i++) {
        const uint32_t node = group->nodes[i];
        if (!pop_table_expect_row(sim, edges->nodes, node) ||
            !pop_edges_fit_row(sim, edges, node, &outs[node], more) ||
            (ins != outs && !pop_edges_fit_row(sim, edges, node, &ins[node], more)))
            return false;
        group->known[group->known_count] = (uint32_t)i;
        group->known_count += (outs[node].count | ins[node].count) != 0;
        for (size_t j = 0; j < i; j++) {
            if (group->nodes[j] == node)
                return pop_edges_refuse_loop(sim, edges, node);
            *found++ = POP_NONE;
        }
    }
    return true;
}

POP_INLINE void find_old_edges(const pop_edges *edges, const team *group) {
    const uint32_t *halves = edges->halves.data;
    for (size_t later = 1; later < group->known_count; later++)
        for (size_t earlier = 0; earlier < later; earlier++) {
            const size_t i = group->known[later], j = group->known[earlier];
            const uint32_t at = pop_edges_find(edges, group->nodes[j], group->nodes[i]);
            const uint32_t missing = -(uint32_t)(at == POP_NONE);
            group->found[i * (i - 1) / 2 + j] = halves[at & ~missing] / 2 | missing;
        }
}

/* Returns the new number of edges. Which pairs are new cannot be predicted, so every pair is
 * written, and only a new one is counted in. */
__attribute__((noinline)) static uint32_t link_pairs(const pop_edges *edges, const uint32_t *nodes,
                                                     size_t size, uint32_t *found) {
    const pop_edge_arrays graph = pop_edges_arrays(edges);
    pop__span *outs = pop_edges_spans(edges, POP__SOURCE),
              *ins = pop_edges_spans(edges, POP__TARGET);
    size_t count = pop_edges_count(edges);
    for (const uint32_t *later = nodes + 1; later < nodes + size; later++) {
        const uint32_t target = *later;
        size_t in = ins[target].start + ins[target].count;
        for (const uint32_t *earlier = nodes; earlier < later; earlier++, found++) {
            const uint32_t source = *earlier, old = *found, is_new = old == POP_NONE;
            const uint32_t out = outs[source].start + outs[source].count;
            outs[source].count += is_new;
            *found = old < count ? old : (uint32_t)count;
            put_edge(&graph, count, source, out, target, in);
            in += is_new;
            count += is_new;
        }
        ins[target].count = (uint32_t)in - ins[target].start;
    }
    return (uint32_t)count;
}

void pop_graph_join_group(pop_sim *sim, pop_graph graph, const uint32_t *nodes, uint32_t size,
                          uint32_t *found) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    pop_table *table = edges->table;
    const size_t pairs = (size_t)size * (size - 1) / 2;
    uint32_t *scratch = pairs && pop_edges_may_add(sim, edges) && fit_edges(sim, table, pairs)
                            ? pop_edges_scratch(sim, edges, size + (found ? 0 : pairs))
                            : NULL;
    team group = {nodes, size, found || !scratch ? found : scratch + size, scratch, 0};
    if (!scratch || !admit_members(sim, edges, &group)) {
        for (size_t pair = 0; found && pair < pairs; pair++)
            found[pair] = POP_NONE;
        return;
    }
    find_old_edges(edges, &group);
    const uint32_t first = table->view->rows, end = link_pairs(edges, nodes, size, group.found);
    if (end == first)
        return;
    table->view->rows = table->view->live = end;
    pop_table_start_last_rows(sim, table, first, (uint32_t)pairs, 2);
    edges->version++;
    for (uint32_t i = 0; edges->watches && i < size; i++)
        pop_edges_touch(sim, edges, nodes[i]);
}
