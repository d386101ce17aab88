/* The copies of dual lanes, which a pass reads while it writes the lanes themselves. */
#include "phase/pass.h"

#include "base/parallel.h"

#include <string.h>

typedef struct {
    const pop_table *table;
    const uint32_t *blocks;
    uint64_t since;
} copying;

static void copy_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const copying *job = context;
    const pop_table *table = job->table;
    for (uint32_t i = first; i < end; i++)
        for (uint32_t rest = table->dual_lanes; rest; rest &= rest - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(rest), block = job->blocks[i];
            const uint64_t *stamps = pop_table_stamps(table, block);
            if (stamps[lane] <= job->since && stamps[table->lane_count] <= job->since)
                continue;
            size_t width = table->lanes[lane].width, offset = width * block * POP_BLOCK_ROWS;
            memcpy((char *)table->view->before[lane] + offset,
                   (char *)table->view->lanes[lane] + offset,
                   width * pop_table_block_rows(table, block));
        }
}

/* A grid's copies get the margins that kernel/rings.h reads. */
static bool place_copies(pop_sim *sim, pop_table *table) {
    const size_t lines = table->part->kind == POP_GRID_PART ? POP__MARGIN_LINES : 0;
    for (uint32_t rest = table->dual_lanes; rest; rest &= rest - 1) {
        pop_column *copy = &table->before[__builtin_ctz(rest)];
        const size_t margin = (lines * sim->head.extent.width * copy->width + 63) / 64 * 64;
        if (!pop_sim_reserve(sim, &copy->buffer,
                             (size_t)table->view->rows * copy->width + 2 * margin))
            return false;
        table->view->before[__builtin_ctz(rest)] = (char *)copy->buffer.data + margin;
    }
    return true;
}

static void wrap_into_margins(const pop_table *table, pop_extent extent) {
    for (uint32_t rest = table->dual_lanes; rest; rest &= rest - 1) {
        const size_t line = (size_t)extent.width * table->lanes[__builtin_ctz(rest)].width;
        char *start = table->view->before[__builtin_ctz(rest)], *end = start + line * extent.height;
        memcpy(start - line, end - line, line);
        memcpy(end, start, line);
    }
}

bool pop_pass_copy_duals(pop_sim *sim, pop_table *table) {
    if (!place_copies(sim, table))
        return false;
    uint32_t *blocks;
    const uint64_t since = sim->options.plain ? 0 : table->duals_seen;
    const uint32_t count = pop_table_changed_blocks(sim, table, table->dual_lanes, since, &blocks);
    table->duals_seen = pop_sim_mark_time(sim);
    pop_parallel_for(pop_sim_workers(sim, 100.0 * count), count, 64, copy_blocks,
                     &(copying){table, blocks, since});
    if (count && table->part->kind == POP_GRID_PART && (table->part->form & POP_WRAP_Y))
        wrap_into_margins(table, sim->head.extent);
    return true;
}
