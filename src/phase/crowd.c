#include "phase/crowd.h"

#include "base/parallel.h"
#include "store/memo.h"

#include <stdatomic.h>
#include <string.h>

/* With fewer places than this for each agent, a sweep over them is quicker than the roll. A lane's
 * list of places costs more, since one thread keeps it and stamps its blocks. */
enum { CROWDED_SCRATCH = 16, CROWDED_LANE = 64 };

pop_roll *pop_roll_open(pop_sim *sim, pop_crowd crowd, uint32_t role, const uint64_t *wanted) {
    static const pop_memo_kind rolls = POP_MEMO_KIND(pop_roll, sim);
    pop_roll *roll = pop_sim_memo(sim, &rolls, role);
    const pop_selection *chosen = pop_select(
        sim, crowd.lane, crowd.everyone ? POP_SELECT_ALL : POP_SELECT_EQUAL, crowd.value, role);
    const pop_selection *grounds = crowd.everywhere
                                       ? NULL
                                       : pop_select(sim, crowd.ground, POP_SELECT_EQUAL,
                                                    crowd.ground_value, POP_GROUND_ROLE + role);
    if (pop_failed(sim))
        return NULL;
    pop_lane_bring_home(sim, crowd.place);
    *roll = (pop_roll){.places = roll->places,
                       .slots = roll->slots,
                       .counts = roll->counts,
                       .sim = sim,
                       .loops = POP_CHOOSE_VARIANT(pop_crowd_loops, sim->isa),
                       .chosen = chosen,
                       .table = pop_sim_table(sim, crowd.place.part),
                       .place = crowd.place,
                       .place_count = pop_place_count(sim, crowd.place),
                       .grounds = grounds ? grounds->bits.data : NULL,
                       .wanted = wanted,
                       .astray = POP_NONE};
    return roll;
}

static void note_astray(pop_roll *roll, pop_batch batch) {
    uint32_t i = 0;
    while (batch.places[i] + 1 <= roll->place_count)
        i++;
    pop_lower_to(&roll->astray, batch.slots[i]);
}

static void keep_places(const pop_roll *roll, const uint64_t *bits, pop_batch *batch) {
    batch->count = roll->loops->keep_marked(batch->places, batch->slots, batch->count, bits);
}

void pop_roll_read(pop_roll *roll, uint32_t nth, pop_batch *batch) {
    uint32_t *places = batch->places, *slots = batch->slots;
    uint32_t count = batch->count = pop_selection_list(roll->chosen, nth, slots);
    bool anywhere;
    bool astray = roll->loops->gather(roll->table->view->lanes[roll->place.index], slots, count,
                                      places, &anywhere) > roll->place_count;
    if (astray)
        note_astray(roll, *batch);
    if (astray || !anywhere)
        count = roll->loops->keep_range(places, slots, count, 0, roll->place_count, places, slots);
    batch->count = count;
    if (roll->grounds)
        keep_places(roll, roll->grounds, batch);
    if (roll->wanted)
        keep_places(roll, roll->wanted, batch);
}

bool pop_roll_check(pop_roll *roll) {
    if (roll->astray != POP_NONE)
        pop_crowd_refuse_place(roll->sim, roll->place, (uint32_t)roll->astray);
    return !pop_failed(roll->sim);
}

static void take_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    pop_roll *roll = context;
    uint32_t places[POP_LISTED_ROWS], slots[POP_LISTED_ROWS];
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch read = {places, slots, 0};
        pop_roll_read(roll, nth, &read);
        ((uint32_t *)roll->counts.data)[nth] = read.count;
        pop_batch kept = pop_roll_batch(roll, nth);
        memcpy(kept.places, places, read.count * sizeof *places);
        memcpy(kept.slots, slots, read.count * sizeof *slots);
    }
}

/* To a power of two, so that a growing crowd seldom moves its arrays. */
static bool reserve_words(pop_sim *sim, pop_buffer *buffer, size_t count) {
    return pop_sim_reserve(sim, buffer, sizeof(uint32_t) << (64 - __builtin_clzll(count | 15)));
}

static void count_roll(pop_roll *roll) {
    roll->total = 0;
    for (uint32_t nth = 0; nth < roll->chosen->busy_count; nth++)
        roll->total += pop_roll_batch(roll, nth).count;
}

pop_roll *pop_roll_take(pop_sim *sim, pop_crowd crowd, uint32_t role, const uint64_t *wanted) {
    pop_roll *roll = pop_roll_open(sim, crowd, role, wanted);
    if (!roll || !reserve_words(sim, &roll->places, roll->chosen->total) ||
        !reserve_words(sim, &roll->slots, roll->chosen->total) ||
        !reserve_words(sim, &roll->counts, roll->chosen->busy_count))
        return NULL;
    uint32_t blocks = roll->chosen->busy_count;
    pop_parallel_for(pop_sim_workers(sim, roll->chosen->total + 30.0 * blocks), blocks, 16,
                     take_blocks, roll);
    count_roll(roll);
    return pop_roll_check(roll) ? roll : NULL;
}

static void narrow_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_roll *roll = context;
    for (uint32_t nth = first; nth < end; nth++) {
        pop_batch batch = pop_roll_batch(roll, nth);
        keep_places(roll, roll->wanted, &batch);
        ((uint32_t *)roll->counts.data)[nth] = batch.count;
    }
}

void pop_roll_narrow(pop_roll *roll, const uint64_t *wanted) {
    roll->wanted = wanted;
    pop_parallel_for(pop_sim_workers(roll->sim, roll->total), roll->chosen->busy_count, 16,
                     narrow_blocks, roll);
    count_roll(roll);
}

typedef struct {
    const pop_roll *roll;
    pop_visitor *visit;
    void *context;
    uint32_t width; /**< of each owner's range */
} tour;

static void visit_ranges(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const tour *job = context;
    const pop_roll *roll = job->roll;
    uint32_t places[POP_BLOCK_ROWS], slots[POP_BLOCK_ROWS];
    for (uint32_t owner = first; owner < end; owner++)
        for (uint32_t nth = 0; nth < roll->chosen->busy_count; nth++) {
            pop_batch batch = pop_roll_batch(roll, nth);
            if (owner > 0 || job->width < roll->place_count)
                batch = (pop_batch){places, slots,
                                    roll->loops->keep_range(batch.places, batch.slots, batch.count,
                                                            owner * job->width, job->width, places,
                                                            slots)};
            job->visit(job->context, batch, owner);
        }
}

void pop_roll_visit(const pop_roll *roll, pop_visitor *visit, void *context) {
    uint32_t owners = pop_sim_workers(roll->sim, roll->total);
    owners = owners < POP_MOST_OWNERS ? owners : POP_MOST_OWNERS;
    tour job = {roll, visit, context, (roll->place_count / owners / 64 + 1) * 64};
    pop_parallel_for(owners, owners, 1, visit_ranges, &job);
}

pop_crowd_scratch *pop_crowd_scratch_for(pop_sim *sim, pop_lane place) {
    static const pop_memo_kind kind = {sizeof(pop_crowd_scratch),
                                       sizeof(pop_crowd_scratch) / sizeof(pop_buffer)};
    pop_crowd_scratch *scratch = pop_sim_memo(sim, &kind, 0);
    size_t places = pop_sim_table(sim, pop_place_part(sim, place))->capacity;
    bool fits = scratch && pop_sim_reserve(sim, &scratch->table, (places + 1) * sizeof(uint32_t)) &&
                pop_sim_reserve(sim, &scratch->bits, (places / 64 + 1) * sizeof(uint64_t));
    return fits ? scratch : NULL;
}

uint32_t *pop_crowd_scratch_rows(const pop_roll *roll, pop_crowd_scratch *scratch, uint32_t which) {
    size_t bytes = ((size_t)roll->table->capacity + 1) * sizeof(uint32_t);
    return pop_sim_reserve(roll->sim, &scratch->rows[which], bytes) ? scratch->rows[which].data
                                                                    : NULL;
}

typedef struct {
    uint32_t *table;
    uint64_t *bits; /**< or NULL */
    uint32_t empty;
} wiping;

static void wipe_listed(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const wiping job = *(const wiping *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        job.table[batch.places[i]] = 0;
        job.bits[batch.places[i] / 64] = 0;
    }
}

/* `empty` is 0 or POP_NONE, so all its bytes are alike. */
static void wipe_range(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const wiping *job = context;
    memset(job->table + first, (uint8_t)job->empty, (size_t)(end - first) * sizeof(uint32_t));
}

static bool is_crowded(const pop_roll *roll, uint32_t places_each) {
    return roll->place_count / places_each < roll->total || roll->sim->options.plain;
}

static void wipe_all(const pop_roll *roll, wiping job) {
    pop_parallel_for(pop_sim_workers(roll->sim, 0.06 * roll->place_count), roll->place_count,
                     1 << 15, wipe_range, &job);
}

void pop_crowd_scratch_clear(const pop_roll *roll, pop_crowd_scratch *scratch) {
    wiping job = {scratch->table.data, scratch->bits.data, 0};
    if (!is_crowded(roll, CROWDED_SCRATCH)) {
        pop_roll_visit(roll, wipe_listed, &job);
        return;
    }
    wipe_all(roll, job);
    memset(job.bits, 0, (roll->place_count / 64 + 1) * sizeof(uint64_t));
}

/* The places of a lane that may not be empty, while it is known. */
typedef struct {
    pop_buffer places;
    uint32_t count, empty;
    uint64_t seen;
} written;

static void empty_sparse_lane(const pop_roll *roll, pop_lane lane, written *last) {
    pop_sim *sim = roll->sim;
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t *blocks, *values = table->view->lanes[lane.index], *places = last->places.data;
    uint32_t changed = pop_table_changed_blocks(sim, table, 1u << lane.index, last->seen, &blocks);
    for (uint32_t i = 0; i < changed; i++) {
        pop_table_fill(table, lane.index, blocks[i] * POP_BLOCK_ROWS,
                       pop_table_block_rows(table, blocks[i]), last->empty);
        pop_table_stamps(table, blocks[i])[lane.index] = sim->head.clock;
    }
    for (uint32_t i = 0; i < last->count; i++) {
        values[places[i]] = last->empty;
        pop_table_stamps(table, places[i] / POP_BLOCK_ROWS)[lane.index] = sim->head.clock;
    }
    last->count = 0;
    for (uint32_t nth = 0; nth < roll->chosen->busy_count; nth++) {
        pop_batch batch = pop_roll_batch(roll, nth);
        for (uint32_t i = 0; i < batch.count; i++) {
            places[last->count++] = batch.places[i];
            pop_table_stamps(table, batch.places[i] / POP_BLOCK_ROWS)[lane.index] = sim->head.clock;
        }
    }
    last->seen = pop_sim_mark_time(sim);
}

uint32_t *pop_roll_start_lane(const pop_roll *roll, pop_lane lane, uint32_t empty) {
    static const pop_memo_kind kind = POP_MEMO_KIND(written, count);
    pop_sim *sim = roll->sim;
    const pop_table *table = pop_sim_table(sim, lane.part);
    pop_lane_bring_home(sim, lane);
    if (is_crowded(roll, CROWDED_LANE)) {
        wipe_all(roll, (wiping){table->view->lanes[lane.index], NULL, empty});
        pop_table_stamp_all(sim, table, lane.index);
    } else {
        written *last = pop_sim_memo(sim, &kind, pop_lane_key(lane));
        if (!last || !reserve_words(sim, &last->places, roll->total))
            return NULL;
        last->seen = last->empty == empty ? last->seen : 0;
        last->empty = empty;
        empty_sparse_lane(roll, lane, last);
    }
    return table->view->lanes[lane.index];
}
