#include "phase/grid_sums.h"

#include "base/parallel.h"
#include "store/lanes.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    pop_buffer blocks, rows;
} workspace;

/** How a lane of totals was last made. */
typedef struct {
    pop_buffer marks, planes;
    pop_sum_request request;
    pop_bit_grid bits;
    uint64_t seen;
} record;

static const pop_memo_kind workspaces = {sizeof(workspace), 2},
                           records = POP_MEMO_KIND(record, request);

typedef struct {
    pop_sum_source source;
    const pop_sum_loops *loops;
    const pop_bit_grid *bits;
    const pop_bit_loops *bit_loops;
    const pop_table *table;
    const workspace *work;
    size_t worker_bytes;
    uint8_t *marks;
    char *totals;
} sweep;

static void sum_blocks(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const sweep *job = context;
    size_t size = pop_type_size(job->source.request->type);
    char *fresh = (char *)job->work->rows.data + worker * job->worker_bytes;
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = ((const uint32_t *)job->work->blocks.data)[i];
        uint32_t count = pop_table_block_rows(job->table, block);
        char *kept = job->totals + size * block * POP_BLOCK_ROWS;
        if (job->bits)
            job->bit_loops->count_neighbors(job->bits, block, (uint8_t *)fresh);
        else
            job->loops->sum_cells(&job->source, block * POP_BLOCK_ROWS, count,
                                  fresh + size * POP_BLOCK_ROWS, fresh);
        job->marks[block] = memcmp(kept, fresh, size * count) != 0 ? POP_TILE_BUSY : 0;
        if (job->marks[block])
            memcpy(kept, fresh, size * count);
    }
}

void pop_grid_sum_blocks(pop_sim *sim, const pop_sum_request *request, const pop_bit_grid *bits,
                         uint8_t *marks, void *totals) {
    const pop_table *table = pop_sim_table(sim, request->lane.part);
    pop_tiling tiling = pop_grid_tiling(sim, request->lane.part, POP_BLOCK_ROWS, request->radius);
    workspace *work = pop_sim_memo(sim, &workspaces, 0);
    if (pop_failed(sim) || !pop_sim_reserve(sim, &work->blocks, tiling.count * sizeof(uint32_t)))
        return;
    size_t size = pop_type_size(request->type);
    sweep job = {.source = {request, table->view->lanes[request->lane.index], sim->head.extent,
                            table->part->form},
                 .loops = POP_CHOOSE_VARIANT(pop_sum_loops, sim->isa),
                 .bits = bits,
                 .bit_loops = POP_CHOOSE_VARIANT(pop_bit_loops, sim->isa),
                 .table = table,
                 .work = work,
                 .worker_bytes =
                     size * (POP_BLOCK_ROWS + ((size_t)sim->head.extent.width / 32 + 1) * 64),
                 .marks = marks,
                 .totals = totals};
    uint32_t count = pop_tiling_list(tiling, marks, work->blocks.data);
    uint32_t workers = pop_sim_workers(sim, 60.0 * (double)size * (request->radius + 1) * count);
    if (pop_sim_reserve(sim, &work->rows, workers * job.worker_bytes))
        pop_parallel_for(workers, count, 1 + count / (16 * workers), sum_blocks, &job);
}

void pop_grid_mark_changes(pop_sim *sim, pop_lane lane, uint64_t since, uint8_t mark,
                           uint8_t *marks) {
    uint32_t *blocks;
    uint32_t count = pop_table_changed_blocks(sim, pop_sim_table(sim, lane.part), 1u << lane.index,
                                              sim->options.plain ? 0 : since, &blocks);
    for (uint32_t i = 0; i < count; i++)
        marks[blocks[i]] |= mark;
}

typedef struct {
    double low, high;
} range;

static range range_of(pop_lane lane) {
    static const range ranges[] = {[POP_U8] = {0, UINT8_MAX},
                                   [POP_U16] = {0, UINT16_MAX},
                                   [POP_U32] = {0, UINT32_MAX},
                                   [POP_I8] = {INT8_MIN, INT8_MAX},
                                   [POP_I16] = {INT16_MIN, INT16_MAX},
                                   [POP_I32] = {INT32_MIN, INT32_MAX},
                                   [POP_I64] = {-0x1p63, 0x1p63 - 1024},
                                   [POP_F32] = {0, 0}};
    return lane.state_count ? (range){0, lane.state_count - 1} : ranges[lane.type];
}

static bool expect_room(pop_sim *sim, const pop_sum_request *request, pop_lane totals) {
    const char *grid = pop_sim_part(sim, totals.part)->id, *id = pop_sim_lane_def(sim, totals)->id;
    if (totals.part == request->lane.part && totals.index == request->lane.index)
        return pop_sim_fail(sim, POP_EMODEL,
                            "%s_%s cannot take its own neighbours' total; add another lane", grid,
                            id);
    if ((totals.type == POP_F32) != (request->lane.type == POP_F32))
        return pop_sim_fail(sim, POP_EMODEL, "%s_%s must hold %s numbers, to take a total of them",
                            grid, id, totals.type == POP_F32 ? "whole" : "real");
    double offsets = (double)pop_near_count(pop_sim_part(sim, request->lane.part)->form,
                                            request->shape, request->radius);
    range each = request->counting ? (range){0, 1} : range_of(request->lane),
          room = range_of(totals);
    range all = {offsets * each.low, offsets * each.high};
    return (all.low >= room.low && all.high <= room.high) ||
           pop_sim_fail(sim, POP_EMODEL,
                        "%s_%s cannot hold a total over %.0f neighbours, which may be from %.15g "
                        "to %.15g; %s",
                        grid, id, offsets, all.low, all.high,
                        totals.type == POP_I64 ? "sum a narrower lane" : "give it a wider type");
}

static void report_not_a_number(pop_sim *sim, uint64_t lane_key, POP_UNUSED uint32_t fault,
                                POP_UNUSED uint32_t cell) {
    pop_lane totals = pop_lane_of_key(sim, lane_key);
    pop_sim_fail(sim, POP_EMODEL, "%s_%s became NaN: it sums infinities of both signs",
                 pop_sim_part(sim, totals.part)->id, pop_sim_lane_def(sim, totals)->id);
}

static void expect_numbers(pop_sim *sim, pop_lane totals, uint32_t block) {
    const pop_table *table = pop_sim_table(sim, totals.part);
    const float *values = pop_table_at(table, totals.index, (size_t)block * POP_BLOCK_ROWS);
    uint32_t count = pop_table_block_rows(table, block), not_numbers = 0;
    for (uint32_t i = 0; i < count; i++)
        not_numbers |= values[i] != values[i];
    if (not_numbers)
        report_not_a_number(sim, pop_lane_key(totals), 0, 0);
}

/* The commonest count is quicker by way of bits, above all on short rows. NULL for any other. */
static const pop_bit_grid *refresh_bits(pop_sim *sim, const pop_sum_request *request,
                                        pop_lane totals, record *last, uint64_t since) {
    pop_lane lane = request->lane;
    if (!request->counting || request->radius != 1 || pop_type_size(totals.type) != 1 ||
        lane.part != totals.part || sim->options.plain ||
        (!last->bits.now && !pop_bit_grid_init(sim, lane.part, &last->planes, &last->bits)))
        return NULL;
    uint32_t *blocks;
    uint32_t count = pop_table_changed_blocks(sim, pop_sim_table(sim, lane.part), 1u << lane.index,
                                              since, &blocks);
    last->bits.shape = request->shape;
    pop_bit_grid_pack(sim, &last->bits, lane, request->value, blocks, count);
    pop_bit_grid_wrap(&last->bits);
    return &last->bits;
}

static void total_into(pop_sim *sim, const pop_sum_request *request, pop_lane totals) {
    if (!pop_grid_expect_neighborhood(sim, request->lane.part, request->shape, request->radius) ||
        !pop_grid_expect_neighborhood(sim, totals.part, request->shape, request->radius) ||
        !pop_sim_expect_no_borrows(sim, "totalling neighbours") ||
        !expect_room(sim, request, totals) || !pop_lane_expect_allowed(sim, totals))
        return;
    if (sim->device) {
        pop_grid_sum_on_device(sim, request, pop_device_lane(sim, totals, POP_WRITES),
                               report_not_a_number, pop_lane_key(totals));
        return;
    }
    pop_lane_bring_home(sim, totals);
    const pop_table *table = pop_sim_table(sim, totals.part);
    uint32_t blocks = pop_table_blocks(table);
    record *last = pop_sim_memo(sim, &records, pop_lane_key(totals));
    if (!last || !pop_sim_reserve(sim, &last->marks, blocks))
        return;
    uint8_t *marks = memset(last->marks.data, 0, blocks);
    uint64_t since = pop_sum_requests_equal(request, &last->request) ? last->seen : 0;
    pop_grid_mark_changes(sim, request->lane, since, POP_TILE_STIRS, marks);
    pop_grid_mark_changes(sim, totals, since, POP_TILE_BUSY, marks);
    pop_grid_sum_blocks(sim, request, refresh_bits(sim, request, totals, last, since), marks,
                        table->view->lanes[totals.index]);
    for (uint32_t block = 0; block < blocks; block++) {
        if (marks[block])
            pop_table_stamps(table, block)[totals.index] = sim->head.clock;
        if (marks[block] && totals.type == POP_F32)
            expect_numbers(sim, totals, block);
    }
    last->request = *request;
    last->seen = pop_sim_mark_time(sim);
}

void pop_grid_count_neighbors(pop_sim *sim, pop_lane lane, int64_t value, pop_neighborhood shape,
                              uint32_t radius, pop_lane counts) {
    POP_TIME_PHASE(sim, "grid_count_neighbors");
    if (pop_lane_expect_matchable(sim, lane, value))
        total_into(sim, &(pop_sum_request){lane, true, value, shape, radius, counts.type}, counts);
}

void pop_grid_sum_neighbors(pop_sim *sim, pop_lane lane, pop_neighborhood shape, uint32_t radius,
                            pop_lane sums) {
    POP_TIME_PHASE(sim, "grid_sum_neighbors");
    total_into(sim, &(pop_sum_request){lane, false, 0, shape, radius, sums.type}, sums);
}
