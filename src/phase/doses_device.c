#include "phase/crowd_device.h"
#include "space/graph_device.h"
#include "store/memo.h"

#define PROGRAM "phase/doses.cl"

void pop_device_doses(pop_sim *sim, pop_doses doses, pop_crowd askers, pop_lane result,
                      pop_words key, pop_fault_reporter *report) {
    pop_device_rows rows = pop_device_graph(sim, pop_sim_edges(sim, doses.graph));
    pop_row_test sources = pop_device_row_test(sim, doses.lane, false, doses.value);
    uint64_t amounts = sources.lane;
    if (doses.lane.type != POP_F32) {
        amounts = pop_device_words(sim, 0, sources.rows);
        POP_LAUNCH_WITH(sim, PROGRAM, "find_amounts", sources.rows, sources, doses.matching,
                        doses.lane.type >= POP_I8, amounts);
    }
    pop_row_test test = pop_device_row_test(sim, askers.lane, askers.everyone, askers.value);
    uint64_t weights = doses.weighted ? pop_device_lane(sim, doses.weights, POP_READS) : 0;
    uint64_t results = pop_device_lane(sim, result, POP_WRITES);
    POP_LAUNCH_WITH(sim, PROGRAM, "serve_doses", test.rows, test, rows.spans[POP__TARGET],
                    rows.neighbors, rows.halves, amounts, weights, result.type == POP_U32,
                    pop_words_joined(key), results,
                    pop_device_ticket(sim, report, pop_lane_key(result)));
}
