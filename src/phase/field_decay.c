#include "base/parallel.h"
#include "phase/field.h"
#include "store/phase_times.h"

typedef struct {
    const pop_sim *sim;
    pop_lane field;
    float kept, least;
    const uint32_t *blocks;
    uint8_t *filled;
} decay;

static void decay_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const decay *job = context;
    const pop_table *grid = pop_sim_table(job->sim, job->field.part);
    const pop_field_loops *loops = POP_CHOOSE_VARIANT(pop_field_loops, job->sim->isa);
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = job->blocks[i];
        uint32_t found =
            loops->decay(pop_table_at(grid, job->field.index, (size_t)block * POP_BLOCK_ROWS),
                         pop_table_block_rows(grid, block), job->kept, job->least);
        if (found & POP_CELLS_CHANGED)
            pop_table_stamps(grid, block)[job->field.index] = job->sim->head.clock;
        if (!(found & POP_CELLS_FILLED))
            job->filled[block] = 0;
    }
}

void pop_decay(pop_sim *sim, pop_lane field, float kept, float least) {
    POP_TIME_PHASE(sim, "decay");
    if (!(kept >= 0 && kept <= 1 && least >= 0))
        pop_sim_fail(sim, POP_EMODEL,
                     "pop_decay keeps a share from 0 to 1 above a floor of 0 or more, and was "
                     "given %g and %g",
                     (double)kept, (double)least);
    if (!pop_field_expect(sim, field, "pop_decay"))
        return;
    /* A floor above 0 turns every zero into +0, which is what an empty block holds. */
    least = least > 0 ? least : 0x1p-149f;
    if (sim->device) {
        pop_decay_on_device(sim, field, kept, least);
        return;
    }
    pop_field_memo *memo = pop_field_survey(sim, field);
    if (!memo)
        return;
    uint32_t *blocks;
    uint32_t count = pop_field_list(sim, memo->filled.data,
                                    pop_table_blocks(pop_sim_table(sim, field.part)), &blocks);
    decay job = {sim, field, kept, least, blocks, memo->filled.data};
    pop_parallel_for(pop_sim_workers(sim, 60.0 * count), count, 64, decay_blocks, &job);
    memo->seen = pop_sim_mark_time(sim);
}
