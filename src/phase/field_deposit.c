/* Deposits go straight to their cells, by operations whose order does not matter. A maximum takes
 * one sweep of the agents. */
#include "phase/field_deposit.h"

#include "base/parallel.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <inttypes.h>

static void raise_cells(pop_deposit *job, pop_deposit_batch taken) {
    _Atomic float *values = job->grid->view->lanes[job->field.index];
    /* Few amounts raise their cell, and which do is hard to predict, so they are listed first. */
    uint32_t risers[POP_BLOCK_ROWS] = {0}, count = 0;
    for (uint32_t i = 0; i < taken.count; i++) {
        risers[count] = i;
        count +=
            taken.amounts[i] > atomic_load_explicit(values + taken.cells[i], memory_order_relaxed);
    }
    for (uint32_t nth = 0; nth < count; nth++) {
        const uint32_t i = risers[nth];
        _Atomic float *cell = values + taken.cells[i];
        /* Adding 0 turns -0 into +0, or else the first of the two to come would stay. */
        float amount = taken.amounts[i] + 0.0f;
        float known = atomic_load_explicit(cell, memory_order_relaxed);
        if (!job->shared)
            atomic_store_explicit(cell, amount > known ? amount : known, memory_order_relaxed);
        else
            while (amount > known && !atomic_compare_exchange_weak(cell, &known, amount)) {
            }
        pop_deposit_stamp(job, taken.cells[i]);
    }
}

typedef struct {
    _Alignas(64) uint32_t under[POP_BLOCK_ROWS], cells[POP_BLOCK_ROWS];
    _Alignas(64) float amounts[POP_BLOCK_ROWS];
    uint64_t bits[POP_BLOCK_WORDS];
    uint32_t offsets[POP_BLOCK_ROWS + POP_LIST_SLACK];
} workspace;

static uint32_t select_rows(const pop_deposit *job, uint32_t block, workspace *work) {
    return job->who.filtered
               ? pop_lane_match_block(job->sim, job->who.filter, job->who.value, block, work->bits)
               : pop_table_living_bits(job->sim, job->agents, block, work->bits);
}

/* Empty if one of them is not on the grid. */
static pop_deposit_batch gather(pop_deposit *job, uint32_t block, workspace *work) {
    const pop_sim *sim = job->sim;
    const pop_field_loops *loops = POP_CHOOSE_VARIANT(pop_field_loops, sim->isa);
    const uint32_t first = block * POP_BLOCK_ROWS, rows = pop_table_block_rows(job->agents, block);
    pop_deposit_batch taken = {select_rows(job, block, work),
                               pop_table_at(job->agents, job->who.place.index, first),
                               pop_table_at(job->agents, job->amount.index, first)};
    if (!taken.count)
        return taken;
    if (job->who.by_position) {
        loops->cells_under(sim->head.extent, sim->world_width, sim->world_height,
                           (const float *)taken.cells,
                           pop_table_at(job->agents, job->who.y.index, first), rows, work->under);
        taken.cells = work->under;
    }
    if (taken.count < rows) {
        sim->loops->list(work->bits, 0, work->offsets);
        for (uint32_t i = 0; i < taken.count; i++) {
            work->cells[i] = taken.cells[work->offsets[i]];
            work->amounts[i] = taken.amounts[work->offsets[i]];
        }
        taken = (pop_deposit_batch){taken.count, work->cells, work->amounts};
    }
    if (loops->highest(taken.cells, taken.count) < job->grid->view->rows)
        return taken;
    uint32_t stray = 0;
    while (taken.cells[stray] < job->grid->view->rows)
        stray++;
    pop_lower_to(&job->first_stray, first + (taken.count < rows ? work->offsets[stray] : stray));
    return (pop_deposit_batch){0};
}

static void sweep_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    pop_deposit *job = context;
    workspace work;
    for (uint32_t block = first; block < end; block++)
        job->sweep(job, gather(job, block, &work));
}

static uint32_t workers_for(const pop_deposit *job) {
    return pop_sim_workers(job->sim, 0.6 * job->agents->view->rows);
}

void pop_deposit_sweep(pop_deposit *job, void (*each_batch)(pop_deposit *, pop_deposit_batch)) {
    job->sweep = each_batch;
    pop_parallel_for(workers_for(job), pop_table_blocks(job->agents), 8, sweep_blocks, job);
}

static bool expect_lane(pop_sim *sim, const pop_deposit *job, pop_lane lane, bool suits,
                        const char *needed) {
    if (!sim->device)
        pop_lane_bring_home(sim, lane);
    return (suits && lane.part == job->amount.part) ||
           pop_sim_fail(sim, POP_EMODEL, "a deposit needs %s of %s, and %s_%s is not one", needed,
                        job->agents->part->id, pop_sim_part(sim, lane.part)->id,
                        pop_sim_lane_def(sim, lane)->id);
}

static bool expect_depositors(pop_sim *sim, const pop_deposit *job, pop_depositors who) {
    if (who.filtered && !(expect_lane(sim, job, who.filter, true, "a lane") &&
                          pop_lane_expect_matchable(sim, who.filter, who.value)))
        return false;
    if (!who.by_position) {
        uint32_t space = pop_sim_lane_def(sim, who.place)->place;
        return expect_lane(sim, job, who.place,
                           space && pop_sim_part(sim, space - 1)->kind == POP_GRID_PART,
                           "cells in a PLACE lane");
    }
    if (job->grid->part->form & POP_HEXAGONS)
        return pop_sim_fail(sim, POP_EMODEL, "%s is a grid of hexagons: deposit with pop_at_cell",
                            job->grid->part->id);
    return expect_lane(sim, job, who.place, who.place.type == POP_F32, "x in an f32 lane") &&
           expect_lane(sim, job, who.y, who.y.type == POP_F32, "y in an f32 lane");
}

static bool begin(pop_sim *sim, pop_deposit *job, pop_lane field, pop_lane amount,
                  pop_depositors who) {
    *job = (pop_deposit){.sim = sim,
                         .agents = pop_sim_table(sim, amount.part),
                         .grid = pop_sim_table(sim, field.part),
                         .field = field,
                         .amount = amount,
                         .who = who,
                         .first_stray = POP_NONE,
                         .first_overflow = POP_NONE};
    job->shared = workers_for(job) > 1;
    if (pop_lane_key(field) == pop_lane_key(amount) ||
        (who.by_position && (pop_lane_key(field) == pop_lane_key(who.place) ||
                             pop_lane_key(field) == pop_lane_key(who.y))))
        return pop_sim_fail(sim, POP_EMODEL, "a deposit cannot read the field that it changes");
    return pop_field_expect(sim, field, "a deposit") &&
           expect_lane(sim, job, amount, amount.type == POP_F32, "amounts in an f32 lane") &&
           expect_depositors(sim, job, who);
}

static void report_fault(pop_sim *sim, uint64_t subject, uint32_t fault, uint32_t row) {
    const pop_table *agents = pop_sim_table(sim, subject & 0xFF);
    pop_lane field = pop_lane_of_key(sim, subject >> 8);
    const char *grid = pop_sim_part(sim, field.part)->id, *lane = pop_sim_lane_def(sim, field)->id;
    if (fault == POP_DEPOSIT_STRAY)
        pop_sim_fail(sim, POP_EMODEL, "%s %" PRIu64 " deposits into %s_%s but is not on the grid",
                     agents->part->id, pop_table_id(agents, row), grid, lane);
    else
        pop_sim_fail(sim, POP_EMODEL,
                     "deposits into %s_%s overflow at cell (%d, %d); use larger units", grid, lane,
                     pop__cell_x(sim->head.extent, row), pop__cell_y(sim->head.extent, row));
}

static void lay(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who, bool adding) {
    pop_deposit job;
    uint64_t subject = pop_lane_key(field) << 8 | amount.part;
    if (!begin(sim, &job, field, amount, who))
        return;
    if (sim->device)
        pop_deposit_on_device(sim, field, amount, who, adding, report_fault, subject);
    else if (adding)
        pop_deposit_add_up(sim, &job);
    else
        pop_deposit_sweep(&job, raise_cells);
    if (job.first_stray != POP_NONE)
        report_fault(sim, subject, POP_DEPOSIT_STRAY, (uint32_t)job.first_stray);
    if (job.first_overflow != POP_NONE)
        report_fault(sim, subject, POP_DEPOSIT_OVERFLOW, (uint32_t)job.first_overflow);
}

void pop_deposit_max(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who) {
    POP_TIME_PHASE(sim, "deposit_max");
    lay(sim, field, amount, who, false);
}

void pop_deposit_sum(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who) {
    POP_TIME_PHASE(sim, "deposit_sum");
    lay(sim, field, amount, who, true);
}
