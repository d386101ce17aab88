#include "space/graph_device.h"

#include "store/memo.h"

/* Each row takes two transfers, and a transfer as long as sending this many entries. */
enum { ENTRIES_PER_TRANSFER = 16384 };

typedef struct {
    pop_watch watch;

    pop_region spans[2], neighbors, halves;
} graph_copy;

static void send_all(pop_sim *sim, const pop_edges *edges, const pop_device_rows *rows) {
    for (uint32_t side = 0; side <= edges->directed; side++)
        pop_device_upload(sim, rows->spans[side], pop_edges_spans(edges, side),
                          edges->nodes->view->rows * sizeof(pop__span));
    pop_device_upload(sim, rows->neighbors, edges->neighbors.data, edges->used * sizeof(uint32_t));
    if (rows->halves)
        pop_device_upload(sim, rows->halves, edges->halves.data, edges->used * sizeof(uint32_t));
}

static void send_row(pop_sim *sim, const pop_edges *edges, const pop_device_rows *rows,
                     uint32_t node) {
    for (uint32_t side = 0; side <= edges->directed; side++) {
        const pop__span *span = &pop_edges_spans(edges, side)[node];
        pop_device_upload(sim, rows->spans[side] + node * sizeof *span, span, sizeof *span);
        pop_device_upload(sim, rows->neighbors + span->start * sizeof(uint32_t),
                          (const uint32_t *)edges->neighbors.data + span->start,
                          span->count * sizeof(uint32_t));
    }
}

pop_device_rows pop_device_graph(pop_sim *sim, pop_edges *edges) {
    static const pop_memo_kind kind = POP_MEMO_KIND(graph_copy, watch.count);
    graph_copy *copy = pop_sim_memo(sim, &kind, (uint64_t)(edges - sim->graphs));
    pop_device_rows rows = {0};
    if (pop_failed(sim))
        return rows;

    pop_edges_watch(edges, &copy->watch);

    for (uint32_t side = 0; side < 2; side++)
        rows.spans[side] = pop_device_reserve(sim, &copy->spans[side && edges->directed],
                                              edges->nodes->view->rows * sizeof(pop__span));
    rows.neighbors = pop_device_reserve(sim, &copy->neighbors, edges->used * sizeof(uint32_t));
    if (pop_edges_have_state(edges))
        rows.halves = pop_device_reserve(sim, &copy->halves, edges->used * sizeof(uint32_t));

    /* A removal renumbers an edge in rows that no watch hears of. */
    uint32_t touched = copy->watch.count;
    if (copy->watch.lost ||
        (touched && (rows.halves || touched > edges->used / ENTRIES_PER_TRANSFER)))
        send_all(sim, edges, &rows);
    else
        for (uint32_t i = 0; i < touched; i++)
            send_row(sim, edges, &rows, ((const uint32_t *)copy->watch.nodes.data)[i]);
    copy->watch.count = 0;
    copy->watch.lost = false;
    return rows;
}
