/* A block is taken in strips, whose staged cells stay in the first-level cache. */
#include "phase/around.h"

#include "phase/pass.h"

static pop_around_lanes find_lanes(const pop_pass *pass) {
    const pop_table *grid = pop_sim_table(pass->sim, pass->kernel->around.grid);
    pop_around_lanes lanes = {.extent = pass->frame.extent, .form = grid->part->form};
    for (uint32_t rest = pass->kernel->around.lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        lanes.values[lanes.lane_count] =
            grid == pass->table ? grid->view->before[lane] : grid->view->lanes[lane];
        lanes.sizes[lanes.lane_count++] = grid->lanes[lane].width;
    }
    return lanes;
}

uint32_t pop_pass_run_strips(const pop_pass *pass, const pop_block *block) {
    const pop_around_loops *loops = POP_CHOOSE_VARIANT(pop_around_loops, pass->sim->isa);
    const pop_around_lanes lanes = find_lanes(pass);
    _Alignas(64) uint32_t centers[POP_BLOCK_ROWS];
    _Alignas(64) uint32_t staged[(1 + 9 * POP_MAX_AROUND) * POP__STRIP_ROWS];
    pass->kernel->around.centers(&pass->frame, block->first, block->count, centers);
    for (uint32_t i = block->count; i % POP__STRIP_ROWS; i++)
        centers[i] = POP_NONE;
    uint32_t changed = 0;
    for (uint32_t done = 0; done < block->count; done += POP__STRIP_ROWS) {
        uint32_t rest = block->count - done;
        pop_block strip = {.first = block->first + done,
                           .count = rest < POP__STRIP_ROWS ? rest : POP__STRIP_ROWS,
                           .active = block->active + done,
                           .leads = block->leads + done,
                           .keys = block->keys + done,
                           .key_base = block->key_base,
                           .unsettled = block->unsettled + done,
                           .staged = staged,
                           .journal = block->journal};
        loops->stage(&lanes, centers + done, staged);
        changed |= pass->kernel->run_block(&pass->frame, &strip);
    }
    return changed;
}
