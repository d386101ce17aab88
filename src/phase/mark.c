/* pop_mark and pop_mark_each: a kernel's pop_chance, without the kernel. */
#include "base/parallel.h"
#include "phase/crowd_device.h"
#include "store/lanes.h"
#include "store/phase_times.h"

typedef struct {
    const pop_sim *sim;
    const pop_table *table;
    uint32_t mask;
    float chance;
    const float *chances; /**< or NULL */
    pop_words key, lead_key;
} marking;

static void mark_block(const marking *job, uint32_t block) {
    _Alignas(64) uint16_t leads[POP_BLOCK_ROWS];
    uint32_t first = block * POP_BLOCK_ROWS, count = pop_table_block_rows(job->table, block);
    const uint64_t *keys = job->table->view->keys;
    if (keys)
        job->sim->loops->leads_of(job->lead_key, keys + first, count, leads);
    else
        job->sim->loops->leads_from(job->lead_key, first, count, leads);
    uint8_t *marks = pop_table_at(job->table, job->mask, first);
    pop_ledger ledger = {0};
    pop_draw draw = {.key = job->key, .mode = POP__DRAW_LED, .ledger = &ledger};
    for (uint32_t i = 0; i < count; i++) {
        draw.agent = pop_words_from(keys ? keys[first + i] : first + i);
        draw.lead = leads[i];
        marks[i] = pop_chance(draw, job->chances ? job->chances[first + i] : job->chance);
    }
    pop_table_stamps(job->table, block)[job->mask] = job->sim->head.clock;
}

static void mark_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    for (uint32_t block = first; block < end; block++)
        mark_block(context, block);
}

static void mark(pop_sim *sim, pop_lane mask, float chance, const pop_lane *chances,
                 pop_stream *stream) {
    marking job = {sim, pop_sim_table(sim, mask.part), mask.index, chance, NULL, {0, 0}, {0, 0}};
    job.key = pop_bits(pop_next(stream));
    job.lead_key = pop_bits(pop_next(stream));
    pop_lane_expect_individuals(sim, mask);
    if (mask.type != POP_U8 || mask.state_count == 1)
        pop_sim_fail(sim, POP_EMODEL, "a mask to be marked is a u8 lane, and %s_%s is not",
                     job.table->part->id, pop_sim_lane_def(sim, mask)->id);
    if (!pop_lane_expect_allowed(sim, mask) || !pop_sim_expect_no_borrows(sim, "marking"))
        return;
    if (sim->device) {
        pop_device_mark(sim, mask, chance, chances, job.key, job.lead_key);
        return;
    }
    pop_table_bring_home(sim, job.table, 1u << mask.index | (chances ? 1u << chances->index : 0));
    job.chances = chances ? job.table->view->lanes[chances->index] : NULL;
    uint32_t blocks = pop_table_blocks(job.table);
    pop_parallel_for(pop_sim_workers(sim, 1000.0 * blocks), blocks, 16, mark_blocks, &job);
}

void pop_mark(pop_sim *sim, pop_lane mask, float chance, pop_stream *stream) {
    POP_TIME_PHASE(sim, "mark");
    if (chance != chance)
        pop_sim_fail(sim, POP_EMODEL, "pop_mark: %s", pop_fault_text(POP_FAULT_CHANCE));
    mark(sim, mask, chance, NULL, stream);
}

void pop_mark_each(pop_sim *sim, pop_lane mask, pop_lane chances, pop_stream *stream) {
    POP_TIME_PHASE(sim, "mark_each");
    if (chances.part != mask.part || chances.type != POP_F32)
        pop_sim_fail(sim, POP_EMODEL, "pop_mark_each takes its chances from an f32 lane of %s",
                     pop_sim_part(sim, mask.part)->id);
    mark(sim, mask, 0, &chances, stream);
}
