/* A stable counting sort of a crowd by place. A place gets its run of the sorted slots when its
 * first occupant comes up, so nothing sweeps over the empty ones. */
#include "base/parallel.h"
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "phase/crowd_shared.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

typedef struct {
    uint32_t start; /**< plus 1, so that 0 means no run yet */
    uint32_t count;
} run;

struct pop_occupancy {
    pop_buffer runs;          /**< for each place */
    pop_buffer slots, places; /**< sorted */
    uint32_t place_count, total;
    struct {
        _Alignas(64) uint32_t next;
    } owners[POP_MOST_OWNERS];
};

static void count_occupants(void *context, pop_batch batch, uint32_t owner) {
    pop_occupancy *sorted = context;
    for (uint32_t i = 0; i < batch.count; i++)
        ((run *)sorted->runs.data)[batch.places[i]].count++;
    sorted->owners[owner].next += batch.count;
}

static void place_occupants(void *context, pop_batch batch, uint32_t owner) {
    pop_occupancy *sorted = context;
    uint32_t next = sorted->owners[owner].next, *slots = sorted->slots.data,
             *places = sorted->places.data;
    for (uint32_t i = 0; i < batch.count; i++) {
        run *here = (run *)sorted->runs.data + batch.places[i];
        uint32_t first = -(uint32_t)!here->start, start = here->start | ((next + 1) & first);
        uint32_t before = here->count & ~first;
        next += here->count & first;
        *here = (run){start, before + 1};
        slots[start - 1 + before] = batch.slots[i];
        places[start - 1 + before] = batch.places[i];
    }
    sorted->owners[owner].next = next;
}

static void forget_runs(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_occupancy *sorted = context;
    const uint32_t *places = sorted->places.data;
    for (uint32_t i = first; i < end; i++)
        if (i == 0 || places[i] != places[i - 1])
            ((run *)sorted->runs.data)[places[i]] = (run){0, 0};
}

static const pop_occupancy *sort(const pop_roll *roll, uint64_t key) {
    static const pop_memo_kind kind = POP_MEMO_KIND(pop_occupancy, place_count);
    pop_sim *sim = roll->sim;
    pop_occupancy *sorted = pop_sim_memo(sim, &kind, key);
    size_t room = pop_sim_table(sim, pop_place_part(sim, roll->place))->capacity;
    if (!sorted || !pop_sim_reserve(sim, &sorted->runs, room * sizeof(run)) ||
        !pop_sim_reserve(sim, &sorted->slots, roll->table->capacity * sizeof(uint32_t)) ||
        !pop_sim_reserve(sim, &sorted->places, roll->table->capacity * sizeof(uint32_t)))
        return NULL;
    pop_parallel_for(pop_sim_workers(sim, sorted->total), sorted->total, 1 << 14, forget_runs,
                     sorted);
    memset(sorted->owners, 0, sizeof sorted->owners);
    pop_roll_visit(roll, count_occupants, sorted);
    sorted->place_count = roll->place_count;
    sorted->total = 0;
    for (uint32_t owner = 0; owner < POP_MOST_OWNERS; owner++) {
        uint32_t count = sorted->owners[owner].next;
        sorted->owners[owner].next = sorted->total;
        sorted->total += count;
    }
    pop_roll_visit(roll, place_occupants, sorted);
    return sorted;
}

const pop_occupancy *pop_sort_by_place(pop_sim *sim, pop_crowd crowd) {
    POP_TIME_PHASE(sim, "sort_by_place");
    const pop_roll *roll =
        pop_crowds_expect(sim, __func__, &crowd, 1) ? pop_roll_take(sim, crowd, 0, NULL) : NULL;
    return roll ? sort(roll, pop_lane_key(crowd.place)) : NULL;
}

pop_occupants pop_occupants_at(const pop_occupancy *occupancy, uint32_t place) {
    if (!occupancy || place >= occupancy->place_count)
        return (pop_occupants){NULL, 0};
    run here = ((const run *)occupancy->runs.data)[place];
    return (pop_occupants){
        (const uint32_t *)occupancy->slots.data + (here.start - (here.start != 0)), here.count};
}

uint32_t pop_pick_occupant(const pop_occupancy *occupancy, uint32_t place, pop_stream *stream) {
    pop_occupants here = pop_occupants_at(occupancy, place);
    pop_draw draw = pop_next(stream);
    return here.count ? here.slots[pop_below(draw, here.count)] : POP_NONE;
}

typedef struct {
    const pop_occupancy *sorted;
    const pop_roll *crowd;
    pop_roll *askers;
    pop_words key;
    uint32_t lane;
} picking;

static void pick_mates(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const picking *job = context;
    const pop_table *table = job->askers->table;
    uint32_t places[POP_LISTED_ROWS], slots[POP_LISTED_ROWS],
        *mates = table->view->lanes[job->lane];
    for (uint32_t nth = first; nth < end; nth++) {
        for (uint32_t i = pop_selection_list(job->askers->chosen, nth, slots); i--;)
            mates[slots[i]] = POP_NONE;
        pop_table_stamps(table, slots[0] / POP_BLOCK_ROWS)[job->lane] =
            job->askers->sim->head.clock;
        pop_batch batch = {places, slots, 0};
        pop_roll_read(job->askers, nth, &batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            pop_occupants here = pop_occupants_at(job->sorted, places[i]);
            bool among = pop_roll_place_of(job->crowd, table, slots[i]) == places[i];
            mates[slots[i]] = pop_pick_mate(job->key, pop_agent_key(table, slots[i]), here.slots,
                                            here.count, among ? slots[i] : POP_NONE);
        }
    }
}

void pop_pick_mates(pop_sim *sim, pop_crowd crowd, pop_crowd askers, pop_lane mates,
                    pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_mates");
    const pop_crowd crowds[] = {crowd, askers};
    picking job = {.key = pop_bits(pop_next(stream)), .lane = mates.index};
    if (!pop_crowds_expect(sim, __func__, crowds, 2) ||
        !pop_crowds_expect_result(sim, __func__, crowds, 2, mates, askers.place.part, 1 << POP_U32))
        return;
    if (sim->device) {
        pop_device_pick_mates(sim, crowds, mates, job.key);
        return;
    }
    job.crowd = pop_roll_take(sim, crowd, 0, NULL);
    job.sorted = job.crowd ? sort(job.crowd, UINT64_MAX) : NULL;
    job.askers = pop_roll_open(sim, askers, 1, NULL);
    if (!job.askers)
        return;
    pop_lane_bring_home(sim, mates);
    pop_parallel_for(pop_sim_workers(sim, 8.0 * job.askers->chosen->total),
                     job.askers->chosen->busy_count, 4, pick_mates, &job);
    pop_roll_check(job.askers);
}
