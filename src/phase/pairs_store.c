/* Each block of slots fetches its own results, so no two threads write to one cache line. */
#include "phase/pairs.h"

#include "base/parallel.h"
#include "store/lanes.h"

enum { AHEAD = 64 };

typedef struct {
    const pop_residents *own;
    const uint32_t *places;
    const pop_pair_results *results;
    uint32_t lanes;
    _Atomic uint64_t *first_fault;
} storing;

POP_INLINE int64_t result_at(const void *results, pop_lane lane, uint32_t place) {
    return pop__load(results,
                     lane.type == POP_I64                           ? POP_I64
                     : lane.type == POP_U32 || lane.type == POP_F32 ? POP_U32
                                                                    : POP_I32,
                     place);
}

POP_INLINE bool fits(const pop_sim *sim, pop_lane lane, size_t slot, int64_t bits) {
    if (lane.type == POP_F32)
        return !isnan(pop_float_from_bits((uint32_t)bits));
    if (!lane.place)
        return pop__fits(lane, bits);
    return pop__is_place((uint32_t)bits, sim->head.views[lane.place - 1].rows) ||
           bits == pop__load(sim->head.views[lane.part].lanes[lane.index], POP_U32, slot);
}

/* Returns whether any value changed. One that does not fit is left out. */
POP_INLINE bool store_block(storing *job, pop_lane lane, uint32_t block) {
    const pop_table *table = job->own->table;
    const uint32_t *places = job->places + (size_t)block * POP_BLOCK_ROWS;
    const uint8_t *alive = pop_table_block_alive(table, block);
    const void *results = job->results->lanes[lane.index].data;
    void *values = pop_table_at(table, lane.index, (size_t)block * POP_BLOCK_ROWS);
    int64_t differences = 0;
    const size_t width = lane.type == POP_I64 ? 8 : 4;
    const uint32_t rest = table->view->rows - block * POP_BLOCK_ROWS;
    for (uint32_t i = 0, count = pop_table_block_rows(table, block); i < count; i++) {
        /* A retired slot's place is stale, which a prefetch does not mind. */
        __builtin_prefetch((const char *)results +
                           places[i + AHEAD < rest ? i + AHEAD : i] * width);
        if (alive && !alive[i])
            continue;
        int64_t bits = result_at(results, lane, places[i]);
        if (__builtin_expect(!fits(job->own->sim, lane, (size_t)block * POP_BLOCK_ROWS + i, bits),
                             0)) {
            pop_lower_to(job->first_fault, (uint64_t)(block * POP_BLOCK_ROWS + i) << 32 |
                                               (POP_FAULT_LANE + lane.index));
            continue;
        }
        differences |= bits ^ pop__load(values, lane.type == POP_F32 ? POP_U32 : lane.type, i);
        pop__store(values, pop_type_size(lane.type), i, bits);
    }
    return differences != 0;
}

static void store_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    storing *job = context;
    const pop_sim *sim = job->own->sim;
    for (uint32_t rest = job->lanes; rest; rest &= rest - 1) {
        pop_lane lane = pop_lane_handle(sim->def, job->own->x.part, (uint32_t)__builtin_ctz(rest));
        /* The commonest type gets a loop of its own. */
        const pop_lane real = {lane.part, lane.index, POP_F32, 0, 0};
        for (uint32_t block = first; block < end; block++)
            if (lane.type == POP_F32 ? store_block(job, real, block)
                                     : store_block(job, lane, block))
                pop_table_stamps(job->own->table, block)[lane.index] = sim->head.clock;
    }
}

void pop_pairs_store(const pop_residents *own, const pop_sorted *sorted,
                     const pop_pair_results *results, uint32_t changed,
                     _Atomic uint64_t *first_fault) {
    storing job = {own, pop_sorted_places(sorted), results, changed, first_fault};
    double work = 0.7 * own->table->view->rows * __builtin_popcount(changed);
    pop_parallel_for(pop_sim_workers(own->sim, work), pop_table_blocks(own->table), 2, store_blocks,
                     &job);
}
