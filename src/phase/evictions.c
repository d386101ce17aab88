#include "phase/evictions.h"

#include "store/lanes.h"
#include "store/memo.h"

static void evict(pop_sim *sim, POP_UNUSED pop_keeper *keeper, pop_lane lane) {
    const pop_table *agents = pop_sim_table(sim, lane.part);
    const pop_table *places = pop_sim_table(sim, pop_sim_lane_def(sim, lane)->place - 1);
    pop_table_recall_rows(places);
    const uint8_t *alive = places->view->alive;
    uint32_t *at = agents->view->lanes[lane.index], slots = alive ? places->view->rows : 0;
    for (uint32_t row = 0, rows = agents->view->rows; row < rows; row++)
        if (at[row] < slots && !alive[at[row]]) {
            at[row] = POP_NONE;
            pop_table_stamps(agents, row / POP_BLOCK_ROWS)[lane.index] = sim->head.clock;
        }
}

static uint32_t lanes_naming(const pop_table *table, uint32_t places) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        lanes |= (uint32_t)(table->part->lanes[lane].place == places + 1) << lane;
    return lanes;
}

static uint32_t deferred_among(const pop_table *table, uint32_t lanes) {
    uint32_t deferred = 0;
    for (uint32_t rest = lanes & table->view->away; rest; rest &= rest - 1)
        if (table->keepers[__builtin_ctz(rest)]->bring_home == evict)
            deferred |= 1u << __builtin_ctz(rest);
    return deferred;
}

void pop_evictions_defer(pop_sim *sim, uint32_t places) {
    static const pop_memo_kind kind = {sizeof(pop_keeper), 0};
    pop_keeper *keeper = pop_sim_memo(sim, &kind, 0);
    if (!keeper)
        return;
    keeper->bring_home = evict;
    for (uint32_t part = 0; part < sim->part_count; part++) {
        pop_table *table = pop_sim_table(sim, part);
        uint32_t lanes = lanes_naming(table, places);
        if (!lanes)
            continue;
        lanes &= ~deferred_among(table, lanes);
        pop_table_bring_home(sim, table, lanes);
        for (; lanes; lanes &= lanes - 1)
            pop_table_send_away(sim, table, (uint32_t)__builtin_ctz(lanes), keeper);
        /* A borrower reads the array without asking. */
        pop_table_bring_home(sim, table, sim->options.plain ? ~0u : table->borrowed);
    }
}

void pop_evictions_settle(pop_sim *sim, uint32_t places) {
    for (uint32_t part = 0; part < sim->part_count; part++) {
        const pop_table *table = pop_sim_table(sim, part);
        if (sim->head.views[part].away)
            pop_table_bring_home(sim, table, deferred_among(table, lanes_naming(table, places)));
    }
}
