#include "phase/population.h"

#include "phase/births_shared.h"
#include "phase/evictions.h"
#include "store/lanes.h"
#include "store/random.h"

#include <string.h>

bool pop_population_store_identities(pop_sim *sim, pop_table *table) {
    if (table->view->alive)
        return true;
    static const pop_extra columns[] = {POP_KEYS, POP_ORDER, POP_RANKS, POP_IDS, POP_ALIVE};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        if (!pop_table_add_extra(sim, table, columns[i]))
            return false;
    uint64_t *ids = pop_table_extra(table, POP_IDS), *keys = pop_table_extra(table, POP_KEYS);
    uint32_t *order = pop_table_extra(table, POP_ORDER), *ranks = pop_table_extra(table, POP_RANKS);
    for (uint32_t slot = 0; slot < table->view->rows; slot++)
        ids[slot] = keys[slot] = order[slot] = ranks[slot] = slot;
    memset(table->view->alive, 1, table->view->rows);
    table->next_id = table->view->rows;
    return true;
}

/* `slot` is that of a death, or POP_NONE for a birth. */
static bool reach_slot(pop_sim *sim, const pop_table *table, uint32_t slot) {
    pop_table_recall_rows(table);
    const pop__view *view = table->view;
    if (slot == POP_NONE)
        slot = view->live < view->rows ? pop_table_living(table, view->live) : view->rows;
    if (slot / POP_BLOCK_ROWS >= pop_table_blocks(table))
        return pop_table_prepare_edit(sim, table);
    pop_table_reach_row(sim, table, ~0u, slot, true);
    return pop_table_expect_editable(sim, table);
}

__attribute__((noinline)) static bool prepare_change(pop_sim *sim, pop_table *table,
                                                     uint32_t slot) {
    if (!pop_table_is_editable(sim, table) && !reach_slot(sim, table, slot))
        return false;
    pop_table_order(table);
    return pop_population_store_identities(sim, table);
}

static inline bool may_change(pop_sim *sim, pop_table *table, uint32_t slot) {
    const bool routine = pop_table_is_editable(sim, table) && POP__USUALLY(table->view->alive) &&
                         POP__USUALLY(!(table->unordered | table->view->rows_away));
    return routine || prepare_change(sim, table, slot);
}

bool pop_population_reserve(pop_sim *sim, pop_table *table, uint64_t rows) {
    if (rows <= table->capacity)
        return true;
    bool fits = pop_table_reserve(sim, table, rows);
    for (uint64_t graphs = table->graphs; fits && graphs;)
        fits = pop_edges_fit_nodes(sim, pop_next_graph(sim, &graphs));
    return fits;
}

bool pop_population_expect_births(pop_sim *sim, pop_table *parents, pop_table *into,
                                  uint64_t born) {
    return pop_population_store_identities(sim, parents) &&
           pop_population_store_identities(sim, into) &&
           pop_table_add_extra(sim, parents, POP_CHILDREN) &&
           pop_population_reserve(sim, into, into->view->live + born);
}

__attribute__((noinline)) static bool add_slot(pop_sim *sim, pop_table *table) {
    uint32_t slot = table->view->rows;
    if (slot == table->capacity && !pop_population_reserve(sim, table, (uint64_t)slot + 1))
        return false;
    ((uint32_t *)pop_table_extra(table, POP_ORDER))[slot] = slot;
    ((uint32_t *)pop_table_extra(table, POP_RANKS))[slot] = slot;
    table->view->rows++;
    return true;
}

POP_INLINE uint32_t spawn(pop_sim *sim, pop_table *table, uint64_t key) {
    pop__view *view = table->view;
    if (table->is_place)
        pop_evictions_settle(sim, (uint32_t)(table - sim->tables));
    if (view->live == view->rows && !add_slot(sim, table))
        return POP_NONE;
    uint32_t slot = ((const uint32_t *)pop_table_extra(table, POP_ORDER))[view->live++];
    uint32_t *children = pop_table_extra(table, POP_CHILDREN);
    ((uint64_t *)pop_table_extra(table, POP_IDS))[slot] = table->next_id++;
    ((uint64_t *)view->keys)[slot] = key;
    ((uint8_t *)view->alive)[slot] = 1;
    if (children)
        children[slot] = 0;
    pop_table_start_row(sim, table, slot);
    pop_population_announce(sim, table, slot);
    return slot;
}

uint32_t pop_spawn(pop_sim *sim, pop_population population) {
    pop_table *table = pop_sim_table(sim, population.part);
    if (!may_change(sim, table, POP_NONE))
        return POP_NONE;
    uint64_t origin = pop_derive_agent_key(sim->name_hashes[sim->hook], sim->head.tick);
    return spawn(sim, table, pop_derive_agent_key(origin, pop_sim_count_use(sim, population.part)));
}

uint32_t pop_spawn_child(pop_sim *sim, pop_population population, uint32_t parent) {
    pop_table *table = pop_sim_table(sim, population.part);
    if (!may_change(sim, table, POP_NONE) || !pop_table_expect_row(sim, table, parent) ||
        (!pop_table_extra(table, POP_CHILDREN) && !pop_table_add_extra(sim, table, POP_CHILDREN)))
        return POP_NONE;
    uint32_t nth = ((uint32_t *)pop_table_extra(table, POP_CHILDREN))[parent]++;
    uint64_t origin = pop_family_origin(((const uint64_t *)table->view->keys)[parent], 0);
    return spawn(sim, table, pop_derive_agent_key(origin, nth));
}

void pop_retire(pop_sim *sim, pop_population population, uint32_t slot) {
    pop_table *table = pop_sim_table(sim, population.part);
    if (!may_change(sim, table, slot) || !pop_table_expect_row(sim, table, slot))
        return;
    uint32_t *order = pop_table_extra(table, POP_ORDER), *ranks = pop_table_extra(table, POP_RANKS);
    uint32_t rank = ranks[slot];
    pop_population_detach(sim, table, slot);
    uint32_t last = --table->view->live, moved = order[last];
    order[rank] = moved;
    ranks[moved] = rank;
    order[last] = slot;
    ranks[slot] = last;
    ((uint8_t *)table->view->alive)[slot] = 0;
    pop_table_stamp_row(sim, table, slot);
    if (table->is_place)
        pop_evictions_defer(sim, population.part);
}

uint64_t pop_id(pop_sim *sim, pop_population population, uint32_t slot) {
    const pop_table *table = pop_sim_table(sim, population.part);
    return pop_table_expect_row(sim, table, slot) ? pop_table_id(table, slot) : 0;
}
