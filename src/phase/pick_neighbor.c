/* pop_graph_pick_neighbor. */
#include "phase/prefetch.h"

#include <string.h>

/* Copies the group's rows end to end. Whole runs of entries are copied, and part of the last kept,
 * so that a short row takes no loop. */
static void list_entries(const pop_edges *edges, const uint32_t *group, uint32_t size,
                         uint32_t *entries) {
    const pop__span *spans = pop_edges_spans(edges, POP__SOURCE);
    const uint32_t *neighbors = edges->neighbors.data;
    for (uint32_t i = 0; i < size; i++) {
        const pop__span row = spans[group[i]];
        for (size_t done = 0; done < row.count; done += POP_ROW_PADDING)
            memcpy(entries + done, neighbors + row.start + done, POP_ROW_PADDING * sizeof *entries);
        entries += row.count;
    }
}

uint32_t pop_graph_pick_neighbor(pop_sim *sim, pop_graph graph, const uint32_t *group,
                                 uint32_t group_size, pop_stream *stream) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    const pop__span *spans = pop_edges_spans(edges, POP__SOURCE);
    size_t entries = 0;
    if (pop_failed(sim))
        return POP_NONE;
    for (uint32_t i = 0; i < group_size; i++) {
        if (!pop_table_expect_row(sim, edges->nodes, group[i]))
            return POP_NONE;
        entries += spans[group[i]].count;
    }
    uint32_t *candidates =
        entries ? pop_edges_scratch(sim, edges, entries + POP_ROW_PADDING) : NULL;
    if (!candidates || !pop_sim_reserve(sim, &edges->marks, edges->nodes->capacity))
        return POP_NONE;

    list_entries(edges, group, group_size, candidates);
    uint8_t *marks = edges->marks.data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < group_size; i++)
        marks[group[i]] = 1;
    for (size_t i = 0; i < entries; i++) {
        const uint32_t node = candidates[count] = candidates[i];
        count += !marks[node];
        marks[node] = 1;
    }
    for (uint32_t i = 0; i < group_size; i++)
        marks[group[i]] = 0;
    /* The entries past the candidates are marked nodes too, and the same count is predicted. */
    for (size_t i = 0; i < entries; i++)
        marks[candidates[i]] = 0;
    if (!count)
        return POP_NONE;
    const uint32_t picked = candidates[pop_below(pop_next(stream), count)];
    /* A group is about to take the pick in. A pick for each node would only wait for unread rows.
     */
    return group_size > 1 ? pop_population_picked(sim, edges->nodes, picked) : picked;
}
