#include "phase/on_device.h"

#include "space/graph_device.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    pop_buffer views;
    pop_region before[POP_MAX_PARTS][POP_MAX_LANES];
} frame_memo;

static void describe_table(pop_sim *sim, uint32_t part, uint32_t written, pop__view *view) {
    const pop_table *table = pop_sim_table(sim, part);
    view->rows = table->view->rows;
    view->live = table->view->live;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        view->lanes[lane] =
            pop_device_address(pop_device_lane(sim, pop_lane_handle(sim->def, part, lane),
                                               written >> lane & 1 ? POP_WRITES : POP_READS));
    view->alive = pop_device_address(pop_device_alive(sim, part));
    view->keys = pop_device_address(pop_device_keys(sim, part));
    view->ids = pop_device_address(pop_device_ids(sim, part));
    if (table->part->kind != POP_GRAPH_PART)
        return;
    pop_device_rows rows = pop_device_graph(sim, &sim->graphs[part]);
    view->spans[0] = pop_device_address(rows.spans[0]);
    view->spans[1] = pop_device_address(rows.spans[1]);
    view->neighbors = pop_device_address(rows.neighbors);
    view->halves = pop_device_address(rows.halves);
}

void pop_device_enter(pop_sim *sim, uint32_t part, pop_frame *frame) {
    static const pop_memo_kind kind = POP_MEMO_KIND(frame_memo, before);
    frame_memo *memo = pop_sim_memo(sim, &kind, 0);
    size_t bytes = sim->part_count * sizeof(pop__view);
    if (!memo || !pop_sim_reserve(sim, &memo->views, bytes))
        return;
    pop__view *views = memo->views.data;
    const pop_table *table = pop_sim_table(sim, part);
    frame->writable = pop_table_allowed_lanes(sim, table);
    for (uint32_t other = 0; other < sim->part_count; other++)
        if (sim->tables[other].view) {
            describe_table(sim, other, other == part ? frame->writable : 0, &views[other]);
            bytes = (other + 1) * sizeof(pop__view);
        }
    for (uint32_t rest = table->dual_lanes; rest; rest &= rest - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(rest);
        size_t lane_bytes = (size_t)table->view->rows * table->lanes[lane].width;
        uint64_t before = pop_device_reserve(sim, &memo->before[part][lane], lane_bytes);
        pop_device_copy(sim, before, (uintptr_t)views[part].lanes[lane], lane_bytes);
        views[part].before[lane] = pop_device_address(before);
    }
    frame->views = pop_device_address(pop_device_post(sim, memo, views, bytes));
    frame->params =
        pop_device_address(pop_device_post(sim, &sim->params, sim->params.data, sim->params.bytes));
    frame->globals = pop_device_address(
        pop_device_post(sim, &sim->globals, sim->globals.data, sim->globals.bytes));
}

void pop_device_run(pop_sim *sim, uint32_t kernel, pop_frame *frame, pop_fault_reporter *report,
                    pop_launch launch) {
    char name[256];
    snprintf(name, sizeof name, POP_ENTRY_PREFIX "%s", pop_sim_part(sim, kernel)->id);
    frame->ticket = pop_device_ticket(sim, report, kernel);
    launch.name = name;
    launch.blob = frame;
    launch.blob_size = sizeof *frame;
    pop_device_launch(sim, &launch);
}
