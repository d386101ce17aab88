/* Deposits go straight to their cells, by operations whose order does not matter.
 *
 * A maximum takes one sweep of the agents. A sum takes three: each cell finds its highest exponent,
 * adds up integers scaled to that, and is settled by whichever of its agents comes first. */
#include "base/parallel.h"
#include "phase/field.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

/* All zero between calls. */
typedef struct {
    _Atomic int64_t units;
    _Atomic uint32_t top;
} account;

static const pop_memo_kind account_books = {sizeof(pop_buffer), 1};

/* The agents of one block that deposit. */
typedef struct {
    uint32_t count;
    const uint32_t *cells;
    const float *amounts;
} batch;

typedef struct deposit {
    const pop_sim *sim;
    const pop_table *agents, *grid;
    pop_lane field, amount;
    pop_depositors who;
    void (*sweep)(struct deposit *job, batch taken);
    bool shared; /**< between threads */
    account *accounts;
    uint32_t spare_bits;
    _Atomic uint64_t first_stray, first_overflow; /**< a row, and a cell */
} deposit;

static void stamp(const deposit *job, uint32_t cell) {
    _Atomic uint64_t *time =
        (_Atomic uint64_t *)pop_table_stamps(job->grid, cell / POP_BLOCK_ROWS) + job->field.index;
    if (atomic_load_explicit(time, memory_order_relaxed) != job->sim->head.clock)
        atomic_store_explicit(time, job->sim->head.clock, memory_order_relaxed);
}

static void raise_cells(deposit *job, batch taken) {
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
        stamp(job, taken.cells[i]);
    }
}

/* Accounts are met in no order, and each sweep would otherwise wait for them one by one. */
static account *account_of(const deposit *job, batch taken, size_t i) {
    enum { LEAD = 48 };
    __builtin_prefetch(&job->accounts[taken.cells[i + LEAD < taken.count ? i + LEAD : i]], 1);
    return &job->accounts[taken.cells[i]];
}

static void find_exponents(deposit *job, batch taken) {
    for (size_t i = 0; i < taken.count; i++) {
        _Atomic uint32_t *top = &account_of(job, taken, i)->top;
        uint32_t exponent = pop__amount_exponent(taken.amounts[i]);
        uint32_t known = atomic_load_explicit(top, memory_order_relaxed);
        if (!job->shared)
            atomic_store_explicit(top, exponent > known ? exponent : known, memory_order_relaxed);
        else
            while (exponent > known && !atomic_compare_exchange_weak(top, &known, exponent)) {
            }
    }
}

static int64_t units_of(const deposit *job, batch taken, size_t i) {
    uint32_t top = atomic_load_explicit(&account_of(job, taken, i)->top, memory_order_relaxed);
    return pop__amount_units(taken.amounts[i], top, job->spare_bits);
}

static void add_units(deposit *job, batch taken) {
    for (size_t i = 0; i < taken.count; i++) {
        _Atomic int64_t *units = &job->accounts[taken.cells[i]].units;
        atomic_store_explicit(
            units, atomic_load_explicit(units, memory_order_relaxed) + units_of(job, taken, i),
            memory_order_relaxed);
    }
}

/* A crowd's amounts are pooled first, so that threads do not fight over its cell. */
static void add_units_shared(deposit *job, batch taken) {
    enum { POOLS = 64 };
    uint32_t cells[POOLS] = {0};
    int64_t units[POOLS] = {0};
    for (size_t i = 0; i < taken.count; i++) {
        uint32_t pool = taken.cells[i] * 0x9E3779B1u >> 26;
        if (cells[pool] != taken.cells[i] && units[pool]) {
            atomic_fetch_add_explicit(&job->accounts[cells[pool]].units, units[pool],
                                      memory_order_relaxed);
            units[pool] = 0;
        }
        cells[pool] = taken.cells[i];
        units[pool] += units_of(job, taken, i);
    }
    for (size_t pool = 0; pool < POOLS; pool++)
        if (units[pool])
            atomic_fetch_add_explicit(&job->accounts[cells[pool]].units, units[pool],
                                      memory_order_relaxed);
}

static void settle_cells(deposit *job, batch taken) {
    float *values = job->grid->view->lanes[job->field.index];
    uint32_t unsettled[POP_BLOCK_ROWS] = {0}, count = 0;
    for (size_t i = 0; i < taken.count; i++) {
        __builtin_prefetch(values + taken.cells[i], 1);
        unsettled[count] = taken.cells[i];
        count += atomic_load_explicit(&account_of(job, taken, i)->top, memory_order_relaxed) != 0;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t cell = unsettled[i];
        account *owed = &job->accounts[cell];
        uint32_t top = atomic_load_explicit(&owed->top, memory_order_relaxed);
        if (!top || (job->shared && !atomic_exchange(&owed->top, 0)))
            continue;
        int64_t units = atomic_load_explicit(&owed->units, memory_order_relaxed);
        atomic_store_explicit(&owed->top, 0, memory_order_relaxed);
        atomic_store_explicit(&owed->units, 0, memory_order_relaxed);
        float total = values[cell] + pop__units_amount(units, top, job->spare_bits);
        if (pop_deposit_overflows(top, total)) {
            pop_lower_to(&job->first_overflow, cell);
        } else if (units) {
            values[cell] = total;
            stamp(job, cell);
        }
    }
}

typedef struct {
    _Alignas(64) uint32_t under[POP_BLOCK_ROWS], cells[POP_BLOCK_ROWS];
    _Alignas(64) float amounts[POP_BLOCK_ROWS];
    _Alignas(64) uint8_t flags[POP_BLOCK_ROWS];
    uint64_t bits[POP_BLOCK_WORDS];
    uint32_t offsets[POP_BLOCK_ROWS + POP_LIST_SLACK];
} workspace;

static uint32_t select_rows(const deposit *job, uint32_t block, workspace *work) {
    const uint8_t *alive = pop_table_block_alive(job->agents, block);
    if (job->who.filtered)
        return pop_lane_match_block(job->sim, job->who.filter, job->who.value, block, work->bits);
    memset(work->flags, 1, POP_BLOCK_ROWS);
    return job->sim->loops->pack(work->flags, alive, pop_table_block_rows(job->agents, block),
                                 work->bits);
}

/* Empty if one of them is not on the grid. */
static batch gather(deposit *job, uint32_t block, workspace *work) {
    const pop_sim *sim = job->sim;
    const pop_field_loops *loops = POP_CHOOSE_VARIANT(pop_field_loops, sim->isa);
    const uint32_t first = block * POP_BLOCK_ROWS, rows = pop_table_block_rows(job->agents, block);
    batch taken = {select_rows(job, block, work),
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
        taken = (batch){taken.count, work->cells, work->amounts};
    }
    if (loops->highest(taken.cells, taken.count) < job->grid->view->rows)
        return taken;
    uint32_t stray = 0;
    while (taken.cells[stray] < job->grid->view->rows)
        stray++;
    pop_lower_to(&job->first_stray, first + (taken.count < rows ? work->offsets[stray] : stray));
    return (batch){0};
}

static void sweep_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    deposit *job = context;
    workspace work;
    for (uint32_t block = first; block < end; block++)
        job->sweep(job, gather(job, block, &work));
}

static uint32_t workers_for(const deposit *job) {
    return pop_sim_workers(job->sim, 0.6 * job->agents->view->rows);
}

static void sweep(deposit *job, void (*each_batch)(deposit *, batch)) {
    job->sweep = each_batch;
    pop_parallel_for(workers_for(job), pop_table_blocks(job->agents), 8, sweep_blocks, job);
}

static bool expect_lane(pop_sim *sim, const deposit *job, pop_lane lane, bool suits,
                        const char *needed) {
    if (!sim->device)
        pop_lane_bring_home(sim, lane);
    return (suits && lane.part == job->amount.part) ||
           pop_sim_fail(sim, POP_EMODEL, "a deposit needs %s of %s, and %s_%s is not one", needed,
                        job->agents->part->id, pop_sim_part(sim, lane.part)->id,
                        pop_sim_lane_def(sim, lane)->id);
}

static bool expect_depositors(pop_sim *sim, const deposit *job, pop_depositors who) {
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

static bool begin(pop_sim *sim, deposit *job, pop_lane field, pop_lane amount, pop_depositors who) {
    *job = (deposit){.sim = sim,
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

static void add_up(pop_sim *sim, deposit *job) {
    pop_buffer *book = pop_sim_memo(sim, &account_books, 0);
    if (!book || !pop_sim_reserve(sim, book, job->grid->view->rows * sizeof(account)))
        return;
    job->accounts = book->data;
    job->spare_bits = pop_deposit_spare_bits(job->agents->view->live);
    sweep(job, find_exponents);
    sweep(job, job->shared ? add_units_shared : add_units);
    sweep(job, settle_cells);
}

static void lay(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who, bool adding) {
    deposit job;
    uint64_t subject = pop_lane_key(field) << 8 | amount.part;
    if (!begin(sim, &job, field, amount, who))
        return;
    if (sim->device)
        pop_deposit_on_device(sim, field, amount, who, adding, report_fault, subject);
    else if (adding)
        add_up(sim, &job);
    else
        sweep(&job, raise_cells);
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
