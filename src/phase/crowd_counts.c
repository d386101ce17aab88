/* pop_count_per_place and pop_count_mates. */
#include "base/parallel.h"
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "store/phase_times.h"

#include <string.h>

static void count_batch(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    uint32_t *counts = context;
    for (uint32_t i = 0; i < batch.count; i++)
        counts[batch.places[i]]++;
}

void pop_count_per_place(pop_sim *sim, pop_crowd crowd, pop_lane counts) {
    POP_TIME_PHASE(sim, "count_per_place");
    if (!pop_crowds_expect(sim, __func__, &crowd, 1) ||
        !pop_crowds_expect_result(sim, __func__, &crowd, 1, counts,
                                  pop_place_part(sim, crowd.place), 1 << POP_U32))
        return;
    if (sim->device) {
        pop_device_count_per_place(sim, crowd, counts);
        return;
    }
    const pop_roll *roll = pop_roll_take(sim, crowd, 0, NULL);
    uint32_t *values = roll ? pop_roll_start_lane(roll, counts, 0) : NULL;
    if (values)
        pop_roll_visit(roll, count_batch, values);
}

/* The bits stay in the cache when the table does not, and most askers need look no further. */
static void count_and_mark(void *context, pop_batch batch, uint32_t owner) {
    const pop_crowd_scratch *scratch = context;
    uint64_t *bits = scratch->bits.data;
    count_batch(scratch->table.data, batch, owner);
    for (uint32_t i = 0; i < batch.count; i++)
        bits[batch.places[i] / 64] |= (uint64_t)1 << batch.places[i] % 64;
}

typedef struct {
    const pop_roll *crowd;
    pop_roll *askers;
    const uint32_t *totals;
    pop_lane lane;
} reading;

static void read_counts(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const reading *job = context;
    const pop_table *table = job->askers->table;
    uint32_t places[POP_LISTED_ROWS], slots[POP_LISTED_ROWS];
    _Alignas(64) uint32_t counts[POP_BLOCK_ROWS];
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = {places, slots, 0};
        pop_roll_read(job->askers, nth, &batch);
        memset(counts, 0, sizeof counts);
        for (uint32_t i = 0; i < batch.count; i++)
            places[i] = job->totals[places[i]] -
                        (pop_roll_place_of(job->crowd, table, slots[i]) == places[i]);
        for (uint32_t i = 0; i < batch.count; i++)
            counts[slots[i] % POP_BLOCK_ROWS] = places[i];
        pop_lane_replace_block(job->askers->sim, job->lane,
                               pop_selection_block(job->askers->chosen, nth).block, counts);
    }
}

void pop_count_mates(pop_sim *sim, pop_crowd crowd, pop_lane place, pop_lane counts) {
    POP_TIME_PHASE(sim, "count_mates");
    const pop_crowd crowds[] = {crowd, pop_all_at(place)};
    if (!pop_crowds_expect(sim, __func__, crowds, 2) ||
        !pop_crowds_expect_result(sim, __func__, crowds, 2, counts, place.part, 1 << POP_U32))
        return;
    if (sim->device) {
        pop_device_count_mates(sim, crowds, counts);
        return;
    }
    pop_crowd_scratch *scratch = pop_crowd_scratch_for(sim, place);
    const pop_roll *roll = pop_roll_take(sim, crowd, 0, NULL);
    pop_roll *askers = roll ? pop_roll_open(sim, crowds[1], 1, scratch->bits.data) : NULL;
    if (!askers)
        return;
    pop_lane_bring_home(sim, counts);
    pop_roll_visit(roll, count_and_mark, scratch);
    uint32_t blocks = askers->chosen->busy_count;
    pop_parallel_for(pop_sim_workers(sim, askers->chosen->total + 100.0 * blocks), blocks, 8,
                     read_counts, &(reading){roll, askers, scratch->table.data, counts});
    pop_crowd_scratch_clear(roll, scratch);
    pop_roll_check(askers);
}
