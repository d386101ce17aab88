/* pop_pick_winners and pop_mark_winners. */
#include "base/parallel.h"
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "phase/crowd_shared.h"
#include "store/phase_times.h"

typedef struct {
    const pop_roll *roll;
    pop_words key;
    uint32_t *priorities; /**< by slot plus 1, after a 0 for nobody */
    uint32_t *best;       /**< for each place, the slot that leads plus `bias` */
    uint32_t bias;
    uint8_t *mask;
} contest;

static void draw_priorities(void *context, uint32_t first, uint32_t end,
                            POP_UNUSED uint32_t worker) {
    const contest *job = context;
    const pop_table *table = job->roll->table;
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = pop_roll_batch(job->roll, nth);
        uint32_t span = batch.count ? batch.slots[batch.count - 1] - batch.slots[0] + 1 : 0;
        if (span < 12 * batch.count)
            job->roll->loops->priorities(job->key, table->view->keys, batch.slots[0], span,
                                         job->priorities + 1 + batch.slots[0]);
        else
            for (uint32_t i = 0; i < batch.count; i++)
                job->priorities[batch.slots[i] + 1] =
                    pop_priority(job->key, pop_agent_key(table, batch.slots[i]));
    }
}

static void compete(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    enum { AHEAD = 32 };
    const contest job = *(const contest *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        __builtin_prefetch(&job.best[batch.places[i + AHEAD < batch.count ? i + AHEAD : i]], 1);
        uint32_t *best = &job.best[batch.places[i]], leader = *best, slot = batch.slots[i];
        uint32_t wins = -(uint32_t)(job.priorities[slot + 1] >=
                                    job.priorities[(uint32_t)(leader + 1 - job.bias)]);
        *best = leader ^ ((leader ^ (slot + job.bias)) & wins);
    }
}

static bool hold(contest *job, pop_crowd_scratch *scratch) {
    job->priorities = pop_crowd_scratch_rows(job->roll, scratch, 0);
    if (!job->priorities)
        return false;
    job->priorities[0] = 0;
    pop_parallel_for(pop_sim_workers(job->roll->sim, job->roll->total),
                     job->roll->chosen->busy_count, 16, draw_priorities, job);
    pop_roll_visit(job->roll, compete, job);
    return true;
}

void pop_pick_winners(pop_sim *sim, pop_crowd crowd, pop_lane winners, pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_winners");
    contest job = {.key = pop_bits(pop_next(stream))};
    if (!pop_crowds_expect(sim, __func__, &crowd, 1) ||
        !pop_crowds_expect_result(sim, __func__, &crowd, 1, winners,
                                  pop_place_part(sim, crowd.place), 1 << POP_U32))
        return;
    if (sim->device) {
        pop_device_winners(sim, crowd, winners, job.key);
        return;
    }
    pop_crowd_scratch *scratch = pop_crowd_scratch_for(sim, crowd.place);
    job.roll = pop_roll_take(sim, crowd, 0, NULL);
    job.best = job.roll ? pop_roll_start_lane(job.roll, winners, POP_NONE) : NULL;
    if (job.best)
        hold(&job, scratch);
}

static void mark_winners(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const contest job = *(const contest *)context;
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = pop_roll_batch(job.roll, nth);
        for (uint32_t i = 0; i < batch.count; i++)
            job.mask[batch.slots[i]] = job.best[batch.places[i]] == batch.slots[i] + 1;
    }
}

void pop_mark_winners(pop_sim *sim, pop_crowd crowd, pop_lane mask, pop_stream *stream) {
    POP_TIME_PHASE(sim, "mark_winners");
    contest job = {.key = pop_bits(pop_next(stream)), .bias = 1};
    if (!pop_crowds_expect(sim, __func__, &crowd, 1) ||
        !pop_crowds_expect_result(sim, __func__, &crowd, 1, mask, crowd.place.part, 1 << POP_U8))
        return;
    if (sim->device) {
        pop_device_winners(sim, crowd, mask, job.key);
        return;
    }
    pop_fill_living(sim, mask, 0);
    pop_crowd_scratch *scratch = pop_crowd_scratch_for(sim, crowd.place);
    job.roll = pop_roll_take(sim, crowd, 0, NULL);
    if (!job.roll)
        return;
    job.best = scratch->table.data;
    job.mask = sim->head.views[mask.part].lanes[mask.index];
    if (!hold(&job, scratch))
        return;
    pop_parallel_for(pop_sim_workers(sim, job.roll->total), job.roll->chosen->busy_count, 16,
                     mark_winners, &job);
    pop_crowd_scratch_clear(job.roll, scratch);
}
