/* As on the host, only the nodes that flipped spread. The device cannot tell whether a kernel wrote
 * to the lane of counts, so it keeps counts of its own and copies them over. */
#include "phase/on_device.h"

#include "space/graph_device.h"
#include "store/memo.h"

#define PROGRAM "phase/neighbor_counts.cl"

typedef struct {
    pop_watch watch;

    pop_region members, counts, touched;
} counter;

void pop_device_count_neighbors(pop_sim *sim, pop_edges *edges, pop_lane lane, int64_t value,
                                pop_lane counts) {
    static const pop_memo_kind kind = POP_MEMO_KIND(counter, watch.count);
    counter *kept =
        pop_sim_memo(sim, &kind, (uint64_t)(edges - sim->graphs) << 16 | pop_lane_key(counts));
    if (!kept)
        return;

    pop_edges_watch(edges, &kept->watch);

    size_t nodes = edges->nodes->view->rows;
    pop_device_rows rows = pop_device_graph(sim, edges);
    uint64_t values = pop_device_lane(sim, lane, POP_READS),
             alive = pop_device_alive(sim, lane.part);
    uint64_t members = pop_device_reserve(sim, &kept->members, nodes);
    uint64_t totals = pop_device_reserve(sim, &kept->counts, nodes * sizeof(uint32_t));
    if (kept->watch.lost || sim->options.plain) {
        pop_device_fill(sim, members, 0, 1, nodes);
        pop_device_fill(sim, totals, 0, 4, nodes);
        kept->watch.count = 0;
    }
    POP_LAUNCH(sim, PROGRAM, "spread_flips", (nodes + 3) / 4, values, pop_type_size(lane.type),
               alive, nodes, (uint64_t)value, members, rows.spans[POP__SOURCE], rows.neighbors,
               totals);
    if (kept->watch.count) {
        size_t bytes = kept->watch.count * sizeof(uint32_t);
        pop_device_upload(sim, pop_device_reserve(sim, &kept->touched, bytes),
                          kept->watch.nodes.data, bytes);
        POP_LAUNCH(sim, PROGRAM, "recount_nodes", kept->watch.count, kept->touched.address,
                   kept->watch.count, members, rows.spans[POP__TARGET], rows.neighbors, totals);
    }
    kept->watch.count = 0;
    kept->watch.lost = false;
    pop_device_copy(sim, pop_device_lane(sim, counts, POP_WRITES), totals,
                    nodes * sizeof(uint32_t));
}
