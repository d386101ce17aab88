/* Diffusion visits the blocks within one cell of a filled block. All their results go to scratch
 * memory before any is copied back. */
#include "base/parallel.h"
#include "phase/field.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
    pop_buffer results, reached;
} scratch;

static const pop_memo_kind scratches = {sizeof(scratch), 2};

typedef struct {
    const pop_sim *sim;
    const pop_table *grid;
    const pop_field_loops *loops;
    uint32_t lane;
    pop_diffusion rule;
    const uint32_t *blocks;
    float *results;
    uint8_t *filled;
    _Atomic bool overflowed;
} spread;

static void work_out(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const spread *job = context;
    const pop_diffusion_loops *loops = POP_CHOOSE_VARIANT(pop_diffusion_loops, job->sim->isa);
    for (uint32_t i = first; i < end; i++)
        loops->diffuse(&job->rule, job->blocks[i] * POP_BLOCK_ROWS,
                       pop_table_block_rows(job->grid, job->blocks[i]), job->results);
}

static void copy_back(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    spread *job = context;
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = job->blocks[i];
        size_t cell = (size_t)block * POP_BLOCK_ROWS;
        uint32_t found =
            job->loops->replace(pop_table_at(job->grid, job->lane, cell), job->results + cell,
                                pop_table_block_rows(job->grid, block));
        if (found & POP_CELLS_CHANGED)
            pop_table_stamps(job->grid, block)[job->lane] = job->sim->head.clock;
        if (found & POP_CELLS_NOT_FINITE)
            job->overflowed = true;
        job->filled[block] = (found & POP_CELLS_FILLED) != 0;
    }
}

/* Flags the blocks of the cells from `first` to `last`, and of those a row above and below. */
static void reach_rows(const pop_diffusion *rule, int64_t first, int64_t last, uint8_t *reached) {
    const int64_t width = rule->extent.width, cells = width * rule->extent.height;
    const int64_t laps = (rule->form & POP_WRAP_Y) ? cells : 0;
    for (int64_t lap = -laps; lap <= laps; lap += cells)
        for (int64_t shift = lap - width; shift <= lap + width; shift += width) {
            int64_t from = first + shift < 0 ? 0 : first + shift;
            int64_t to = last + shift < cells ? last + shift : cells - 1;
            for (int64_t block = from / POP_BLOCK_ROWS; from <= to && block <= to / POP_BLOCK_ROWS;
                 block++)
                reached[block] = 1;
        }
}

static void reach_from(const spread *job, uint32_t block, uint8_t *reached) {
    const int64_t width = job->rule.extent.width, first = (int64_t)block * POP_BLOCK_ROWS;
    const int64_t last = first + pop_table_block_rows(job->grid, block) - 1;
    const int64_t x_first = pop__cell_x(job->rule.extent, (uint32_t)first);
    const int64_t x_last = pop__cell_x(job->rule.extent, (uint32_t)last);
    reach_rows(&job->rule, first - (x_first > 0), last + (x_last + 1 < width), reached);
    if (!(job->rule.form & POP_WRAP_X))
        return;
    /* The far ends of its first and last row; any rows between lie wholly within it. */
    if (first - x_first + width - 1 <= last)
        reach_rows(&job->rule, first - x_first, first - x_first, reached);
    if (last - x_last >= first)
        reach_rows(&job->rule, last - x_last + width - 1, last - x_last + width - 1, reached);
}

static float part_for_each(uint32_t form, pop_neighborhood shape, float share) {
    /* A sixth rounds up, as may a sum of six, and together they could overdraw a cell. */
    const float most = (form & POP_HEXAGONS) ? 0x1.555552p-3f : 1;
    const float part = share / (float)pop_near_count(form, shape, 1);
    return part < most ? part : most;
}

static void report_overflow(pop_sim *sim, uint64_t lane_key, POP_UNUSED uint32_t fault,
                            POP_UNUSED uint32_t cell) {
    pop_lane field = pop_lane_of_key(sim, lane_key);
    pop_sim_fail(sim, POP_EMODEL, "%s_%s is infinite, or too large to diffuse; use larger units",
                 pop_sim_part(sim, field.part)->id, pop_sim_lane_def(sim, field)->id);
}

static void diffuse_on_host(pop_sim *sim, pop_lane field, pop_diffusion rule,
                            const pop_lane *walls) {
    if (walls) {
        pop_lane_bring_home(sim, *walls);
        rule.walls = sim->head.views[walls->part].lanes[walls->index];
    }
    const pop_table *grid = pop_sim_table(sim, field.part);
    const uint32_t total = pop_table_blocks(grid);
    pop_field_memo *memo = pop_field_survey(sim, field);
    scratch *spare = pop_sim_memo(sim, &scratches, 0);
    if (!memo || !spare || !pop_sim_reserve(sim, &spare->reached, total) ||
        !pop_sim_reserve(sim, &spare->results, grid->view->rows * sizeof(float)))
        return;
    rule.values = grid->view->lanes[field.index];
    spread job = {.sim = sim,
                  .grid = grid,
                  .loops = POP_CHOOSE_VARIANT(pop_field_loops, sim->isa),
                  .lane = field.index,
                  .rule = rule,
                  .results = spare->results.data,
                  .filled = memo->filled.data};

    uint32_t *blocks, count = pop_field_list(sim, job.filled, total, &blocks);
    memset(spare->reached.data, sim->options.plain, total);
    for (uint32_t i = 0; i < count; i++) {
        /* A new field is stamped all over, and must not cost its whole size in scratch memory. */
        job.filled[blocks[i]] = job.loops->any(rule.values + (size_t)blocks[i] * POP_BLOCK_ROWS,
                                               pop_table_block_rows(grid, blocks[i]));
        if (job.filled[blocks[i]])
            reach_from(&job, blocks[i], spare->reached.data);
    }
    count = pop_field_list(sim, spare->reached.data, total, &blocks);
    job.blocks = blocks;
    uint32_t workers = pop_sim_workers(sim, 200.0 * count);
    pop_parallel_for(workers, count, 16, work_out, &job);
    pop_parallel_for(workers, count, 16, copy_back, &job);
    memo->seen = pop_sim_mark_time(sim);
    if (job.overflowed)
        report_overflow(sim, pop_lane_key(field), 0, 0);
}

static void diffuse(pop_sim *sim, pop_lane field, float share, pop_diffusion rule,
                    const pop_lane *walls) {
    if (!(share >= 0 && share <= 1))
        pop_sim_fail(sim, POP_EMODEL, "diffusion takes a share from 0 to 1, not %g", (double)share);
    if (rule.shape != POP_MOORE && rule.shape != POP_VON_NEUMANN)
        pop_sim_fail(sim, POP_EMODEL, "diffusion takes POP_MOORE or POP_VON_NEUMANN");
    if (!pop_field_expect(sim, field, "diffusion"))
        return;
    rule.extent = sim->head.extent;
    rule.form = pop_sim_part(sim, field.part)->form;
    rule.part = part_for_each(rule.form, rule.shape, share);
    if (sim->device)
        pop_diffuse_on_device(sim, field, &rule, walls, report_overflow);
    else
        diffuse_on_host(sim, field, rule, walls);
}

void pop_diffuse(pop_sim *sim, pop_lane field, float share, pop_neighborhood shape) {
    POP_TIME_PHASE(sim, "diffuse");
    diffuse(sim, field, share, (pop_diffusion){.shape = shape}, NULL);
}

void pop_diffuse_between(pop_sim *sim, pop_lane field, float share, pop_neighborhood shape,
                         pop_lane walls, int64_t wall) {
    POP_TIME_PHASE(sim, "diffuse_between");
    const pop_part *grid = pop_sim_part(sim, walls.part);
    if (grid->kind != POP_GRID_PART || pop_type_size(walls.type) != 1)
        pop_sim_fail(sim, POP_EMODEL,
                     "walls are a grid's lane of states, u8 or i8, and %s_%s is not one", grid->id,
                     pop_sim_lane_def(sim, walls)->id);
    if (pop_lane_expect_matchable(sim, walls, wall))
        diffuse(sim, field, share, (pop_diffusion){.shape = shape, .wall = (uint8_t)wall}, &walls);
}
