/* pop_spawn_where. The nth newborn's slot and id follow from n alone, so once each block's litters
 * are added up the blocks are independent. */
#include "base/parallel.h"
#include "phase/births_shared.h"
#include "phase/crowd_device.h"
#include "phase/evictions.h"
#include "phase/population.h"
#include "phase/selection.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

typedef struct {
    const pop_sim *sim;
    const pop_selection *parents;
    pop_table *from, *into;
    pop_lane litter;
    pop_heritage heritage;
    uint64_t *born_before; /**< for each busy block */
} births;

enum { BROOD = 512 };

/* Newborns that are yet to be written. */
typedef struct {
    uint32_t parents[BROOD];
    uint64_t keys[BROOD];
    uint32_t count, born_before;
} brood;

static uint32_t litter_of(const births *job, uint32_t parent) {
    return (uint32_t)pop__load(job->from->view->lanes[job->litter.index], job->litter.type, parent);
}

static void add_litters(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const births *job = context;
    uint32_t parents[POP_LISTED_ROWS];
    for (uint32_t nth = first; nth < end; nth++) {
        uint64_t total = 0;
        for (uint32_t i = pop_selection_list(job->parents, nth, parents); i--;)
            total += litter_of(job, parents[i]);
        job->born_before[nth] = total;
    }
}

#define INHERIT(type)                                                        \
    if (source)                                                              \
        for (uint32_t i = 0; i < count; i++)                                 \
            ((type *)values)[slots[i]] = ((const type *)source)[parents[i]]; \
    else                                                                     \
        for (uint32_t i = 0; i < count; i++)                                 \
        ((type *)values)[slots[i]] = (type)bits

static void inherit(const births *job, uint32_t lane, const uint32_t *parents,
                    const uint32_t *slots, uint32_t count) {
    void *values = job->into->view->lanes[lane];
    const void *source = job->heritage.sources[lane] == POP_NONE
                             ? NULL
                             : job->from->view->lanes[job->heritage.sources[lane]];
    int64_t bits = job->heritage.bits[lane];
    switch (job->into->lanes[lane].width) {
    case 1:
        INHERIT(uint8_t);
        break;
    case 2:
        INHERIT(uint16_t);
        break;
    case 4:
        INHERIT(uint32_t);
        break;
    default:
        INHERIT(uint64_t);
    }
}

/* Other workers may be stamping the same block. */
static void stamp(const births *job, const pop_table *table, uint32_t row, uint32_t entry) {
    __atomic_store_n(&pop_table_stamps(table, row / POP_BLOCK_ROWS)[entry], job->sim->head.clock,
                     __ATOMIC_RELAXED);
}

static void deliver(const births *job, brood *young) {
    const pop_table *into = job->into;
    uint32_t count = young->count, first = into->view->live + young->born_before;
    uint32_t *slots = (uint32_t *)pop_table_extra(into, POP_ORDER) + first;
    uint32_t rows = into->view->rows, *children = pop_table_extra(into, POP_CHILDREN);
    for (uint32_t i = first < rows ? rows - first : 0; i < count; i++)
        slots[i] = first + i;
    uint64_t *ids = pop_table_extra(into, POP_IDS), *keys = into->view->keys;
    uint64_t id = into->next_id + young->born_before;
    uint8_t *alive = into->view->alive;
    for (uint32_t i = 0, block = POP_NONE; i < count; i++) {
        uint32_t slot = slots[i];
        ids[slot] = id + i;
        keys[slot] = young->keys[i];
        alive[slot] = 1;
        if (children)
            children[slot] = 0;
        if (slot / POP_BLOCK_ROWS != block)
            stamp(job, into, slot, into->lane_count);
        block = slot / POP_BLOCK_ROWS;
    }
    for (uint32_t lane = 0; lane < into->part->lane_count; lane++)
        inherit(job, lane, young->parents, slots, count);
    young->born_before += count;
    young->count = 0;
}

static void bear_litters(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const births *job = context;
    const uint64_t *keys = job->from->view->keys;
    uint32_t parents[POP_LISTED_ROWS], *children = pop_table_extra(job->from, POP_CHILDREN);
    brood young;
    young.count = 0;
    young.born_before = (uint32_t)job->born_before[first];
    for (uint32_t nth = first; nth < end; nth++) {
        uint32_t count = pop_selection_list(job->parents, nth, parents);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t parent = parents[i], litter = litter_of(job, parent), elder = children[parent];
            uint64_t origin = pop_family_origin(keys[parent], job->heritage.lineage);
            children[parent] += litter;
            pop__store(job->from->view->lanes[job->litter.index], pop_type_size(job->litter.type),
                       parent, 0);
            for (uint32_t child = 0; child < litter; child++) {
                young.parents[young.count] = parent;
                young.keys[young.count] = pop_derive_agent_key(origin, elder + child);
                if (++young.count == BROOD)
                    deliver(job, &young);
            }
        }
        stamp(job, job->from, parents[0], job->litter.index);
    }
    deliver(job, &young);
}

/* Nothing that is only for viewing may reach the state. */
static uint32_t namesake(const births *job, uint32_t index) {
    const pop_part *parents = job->from->part;
    const pop_lane_def *lane = &job->into->part->lanes[index];
    for (uint32_t i = 0; i < parents->lane_count; i++) {
        const pop_lane_def *other = &parents->lanes[i];
        if ((other->kind != POP_VIEW || lane->kind == POP_VIEW) && !strcmp(other->id, lane->id))
            return i;
    }
    return POP_NONE;
}

static bool may_inherit(const births *job, uint32_t index, uint32_t source) {
    const pop_lane_def *lane = &job->into->part->lanes[index],
                       *other = &job->from->part->lanes[source];
    return other->type == lane->type && other->state_count == lane->state_count &&
           (!lane->state_count || other->states == lane->states) && other->place == lane->place &&
           job->from->refers[source] == job->into->refers[index];
}

static bool plan_lanes(pop_sim *sim, births *job, pop_traits traits) {
    const pop_part *into = job->into->part;
    for (uint32_t lane = 0; lane < into->lane_count; lane++) {
        uint32_t source = job->from == job->into ? lane : namesake(job, lane);
        job->heritage.sources[lane] = source == job->litter.index ? POP_NONE : source;
        job->heritage.bits[lane] = source == job->litter.index ? 0 : job->into->initial_bits[lane];
    }
    for (const struct pop_trait *trait = traits.traits; traits.count--; trait++) {
        if (pop_sim_table(sim, trait->lane.part) != job->into ||
            !pop_lane_encode(trait->lane, trait->value, &job->heritage.bits[trait->lane.index]) ||
            (trait->lane.place &&
             !pop__may_hold(sim, trait->lane, job->heritage.bits[trait->lane.index])))
            return pop_sim_fail(sim, POP_EMODEL, "a newborn of %s cannot have %.10g in %s_%s",
                                into->id, trait->value, pop_sim_part(sim, trait->lane.part)->id,
                                pop_sim_lane_def(sim, trait->lane)->id);
        job->heritage.sources[trait->lane.index] = POP_NONE;
    }
    for (uint32_t lane = 0; job->from != job->into && lane < into->lane_count; lane++) {
        uint32_t source = job->heritage.sources[lane];
        if (source != POP_NONE && !may_inherit(job, lane, source))
            return pop_sim_fail(sim, POP_EMODEL,
                                "%s_%s cannot be inherited from %s_%s, whose type differs; declare "
                                "them alike, or give a value with POP_BORN_WITH",
                                into->id, into->lanes[lane].id, job->from->part->id,
                                into->lanes[lane].id);
    }
    return true;
}

/* Returns how many will be born, once there is room for them. */
static uint32_t prepare(pop_sim *sim, births *job) {
    static const pop_memo_kind totals = {sizeof(pop_buffer), 1};
    pop_buffer *memory = pop_sim_memo(sim, &totals, 0);
    job->parents = pop_select(sim, job->litter, POP_SELECT_UNEQUAL, 0, 0);
    if (!job->parents || !job->parents->total ||
        !pop_sim_reserve(sim, memory, job->parents->busy_count * sizeof(uint64_t)))
        return 0;
    uint32_t blocks = job->parents->busy_count;
    job->born_before = memory->data;
    pop_parallel_for(pop_sim_workers(sim, job->parents->total + 20.0 * blocks), blocks, 32,
                     add_litters, job);
    uint64_t born = 0;
    for (uint32_t nth = 0; nth < blocks; nth++) {
        uint64_t here = job->born_before[nth];
        job->born_before[nth] = born;
        born += here;
    }
    return pop_population_expect_births(sim, job->from, job->into, born) ? (uint32_t)born : 0;
}

uint32_t pop_spawn_where(pop_sim *sim, pop_lane litter, pop_population into, pop_traits traits) {
    POP_TIME_PHASE(sim, "spawn_where");
    births job = {.sim = sim,
                  .from = pop_sim_table(sim, litter.part),
                  .into = pop_sim_table(sim, into.part),
                  .litter = litter,
                  .heritage.lineage = litter.part == into.part ? 0 : sim->name_hashes[litter.part]};
    if (job.from->part->kind != POP_POPULATION_PART || litter.type > POP_U32 || litter.state_count)
        pop_sim_fail(sim, POP_EMODEL,
                     "pop_spawn_where takes a u8, u16 or u32 lane of a population, not %s_%s",
                     job.from->part->id, pop_sim_lane_def(sim, litter)->id);
    if (!plan_lanes(sim, &job, traits) || !pop_table_expect_editable(sim, job.from) ||
        !pop_table_expect_editable(sim, job.into))
        return 0;
    if (job.into->is_place)
        pop_evictions_settle(sim, into.part);
    if (pop_device_takes_rows(sim, job.from) && pop_device_takes_rows(sim, job.into))
        return pop_device_spawn_where(sim, litter, into.part, &job.heritage);
    if (!pop_table_may_edit(sim, job.from) || !pop_table_may_edit(sim, job.into))
        return 0;
    uint32_t born = prepare(sim, &job);
    if (!born)
        return 0;
    uint32_t blocks = job.parents->busy_count, workers = pop_sim_workers(sim, 4.0 * born);
    pop_parallel_for(workers, blocks, 1 + blocks / (8 * workers), bear_litters, &job);
    const uint32_t *slots =
        (const uint32_t *)pop_table_extra(job.into, POP_ORDER) + job.into->view->live;
    pop_population_add_born(job.into, born);
    for (uint32_t i = 0; job.into->graphs && i < born; i++)
        pop_population_announce(sim, job.into, slots[i]);
    return born;
}
