#include "phase/pass.h"

#include "base/parallel.h"
#include "phase/on_device.h"
#include "store/lanes.h"
#include "store/phase_times.h"
#include "store/random.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    pop_pass pass;
    const uint32_t *blocks;
    _Atomic uint64_t first_fault; /**< the row, then the fault */
    _Atomic uint32_t changed;
} schedule;

static void run_blocks(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    schedule *job = context;
    uint32_t changed = 0;
    for (uint32_t i = first; i < end; i++) {
        pop_outcome outcome = pop_pass_run_block(&job->pass, job->blocks[i], worker);
        changed |= outcome.changed;
        for (uint32_t rest = outcome.changed; rest; rest &= rest - 1)
            pop_table_stamps(job->pass.table, job->blocks[i])[__builtin_ctz(rest)] =
                job->pass.sim->head.clock;
        if (outcome.fault)
            pop_lower_to(&job->first_fault, (uint64_t)outcome.row << 32 | outcome.fault);
    }
    if (changed & ~atomic_load_explicit(&job->changed, memory_order_relaxed))
        atomic_fetch_or(&job->changed, changed);
}

/* WHERE sees only a row and the parameters, so an idle block stays idle until one of them changes.
 */
static uint32_t list_blocks(schedule *job, pop_pass_memo *memo) {
    pop_sim *sim = job->pass.sim;
    uint32_t total = pop_table_blocks(job->pass.table), *blocks;
    bool remembers = !sim->options.plain && sim->params_stamp <= memo->seen;
    uint32_t count =
        pop_table_changed_blocks(sim, job->pass.table, job->pass.kernel->select ? ~0u : 0,
                                 remembers ? memo->seen : 0, &blocks);
    if (pop_failed(sim))
        return 0;
    memo->seen = pop_sim_mark_time(sim);
    uint8_t *busy = memo->busy.data;
    for (uint32_t i = 0; i < count; i++)
        busy[blocks[i]] = 1;
    count = 0;
    for (uint32_t block = 0; block < total; block++) {
        blocks[count] = block;
        count += busy[block];
    }
    job->blocks = blocks;
    return count;
}

static void report_fault(pop_sim *sim, uint64_t part, uint32_t fault, uint32_t row) {
    const pop_part *kernel = pop_sim_part(sim, (uint32_t)part);
    const pop_table *table = pop_sim_table(sim, kernel->kernel.table);
    uint64_t id = pop_table_id(table, row);
    if (fault < POP_FAULT_LANE) {
        pop_sim_fail(sim, POP_EMODEL, "kernel %s, %s %" PRIu64 ": %s", kernel->id, table->part->id,
                     id, pop_fault_text(fault));
        return;
    }
    const pop_lane_def *lane = &table->part->lanes[fault - POP_FAULT_LANE];
    pop_sim_fail(sim, POP_EMODEL, "kernel %s, %s %" PRIu64 ": lane %s %s", kernel->id,
                 table->part->id, id, lane->id,
                 lane->type == POP_F32 ? "became NaN"
                 : lane->place ? "was given a place that does not exist; use POP_NONE for nowhere"
                 : lane->state_count ? "was given a value that is not one of its states"
                                     : "would wrap around; give it a wider type");
}

/* In waves, so that the events that wait to be put in order are never many. */
static void run_for_listener(schedule *job, uint32_t count, uint32_t workers) {
    pop_journal journals[POP_MAX_THREADS];
    memset(journals, 0, workers * sizeof *journals);
    job->pass.journals = journals;
    for (uint32_t wave = 128 * workers; count && job->first_fault == UINT64_MAX;) {
        wave = wave < count ? wave : count;
        pop_parallel_for(workers, wave, 1 + wave / (16 * workers), run_blocks, job);
        pop_journals_deliver(job->pass.sim, journals, workers);
        job->blocks += wave;
        count -= wave;
    }
    job->pass.journals = NULL;
}

/* What the first block changes is a guess at what the rest will. Returns how many blocks are left.
 */
static uint32_t touch_written_lanes(schedule *job, uint32_t count) {
    const pop_sim *sim = job->pass.sim;
    run_blocks(job, 0, 1, 0);
    pop_table_touch(sim, pop_sim_table(sim, job->pass.kernel->table), job->changed);
    job->blocks++;
    return count - 1;
}

static void run_busy_blocks(schedule *job, pop_pass_memo *memo) {
    const pop_sim *sim = job->pass.sim;
    uint32_t count = list_blocks(job, memo);
    if (count > 1 && !memo->has_run && !job->pass.kernel->select && !pop_sim_has_listener(sim))
        count = touch_written_lanes(job, count);
    memo->has_run = true;
    /* Only timing tells a heavy kernel from a light one, and so whether threads would pay. */
    uint32_t workers = pop_sim_workers(sim, memo->block_nanoseconds * count);
    bool timed = count > 1 && sim->options.threads > 1 && memo->calls++ % 4 == 0;
    double start = timed ? pop_seconds() : 0;
    if (pop_sim_has_listener(sim))
        run_for_listener(job, count, workers);
    else
        pop_parallel_for(workers, count, 1 + count / (16 * workers), run_blocks, job);
    if (timed)
        memo->block_nanoseconds =
            (pop_seconds() - start) * 1e9 * (workers > 1 ? 0.75 * workers : 1) / count;
}

static void run_pairs(schedule *job, uint32_t part) {
    pop_outcome outcome = pop_pass_run_pairs(&job->pass, part);
    job->changed = outcome.changed;
    if (outcome.fault)
        job->first_fault = (uint64_t)outcome.row << 32 | outcome.fault;
}

static void run(pop_sim *sim, pop_kernel kernel) {
    POP_TIME_PHASE(sim, pop_sim_part(sim, kernel.part)->id);
    const pop_part *part = pop_sim_part(sim, kernel.part);
    pop_table *table = pop_sim_table(sim, part->kernel.table);
    pop_pass_memo *memo = &sim->passes[kernel.part];
    if (pop_failed(sim) || !pop_sim_expect_no_borrows(sim, "pop_run") ||
        !pop_sim_reserve(sim, &memo->busy, pop_table_blocks(table)))
        return;
    schedule job = {
        .pass = {.sim = sim,
                 .table = table,
                 .kernel = &part->kernel,
                 .memo = memo,
                 .frame = {.views = sim->head.views,
                           .params = sim->params.data,
                           .globals = sim->globals.data,
                           .tick = sim->head.tick,
                           .extent = sim->head.extent},
                 .vector_from = memo->single_row_seconds > 0
                                    ? memo->vector_row_seconds / memo->single_row_seconds
                                    : 0},
        .first_fault = UINT64_MAX};
    uint64_t use = pop_sim_count_use(sim, kernel.part);
    for (uint32_t draw = 0; draw < part->kernel.draw_count; draw++) {
        uint64_t key[2];
        pop_sim_derive_key(sim, memo->purposes[draw], use, key);
        job.pass.frame.keys[draw] = pop_words_from(key[0]);
        job.pass.frame.lead_keys[draw] = pop_words_from(key[1]);
    }
    if (sim->device && part->kernel.pairs) {
        pop_device_run_pairs(&job.pass, kernel.part, report_fault);
        return;
    }
    if (sim->device) {
        pop_device_enter(sim, part->kernel.table, &job.pass.frame);
        if (pop_sim_has_listener(sim))
            pop_device_report_events(sim, kernel.part, job.pass.frame, report_fault);
        pop_device_run(sim, kernel.part, &job.pass.frame, report_fault,
                       (pop_launch){.items = table->view->rows});
        return;
    }
    pop_sim_bring_home(sim);
    if (table->dual_lanes && !pop_pass_copy_duals(sim, table))
        return;

    if (part->kernel.pairs)
        run_pairs(&job, kernel.part);
    else
        run_busy_blocks(&job, memo);

    if (job.first_fault != UINT64_MAX)
        report_fault(sim, kernel.part, (uint32_t)job.first_fault,
                     (uint32_t)(job.first_fault >> 32));
    uint32_t forbidden = job.changed & ~table->view->writable;
    if (forbidden)
        pop_lane_expect_writable(
            sim, pop_lane_handle(sim->def, part->kernel.table, (uint32_t)__builtin_ctz(forbidden)));
}

void pop_run(pop_sim *sim, pop_kernel kernel) {
    pop_sim_keep_given(sim);
    run(sim, kernel);
    pop_sim_keep_given(sim);
}

void pop_pass_init(pop_sim *sim, uint32_t part) {
    const pop_kernel_def *kernel = &pop_sim_part(sim, part)->kernel;
    uint64_t within = pop_hash_name(pop_sim_part(sim, part)->id, sim->name_hashes[kernel->table]);
    for (uint32_t draw = 0; draw < kernel->draw_count; draw++)
        sim->passes[part].purposes[draw] = pop_hash_name(kernel->draws[draw], within);
    sim->passes[part].block_nanoseconds = 1000;
}

void pop_passes_forget(pop_sim *sim) {
    for (uint32_t part = 0; part < sim->part_count; part++) {
        pop_buffer_free(&sim->heap, &sim->passes[part].busy);
        sim->passes[part].seen = 0;
        sim->passes[part].has_run = false;
    }
}
