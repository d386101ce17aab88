#include "phase/tenancy.h"

#include "store/lanes.h"
#include "store/memo.h"

#include <string.h>

static bool count_crowds(pop_sim *sim, pop_tenancy *kept, const pop__view *agents,
                         const uint32_t *homes, size_t places) {
    if (!pop_sim_reserve(sim, &kept->crowds, places * sizeof(uint32_t)))
        return false;
    uint32_t *crowds = memset(kept->crowds.data, 0, places * sizeof(uint32_t));
    for (uint32_t slot = 0; slot < agents->rows; slot++)
        if (pop__holds(agents, slot) && homes[slot] != POP_NONE)
            crowds[homes[slot]]++;
    return true;
}

static bool survey(pop_sim *sim, pop_tenancy *kept, pop_lane place) {
    const pop_table *table = pop_sim_table(sim, place.place - 1);
    const pop__view places = *table->view, agents = *pop__view_of(sim, place.part);
    const size_t bytes = ((size_t)pop_table_blocks(table) + 1) * POP_BLOCK_ROWS / 8;
    if (!pop_sim_reserve(sim, &kept->taken, bytes))
        return false;
    uint64_t *taken = memset(kept->taken.data, 0, bytes), shared = 0;
    const uint32_t *homes = agents.lanes[place.index];
    for (uint32_t slot = 0; slot < agents.rows; slot++) {
        const uint32_t home = homes[slot];
        if (!pop__holds(&agents, slot) || home == POP_NONE)
            continue;
        if (!pop__holds(&places, home))
            return pop_table_refuse_row(sim, table, home);
        const uint64_t bit = (uint64_t)1 << home % 64;
        shared |= taken[home / 64] & bit;
        taken[home / 64] |= bit;
    }
    kept->shared = shared;
    kept->agents = agents.live;
    kept->places = places.live;
    return !shared || count_crowds(sim, kept, &agents, homes, places.rows);
}

static bool is_current(pop_sim *sim, const pop_tenancy *kept, pop_lane place) {
    const pop_table *agents = pop_sim_table(sim, place.part);
    const pop_table *places = pop_sim_table(sim, place.place - 1);
    uint32_t *blocks;
    return kept->seen && !sim->options.plain &&
           !(agents->borrowed_for_writing >> place.index & 1) &&
           !pop_table_changed_blocks(sim, agents, 1u << place.index, kept->seen, &blocks) &&
           !pop_table_changed_blocks(sim, places, 0, kept->seen, &blocks) &&
           agents->view->live == kept->agents && places->view->live == kept->places;
}

pop_tenancy *pop_tenancy_of(pop_sim *sim, pop_lane place) {
    static const pop_memo_kind kind = POP_MEMO_KIND(pop_tenancy, shared);
    pop_tenancy *kept = pop_sim_memo(sim, &kind, pop_lane_key(place));
    if (!kept)
        return NULL;
    const bool current = is_current(sim, kept, place);
    kept->seen = 0;
    return !pop_failed(sim) && (current || survey(sim, kept, place)) ? kept : NULL;
}

uint32_t pop_tenancy_list_empty(pop_sim *sim, const pop_tenancy *kept, const pop_table *places,
                                pop_buffer *list) {
    if (!pop_sim_reserve(sim, list,
                         ((size_t)places->view->rows + POP_LIST_SLACK) * sizeof(uint32_t)))
        return 0;
    const uint64_t *taken = kept->taken.data;
    uint32_t count = 0;
    for (uint32_t block = 0; block < pop_table_blocks(places); block++) {
        uint64_t bits[POP_BLOCK_WORDS];
        pop_table_living_bits(sim, places, block, bits);
        for (uint32_t word = 0; word < POP_BLOCK_WORDS; word++)
            bits[word] &= ~*taken++;
        count += sim->loops->list(bits, block * POP_BLOCK_ROWS, (uint32_t *)list->data + count);
    }
    return count;
}

void pop_tenancy_follow(const pop_tenancy *kept, const uint32_t *from, const uint32_t *to,
                        uint32_t count) {
    uint64_t *taken = kept->taken.data;
    for (uint32_t i = 0; i < count; i++) {
        taken[to[i] / 64] |= (uint64_t)1 << to[i] % 64;
        if (from[i] != POP_NONE)
            taken[from[i] / 64] &= ~((uint64_t)1 << from[i] % 64);
    }
}

/* A shared place may have been left by only some of its agents, so it is not followed. */
void pop_tenancy_keep(pop_sim *sim, pop_tenancy *kept) {
    if (!kept->shared && !pop_failed(sim))
        kept->seen = pop_sim_mark_time(sim);
}
