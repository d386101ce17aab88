/* pop_sum_neighbors and pop_pick_sources. */
#include "base/parallel.h"
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "phase/doses_shared.h"
#include "space/graph.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <populace/host/exposure.h>

#include <stdatomic.h>

typedef struct {
    const pop_sim *sim;
    pop_doses doses;
    pop_dose_rows rows;
    float *amounts;
    const pop_selection *askers;
    pop_lane result;
    pop_words key;
    atomic_bool invalid;
} dosing;

static bool expect_doses(pop_sim *sim, const char *call, pop_doses doses, pop_lane result,
                         pop_type type) {
    const pop_part *graph = pop_sim_part(sim, doses.graph.part);
    if (doses.lane.part != graph->owner || result.part != graph->owner || result.type != type ||
        result.index == doses.lane.index)
        return pop_sim_fail(
            sim, POP_EMODEL, "%s on %s reads a lane of %s and writes another, which must be %s",
            call, graph->id, pop_sim_part(sim, graph->owner)->id, type == POP_F32 ? "f32" : "u32");
    if (doses.weighted &&
        (doses.weights.part != doses.graph.part || doses.weights.type != POP_F32 ||
         pop_sim_lane_def(sim, doses.weights)->kind == POP_VIEW))
        return pop_sim_fail(sim, POP_EMODEL,
                            "%s takes its weights from an f32 lane of %s that is not VIEW", call,
                            graph->id);
    return (!doses.matching || pop_lane_expect_matchable(sim, doses.lane, doses.value)) &&
           pop_lane_expect_allowed(sim, result) && pop_sim_expect_no_borrows(sim, call) &&
           (!doses.weighted || pop_edges_index(sim, pop_sim_edges(sim, doses.graph)));
}

static void find_amounts(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const dosing *job = context;
    pop_doses doses = job->doses;
    const void *values = job->sim->head.views[doses.lane.part].lanes[doses.lane.index];
    for (uint32_t node = first; node < end; node++) {
        int64_t whole = pop__load(values, doses.lane.type, node);
        job->amounts[node] = doses.matching ? (float)(whole == doses.value) : (float)whole;
    }
}

static bool open_rows(pop_sim *sim, dosing *job) {
    static const pop_memo_kind kind = {sizeof(pop_buffer), 1};
    pop_doses doses = job->doses;
    const pop_edges *edges = pop_sim_edges(sim, doses.graph);
    pop_table_bring_home(sim, edges->nodes, 1u << doses.lane.index | 1u << job->result.index);
    pop_lane_bring_home(sim, doses.weights);
    job->amounts = edges->nodes->view->lanes[doses.lane.index];
    if (doses.lane.type != POP_F32) {
        pop_buffer *amounts = pop_sim_memo(sim, &kind, 0);
        if (!amounts || !pop_sim_reserve(sim, amounts, edges->nodes->capacity * sizeof(float)))
            return false;
        job->amounts = amounts->data;
        uint32_t nodes = edges->nodes->view->rows;
        pop_parallel_for(pop_sim_workers(sim, nodes), nodes, 1 << 14, find_amounts, job);
    }
    job->rows = (pop_dose_rows){pop_edges_spans(edges, POP__TARGET),
                                edges->neighbors.data,
                                edges->halves.data,
                                job->amounts,
                                sim->head.views[doses.weights.part].lanes[doses.weights.index],
                                doses.weighted};
    return true;
}

static void serve_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    dosing *job = context;
    const pop_dose_rows rows = job->rows;
    const pop_table *table = pop_sim_table(job->sim, job->result.part);
    void *results = table->view->lanes[job->result.index];
    uint32_t nodes[POP_LISTED_ROWS];
    for (uint32_t nth = first; nth < end; nth++) {
        uint32_t count = pop_selection_list(job->askers, nth, nodes);
        for (uint32_t i = 0; i < count; i++) {
            bool valid;
            pop__store(results, 4, nodes[i],
                       pop_dose_result(rows, nodes[i], job->result.type == POP_U32, job->key,
                                       pop_agent_key(table, nodes[i]), &valid));
            if (!valid)
                job->invalid = true;
        }
        pop_table_stamps(table, nodes[0] / POP_BLOCK_ROWS)[job->result.index] =
            job->sim->head.clock;
    }
}

static void refuse_doses(pop_sim *sim, uint64_t lane, POP_UNUSED uint32_t fault,
                         POP_UNUSED uint32_t row) {
    pop_lane result = pop_lane_of_key(sim, lane);
    pop_sim_fail(sim, POP_EMODEL,
                 result.type == POP_F32 ? "the doses for %s_%s add up to NaN"
                                        : "the doses for %s_%s must be finite and not negative",
                 POP_LANE_NAME(sim, result));
}

static void serve(pop_sim *sim, dosing *job, pop_crowd askers) {
    if (sim->device) {
        pop_device_doses(sim, job->doses, askers, job->result, job->key, refuse_doses);
        return;
    }
    job->askers = pop_select(sim, askers.lane, askers.everyone ? POP_SELECT_ALL : POP_SELECT_EQUAL,
                             askers.value, 0);
    if (!job->askers || !open_rows(sim, job))
        return;
    pop_parallel_for(pop_sim_workers(sim, 15.0 * job->askers->total), job->askers->busy_count, 2,
                     serve_blocks, job);
    if (job->invalid)
        refuse_doses(sim, pop_lane_key(job->result), 0, 0);
}

void pop_sum_neighbors(pop_sim *sim, pop_doses doses, pop_lane sums) {
    POP_TIME_PHASE(sim, "sum_neighbors");
    if (expect_doses(sim, __func__, doses, sums, POP_F32))
        serve(sim, &(dosing){.sim = sim, .doses = doses, .result = sums}, pop_all_at(doses.lane));
}

void pop_pick_sources(pop_sim *sim, pop_doses doses, pop_lane lane, int64_t value, pop_lane sources,
                      pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_sources");
    dosing job = {.sim = sim, .doses = doses, .result = sources, .key = pop_bits(pop_next(stream))};
    if (lane.part != sources.part)
        pop_sim_fail(sim, POP_EMODEL, "pop_pick_sources finds who asks in a lane of %s",
                     pop_sim_part(sim, sources.part)->id);
    if (expect_doses(sim, __func__, doses, sources, POP_U32) &&
        pop_lane_expect_matchable(sim, lane, value))
        serve(sim, &job, pop_those_at(lane, lane, value));
}
