/* pop_pick_winners and pop_mark_winners. */
#include "base/parallel.h"
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "phase/crowd_shared.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

enum { LARGE_WORLD = 1 << 16 };

typedef struct {
    const pop_roll *roll;
    pop_words key;
    uint32_t *priorities; /**< by slot plus 1, after a 0 for nobody */
    uint32_t *best;       /**< for each place, the slot that leads plus `bias` */
    uint32_t bias;
    uint8_t *mask;
} contest;

static void draw_scattered(const contest *job, pop_batch batch) {
    uint64_t keys[POP_BLOCK_ROWS];
    uint32_t drawn[POP_BLOCK_ROWS];
    if (!batch.count)
        return;
    for (uint32_t i = 0; i < batch.count; i++)
        keys[i] = pop_agent_key(job->roll->table, batch.slots[i]);
    job->roll->loops->priorities(job->key, keys, 0, batch.count, drawn);
    for (uint32_t i = 0; i < batch.count; i++)
        job->priorities[batch.slots[i] + 1] = drawn[i];
}

static void draw_priorities(void *context, uint32_t first, uint32_t end,
                            POP_UNUSED uint32_t worker) {
    const contest *job = context;
    const pop_table *table = job->roll->table;
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = pop_roll_batch(job->roll, nth);
        uint32_t span = batch.count ? batch.slots[batch.count - 1] - batch.slots[0] + 1 : 0;
        if (span < 2 * batch.count)
            job->roll->loops->priorities(job->key, table->view->keys, batch.slots[0], span,
                                         job->priorities + 1 + batch.slots[0]);
        else
            draw_scattered(job, batch);
    }
}

static void compete(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const contest job = *(const contest *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        pop_batch_prefetch(batch, i, job.best);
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

typedef struct {
    uint64_t *visited, *shared; /**< a bit for each place */
} census;

static void note_sharing(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const census job = *(const census *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        const uint32_t word = batch.places[i] / 64;
        const uint64_t bit = (uint64_t)1 << batch.places[i] % 64;
        if (job.visited[word] & bit)
            job.shared[word] |= bit;
        job.visited[word] |= bit;
    }
}

static void mark_all(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const contest job = *(const contest *)context;
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = pop_roll_batch(job.roll, nth);
        for (uint32_t i = 0; i < batch.count; i++)
            job.mask[batch.slots[i]] = 1;
    }
}

/* On a large and thinly peopled world most win unopposed. Bits tell which, and stay in the cache
 * where a table of leaders would not. */
static void excuse_the_lonely(contest *job, pop_roll *roll) {
    static const pop_memo_kind kind = {sizeof(pop_buffer), 1};
    const size_t words = roll->place_count / 64 + 1;
    if (roll->sim->options.plain || roll->place_count < LARGE_WORLD ||
        roll->total > roll->place_count / 8 || roll->total < words / 4)
        return;
    pop_buffer *bits = pop_sim_memo(roll->sim, &kind, 0);
    if (!bits || !pop_sim_reserve(roll->sim, bits, 2 * words * sizeof(uint64_t)))
        return;
    uint64_t *visited = memset(bits->data, 0, 2 * words * sizeof(uint64_t));
    pop_roll_visit(roll, note_sharing, &(census){visited, visited + words});
    pop_parallel_for(pop_sim_workers(roll->sim, 0.5 * roll->total), roll->chosen->busy_count, 16,
                     mark_all, job);
    pop_roll_narrow(roll, visited + words);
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
    pop_roll *roll = pop_roll_take(sim, crowd, 0, NULL);
    if (!(job.roll = roll))
        return;
    job.best = scratch->table.data;
    job.mask = sim->head.views[mask.part].lanes[mask.index];
    excuse_the_lonely(&job, roll);
    if (!hold(&job, scratch))
        return;
    pop_parallel_for(pop_sim_workers(sim, job.roll->total), job.roll->chosen->busy_count, 16,
                     mark_winners, &job);
    pop_crowd_scratch_clear(job.roll, scratch);
}
