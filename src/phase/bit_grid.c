#include "phase/bit_grid.h"

#include "base/parallel.h"
#include "store/lanes.h"

#include <string.h>

static void set_bit(void *bits, size_t at) {
    ((uint8_t *)bits)[at / 8] |= (uint8_t)(1u << at % 8);
}

bool pop_bit_grid_init(pop_sim *sim, uint32_t part, pop_buffer *storage, pop_bit_grid *grid) {
    const pop_table *table = pop_sim_table(sim, part);
    *grid = (pop_bit_grid){.width = sim->head.extent.width,
                           .cells = table->view->rows,
                           .blocks = pop_table_blocks(table),
                           .form = table->part->form};
    size_t margin_blocks = 2 * (size_t)grid->width / POP_BLOCK_ROWS + 2;
    size_t margin = margin_blocks * POP_BLOCK_WORDS,
           plane = (size_t)grid->blocks * POP_BLOCK_WORDS + 2 * margin;
    if (!pop_sim_reserve(sim, storage, 2 * (plane + margin) * sizeof(uint64_t)))
        return false;
    uint64_t *words = storage->data, *first_columns = words + 2 * plane,
             *odd_rows = first_columns + margin;
    grid->now = words + margin;
    grid->next = words + plane + margin;
    grid->first_columns = (const uint8_t *)first_columns;
    grid->odd_rows = (const uint8_t *)odd_rows;
    for (size_t at = 0; at < 64 * margin; at += grid->width)
        set_bit(first_columns, at);
    for (size_t at = 0; (grid->form & POP_HEXAGONS) && at < 64 * margin; at++)
        if (at / grid->width % 2)
            set_bit(odd_rows, at);
    uint32_t last_cells = pop_table_block_rows(table, grid->blocks - 1);
    memset(grid->tail, 0xFF, last_cells / 8);
    for (uint32_t at = last_cells / 8 * 8; at < last_cells; at++)
        set_bit(grid->tail, at);
    return true;
}

typedef struct {
    const pop_sim *sim;
    uint64_t *plane;
    pop_lane lane;
    int64_t value;
    const uint32_t *blocks;
} packing;

static void pack_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const packing *job = context;
    for (uint32_t i = first; i < end; i++)
        pop_lane_match_block(job->sim, job->lane, job->value, job->blocks[i],
                             pop_bit_block(job->plane, job->blocks[i]));
}

void pop_bit_grid_pack(const pop_sim *sim, const pop_bit_grid *grid, pop_lane lane, int64_t value,
                       const uint32_t *blocks, uint32_t count) {
    packing job = {sim, grid->now, lane, value, blocks};
    pop_parallel_for(pop_sim_workers(sim, 40.0 * count), count, 128, pack_blocks, &job);
}

/* Either place may be negative. Of 64 bits read at a byte, 56 are there at any shift. */
static void copy_bits(uint8_t *bits, int64_t to, int64_t from, int64_t count) {
    if ((to | from | count) % 8 == 0) {
        memcpy(bits + to / 8, bits + from / 8, (size_t)count / 8);
        return;
    }
    for (; count > 0; count -= 56, to += 56, from += 56) {
        uint64_t source, target,
            mask = (((uint64_t)1 << (count < 56 ? count : 56)) - 1) << (to & 7);
        memcpy(&source, bits + (from >> 3), sizeof source);
        memcpy(&target, bits + (to >> 3), sizeof target);
        target = (target & ~mask) | (source >> (from & 7) << (to & 7) & mask);
        memcpy(bits + (to >> 3), &target, sizeof target);
    }
}

void pop_bit_grid_wrap(const pop_bit_grid *grid) {
    if (!(grid->form & POP_WRAP_Y))
        return;
    copy_bits((uint8_t *)grid->now, -(int64_t)grid->width, grid->cells - grid->width, grid->width);
    copy_bits((uint8_t *)grid->now, grid->cells, 0, grid->width);
}
