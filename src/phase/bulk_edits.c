/* The calls for one agent or edge, over arrays. */
#include "phase/bulk.h"
#include "phase/population.h"

void pop_spawn_many(pop_sim *sim, pop_population population, uint32_t count) {
    pop_table *table = pop_sim_table(sim, population.part);
    if (count && pop_table_may_edit(sim, table))
        pop_population_reserve(sim, table, (uint64_t)table->view->live + count);
    for (uint32_t i = 0; i < count && !pop_failed(sim); i++)
        pop_spawn(sim, population);
}

void pop_last_born(pop_sim *sim, pop_population population, uint32_t count, int64_t *positions) {
    const pop_table *table = pop_sim_table(sim, population.part);
    const uint32_t *slots = count ? pop_table_list_living(sim, table) : NULL;
    const uint64_t *ids = table->view->ids;
    uint64_t eldest = (ids ? table->next_id : table->view->rows) - count;
    uint32_t found = 0;
    for (uint32_t i = 0, live = slots ? pop_row_count(sim, population.part) : 0; i < live; i++) {
        uint64_t nth = (ids ? ids[slots[i]] : i) - eldest;
        if (nth < count) {
            positions[nth] = i;
            found++;
        }
    }
    if (found != count)
        pop_sim_fail(sim, POP_EMODEL, "the last %u of %s to be born are not all alive", count,
                     table->part->id);
}

static uint32_t as_slot(int64_t value) {
    return value == (uint32_t)value ? (uint32_t)value : POP_NONE;
}

void pop_graph_add_edges(pop_sim *sim, pop_graph graph, const int64_t *sources,
                         const int64_t *targets, size_t count) {
    for (size_t i = 0; i < count && !pop_failed(sim); i++)
        pop_graph_add_edge(sim, graph, as_slot(sources[i]), as_slot(targets[i]));
}

void pop_graph_remove_edges(pop_sim *sim, pop_graph graph, const uint8_t *doomed) {
    for (uint32_t edge = pop_graph_edge_count(sim, graph); edge--;)
        if (doomed[edge])
            pop_graph_remove_edge(sim, graph, edge);
}

void pop_graph_find_edges(pop_sim *sim, pop_graph graph, const int64_t *sources,
                          const int64_t *targets, size_t count, int64_t *edges) {
    for (size_t i = 0; i < count; i++)
        edges[i] = pop_graph_edge_between(sim, graph, as_slot(sources[i]), as_slot(targets[i]));
}

void pop_graph_degrees(pop_sim *sim, pop_graph graph, int64_t *degrees) {
    uint32_t nodes = pop_sim_part(sim, graph.part)->owner;
    const uint32_t *slots = pop_table_list_living(sim, pop_sim_table(sim, nodes));
    for (uint32_t i = 0; slots && i < pop_row_count(sim, nodes); i++)
        degrees[i] = pop_graph_degree(sim, graph, slots[i]);
}
