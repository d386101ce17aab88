#include "phase/crowd_device.h"
#include "space/graph_device.h"
#include "store/memo.h"

#define PROGRAM "phase/transmit.cl"

static pop_address address_of(pop_sim *sim, const pop_lane *lane, pop_lane_use use) {
    return pop_device_address(lane ? pop_device_lane(sim, *lane, use) : 0);
}

void pop_device_transmit(pop_sim *sim, const pop_transmission *given, pop_race race,
                         pop_fault_reporter *report) {
    static const pop_memo_kind kind = {2 * sizeof(pop_region), 0};
    pop_region *regions = pop_sim_memo(sim, &kind, 0); /* all zero between calls */
    if (!regions)
        return;
    uint32_t part = given->state.part, nodes = sim->head.views[part].rows;
    pop_device_rows rows = pop_device_graph(sim, pop_sim_edges(sim, given->graph));
    race.spans = pop_device_address(rows.spans[POP__SOURCE]);
    race.neighbors = pop_device_address(rows.neighbors);
    race.halves = pop_device_address(rows.halves);
    race.states = address_of(sim, &given->state, POP_WRITES);
    race.infectors = address_of(sim, given->infectors, POP_WRITES);
    race.weights = address_of(sim, given->weights, POP_READS);
    race.infectivity = address_of(sim, given->infectivity, POP_READS);
    race.susceptibility = address_of(sim, given->susceptibility, POP_READS);
    race.groups = address_of(sim, given->groups, POP_READS);
    race.keys = pop_device_address(pop_device_keys(sim, part));
    race.ids = pop_device_address(pop_device_ids(sim, part));
    uint64_t alive = pop_device_alive(sim, part);
    uint64_t times = pop_device_reserve(sim, &regions[0], nodes * sizeof(uint32_t));
    uint64_t sources = pop_device_reserve(sim, &regions[1], nodes * sizeof(uint32_t));
    for (uint64_t second = 0; second <= (given->infectors != NULL); second++)
        POP_LAUNCH_WITH(sim, PROGRAM, "run_race", nodes, race, nodes, alive, times, sources, second,
                        pop_device_ticket(sim, report, given->graph.part));
    POP_LAUNCH_WITH(sim, PROGRAM, "settle_race", nodes, race, nodes, times, sources);
}
