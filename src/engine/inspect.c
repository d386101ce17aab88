/* What a program may ask of a simulation without changing it. */
#include "base/sort.h"
#include "base/text.h"
#include "engine/model.h"
#include "store/table.h"
#include <string.h>

const pop_model *pop_sim_model(const pop_sim *sim) {
    return sim->model;
}

uint64_t pop_sim_seed(const pop_sim *sim) {
    return sim->options.seed;
}

uint32_t pop_sim_threads(const pop_sim *sim) {
    return sim->options.threads;
}

size_t pop_sim_heap_bytes(const pop_sim *sim) {
    return sizeof *sim + sim->heap.used;
}

double pop_sim_param(const pop_sim *sim, uint32_t index, uint32_t cell) {
    return pop_params_get(&sim->def->params[index], sim->params.data, cell);
}

float pop_table_cell(pop_sim *sim, pop_matrix table, uint32_t row, uint32_t column) {
    if (row < table.rows && column < table.columns)
        return ((const float *)sim->params.data)[table.first_cell + row * table.columns + column];
    pop_sim_fail(sim, POP_EMODEL, "a %u by %u table has no cell (%u, %u)", table.rows,
                 table.columns, row, column);
    return 0;
}

bool pop_model_has_agents(const pop_model *model) {
    return pop_model_part(model, POP_POPULATION_PART, 0) != POP_NONE ||
           pop_model_part(model, POP_COHORTS_PART, 0) != POP_NONE;
}

uint64_t pop_sim_population(const pop_sim *sim) {
    if (!pop_model_has_agents(sim->model))
        return (uint64_t)sim->head.extent.width * sim->head.extent.height;
    uint64_t total = 0;
    for (uint32_t part = 0; part < sim->part_count; part++)
        if (pop_sim_part(sim, part)->kind == POP_POPULATION_PART)
            total += sim->head.views[part].live;
        else
            total += (uint64_t)sim->tables[part].members;
    return total;
}

void pop_sim_slots_by_id(const pop_sim *sim, pop_population population, uint32_t *slots) {
    const pop_table *table = pop_sim_table(sim, population.part);
    uint32_t count = 0;
    pop_table_recall_rows(table);
    for (uint32_t slot = 0; slot < table->view->rows; slot++)
        if (pop__holds(table->view, slot))
            slots[count++] = slot;
    if (table->view->alive)
        pop_sort_indices(slots, count, table->view->ids, table->next_id);
}

bool pop_sim_agents_named(const pop_sim *sim, pop_population population) {
    return pop_sim_roster(sim, population).names;
}

const char *pop_sim_agent_name(pop_sim *sim, pop_population population, uint32_t slot) {
    pop_roster roster = pop_sim_roster(sim, population);
    uint64_t id = roster.names ? pop_id(sim, population, slot) : UINT64_MAX;
    return id < roster.count ? roster.names[id] : NULL;
}

uint32_t pop_find_agent(pop_sim *sim, pop_population population, int64_t number) {
    bool named = pop_sim_agents_named(sim, population);
    const pop_number_text wanted = pop_whole_format(number);
    for (uint32_t slot = 0; slot < pop_slots(sim, population); slot++) {
        if (!pop_alive(sim, population, slot))
            continue;
        const char *name = pop_sim_agent_name(sim, population, slot);
        if (named ? name && strcmp(name, wanted.text) == 0
                  : (int64_t)pop_id(sim, population, slot) == number)
            return slot;
    }
    return POP_NONE;
}
