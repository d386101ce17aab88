#include "store/lanes.h"

#include <populace/kernel/references.h>

/* The population that a lane refers to, or NULL once the simulation has failed. */
static const pop_table *target_of(pop_sim *sim, pop_lane lane) {
    uint32_t refers = pop_sim_table(sim, lane.part)->refers[lane.index];
    if (!refers)
        pop_sim_fail(sim, POP_EMODEL, "%s_%s refers to no agent; declare it with REF",
                     POP_LANE_NAME(sim, lane));
    if (pop_failed(sim))
        return NULL;
    pop_table_recall_rows(pop_sim_table(sim, refers - 1));
    return pop_sim_table(sim, refers - 1);
}

void pop_set_ref(pop_sim *sim, pop_lane lane, uint32_t row, uint32_t slot) {
    const pop_table *target = target_of(sim, lane);
    if (target && (slot == POP_NONE || pop_table_expect_row(sim, target, slot)))
        pop_set(sim, lane, row, pop__ref(NULL, target->view, slot));
}

uint32_t pop_get_ref(pop_sim *sim, pop_lane lane, uint32_t row) {
    const pop_table *target = target_of(sim, lane);
    return target ? pop__who(NULL, target->view, pop_get(sim, lane, row)) : POP_NONE;
}
