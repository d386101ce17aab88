#include "phase/grid_sums.h"
#include "phase/on_device.h"

#define PROGRAM "phase/grid_sums.cl"

void pop_grid_sum_on_device(pop_sim *sim, const pop_sum_request *request, uint64_t totals,
                            pop_fault_reporter *report, uint64_t subject) {
    pop_lane lane = request->lane;
    pop_lattice grid = pop_lattice_of(sim, lane.part, request->shape);
    uint64_t values = pop_device_lane(sim, lane, POP_READS), value = (uint64_t)request->value;
    uint32_t cells = sim->head.views[lane.part].rows, size = pop_type_size(lane.type),
             total_size = pop_type_size(request->type);
    if (request->counting && request->radius == 1 && size == 1 && total_size == 1 &&
        !sim->options.plain) {
        POP_LAUNCH_WITH(sim, PROGRAM, "count_adjacent", (cells - 1) / POP_RUN + 1, grid, values,
                        value, totals);
        return;
    }
    bool is_real = lane.type == POP_F32;
    uint32_t ticket = is_real ? pop_device_ticket(sim, report, subject) : 0;
    POP_LAUNCH_WITH(sim, PROGRAM, "sum_near", cells, grid, values, size, is_real,
                    !is_real && lane.type >= POP_I8, request->counting, value, request->radius,
                    totals, total_size, ticket);
}
