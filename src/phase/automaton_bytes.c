/* Rules that run on the lane's own bytes, in place: the counts, or the bits that they come from,
 * are all that is needed of the old state. */
#include "phase/automaton.h"

#include <string.h>

enum { BLOCK_NANOSECONDS = 150 };

static void run_counted_blocks(void *context, uint32_t first, uint32_t end,
                               POP_UNUSED uint32_t worker) {
    const pop_automaton *self = context;
    size_t block_bytes = (size_t)POP_BLOCK_ROWS * pop_type_size(self->request.type);
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = ((const uint32_t *)self->listed.data)[i];
        pop_rule_outcome outcome = pop_rule_run_block(
            self->sim, &self->table, self->request.lane, block,
            (const char *)self->counts.data + block * block_bytes, self->request.type, 0, NULL);
        ((uint8_t *)self->marks.data)[block] = outcome.chancy;
    }
}

void pop_automaton_run_general(pop_automaton *self) {
    pop_sim *sim = self->sim;
    const pop_table *grid = pop_sim_table(sim, self->request.lane.part);
    uint32_t blocks = pop_table_blocks(grid), count = 0, *listed = self->listed.data;
    if (!pop_sim_reserve(sim, &self->counts,
                         (size_t)grid->view->rows * pop_type_size(self->request.type)) ||
        !pop_sim_reserve(sim, &self->count_marks, blocks))
        return;
    uint8_t *marks = self->marks.data;
    uint8_t *count_marks = memset(self->count_marks.data, 0, blocks);
    pop_grid_mark_changes(sim, self->request.lane, self->seen, POP_TILE_STIRS, count_marks);
    self->seen = pop_sim_mark_time(sim);
    for (uint32_t block = 0; block < blocks; block++)
        marks[block] |= count_marks[block];
    pop_grid_sum_blocks(sim, &self->request, NULL, count_marks, self->counts.data);
    for (uint32_t block = 0; block < blocks && !pop_failed(sim); block++) {
        listed[count] = block;
        count += (marks[block] | count_marks[block]) != 0;
    }
    uint32_t workers = pop_sim_workers(sim, (double)BLOCK_NANOSECONDS * count);
    pop_parallel_for(workers, count, 1 + count / (16 * workers), run_counted_blocks, self);
}

static void count_and_run_blocks(void *context, uint32_t first, uint32_t end,
                                 POP_UNUSED uint32_t worker) {
    const pop_automaton *self = context;
    _Alignas(64) uint8_t counts[POP_BLOCK_ROWS];
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = ((const uint32_t *)self->listed.data)[i];
        self->loops->count_neighbors(&self->bits, block, counts);
        pop_rule_outcome outcome =
            pop_rule_run_block(self->sim, &self->table, self->request.lane, block, counts, POP_U8,
                               (uint8_t)self->request.value, pop_bit_block(self->bits.next, block));
        ((uint8_t *)self->marks.data)[block] = outcome.changed  ? POP_TILE_STIRS
                                               : outcome.chancy ? POP_TILE_BUSY
                                                                : 0;
    }
}

void pop_automaton_run_bytes(pop_automaton *self) {
    pop_automaton_sweep(self, 1, BLOCK_NANOSECONDS, count_and_run_blocks);
    self->seen = pop_sim_mark_time(self->sim);
}
