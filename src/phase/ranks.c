/* A lane's least and greatest values, and the rows that hold them. */
#include "phase/ranks.h"

#include "base/parallel.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <math.h>

typedef struct {
    pop_buffer per_block;
    uint64_t seen;
} kept_ranges;

typedef struct {
    const pop_sim *sim;
    pop_lane lane;
    const uint32_t *blocks;
    pop_rank_range *ranges;
} ranging;

uint32_t pop_lane_block_ranks(const pop_sim *sim, pop_lane lane, uint32_t block, int64_t *ranks) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t count = pop_table_block_rows(table, block), living = 0;
    pop_sim_rank_loops(sim)->widen(pop_lane_numbers(sim, lane), block * POP_BLOCK_ROWS, count,
                                   ranks);
    if (table->view->live == table->view->rows)
        return count;
    const uint8_t *alive = pop_table_block_alive(table, block);
    for (uint32_t i = 0; i < count; i++) {
        ranks[living] = ranks[i];
        living += alive[i];
    }
    return living;
}

static void range_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const ranging *job = context;
    const pop_rank_loops *loops = pop_sim_rank_loops(job->sim);
    _Alignas(64) int64_t ranks[POP_BLOCK_ROWS];
    for (const uint32_t *block = job->blocks + first; block < job->blocks + end; block++)
        job->ranges[*block] =
            loops->range(ranks, pop_lane_block_ranks(job->sim, job->lane, *block, ranks));
}

/* Each block's range, and in `whole` that of them all. NULL once the simulation has failed. */
static const pop_rank_range *block_ranges(pop_sim *sim, pop_lane lane, pop_rank_range *whole) {
    static const pop_memo_kind kind = POP_MEMO_KIND(kept_ranges, seen);
    const pop_table *table = pop_sim_table(sim, lane.part);
    *whole = (pop_rank_range){INT64_MAX, INT64_MIN};
    pop_lane_bring_home(sim, lane);
    uint32_t total = pop_table_blocks(table), *blocks;
    kept_ranges *kept = pop_sim_memo(sim, &kind, pop_lane_key(lane));
    if (pop_failed(sim) || !pop_sim_reserve(sim, &kept->per_block, total * sizeof *whole))
        return NULL;
    /* Writes through a borrowed array are stamped only when it is released. */
    bool remembers = !sim->options.plain && !(table->borrowed_for_writing >> lane.index & 1);
    uint32_t changed =
        pop_table_changed_blocks(sim, table, 1u << lane.index, remembers ? kept->seen : 0, &blocks);
    if (pop_failed(sim))
        return NULL;
    kept->seen = pop_sim_mark_time(sim);
    ranging job = {sim, lane, blocks, kept->per_block.data};
    pop_parallel_for(pop_sim_workers(sim, 150.0 * changed), changed, 64, range_blocks, &job);
    for (const pop_rank_range *range = job.ranges; total--; range++) {
        whole->least = range->least < whole->least ? range->least : whole->least;
        whole->greatest = range->greatest > whole->greatest ? range->greatest : whole->greatest;
    }
    return job.ranges;
}

pop_rank_range pop_lane_range(pop_sim *sim, pop_lane lane) {
    pop_rank_range whole;
    block_ranges(sim, lane, &whole);
    return whole;
}

static int64_t best_of(pop_rank_range range, pop_preference prefer) {
    return prefer == POP_LEAST ? range.least : range.greatest;
}

double pop_best(pop_sim *sim, pop_lane lane, pop_preference prefer) {
    pop_rank_range range = pop_lane_range(sim, lane);
    return range.least > range.greatest ? (double)NAN
                                        : pop_rank_value(lane, best_of(range, prefer));
}

/* Each row that ties has a lot, from its key, and the lowest wins. */
typedef struct {
    const uint64_t *keys;
    pop_words key;
    uint64_t lot;
    uint32_t row;
} lottery;

static lottery open_lottery(const pop_sim *sim, pop_lane lane, pop_stream *stream) {
    return (lottery){sim->head.views[lane.part].keys, pop_bits(pop_next(stream)), UINT64_MAX,
                     POP_NONE};
}

static void enter(lottery *draw, uint32_t row) {
    uint64_t lot = pop__lot(draw->key, draw->keys ? draw->keys[row] : row);
    if (lot <= draw->lot) {
        draw->lot = lot;
        draw->row = row;
    }
}

uint32_t pop_pick_best(pop_sim *sim, pop_lane lane, pop_preference prefer, pop_stream *stream) {
    POP_TIME_PHASE(sim, "pick_best");
    const pop_table *table = pop_sim_table(sim, lane.part);
    pop_lane_expect_individuals(sim, lane);
    pop_rank_range whole;
    const pop_rank_range *ranges = block_ranges(sim, lane, &whole);
    pop__numbers numbers = pop_lane_numbers(sim, lane);
    lottery draw = open_lottery(sim, lane, stream);
    int64_t best = best_of(whole, prefer);
    for (uint32_t block = 0; ranges && block < pop_table_blocks(table); block++) {
        uint32_t first = block * POP_BLOCK_ROWS, end = first + pop_table_block_rows(table, block);
        for (uint32_t row = first; best_of(ranges[block], prefer) == best && row < end; row++)
            if (pop__rank(numbers, row) == best && pop__holds(table->view, row))
                enter(&draw, row);
    }
    return draw.row;
}

uint32_t pop_pick_best_among(pop_sim *sim, pop_lane lane, pop_preference prefer,
                             const uint32_t *rows, uint32_t count, pop_stream *stream) {
    pop_lane_bring_home(sim, lane);
    pop__numbers numbers = pop_lane_numbers(sim, lane);
    lottery draw = open_lottery(sim, lane, stream);
    int64_t flip = prefer == POP_LEAST ? -1 : 0, best = INT64_MIN;
    for (uint32_t i = 0; i < count; i++) {
        if (pop_failed(sim) || !pop_table_expect_row(sim, pop_sim_table(sim, lane.part), rows[i]))
            return POP_NONE;
        int64_t rank = pop__rank(numbers, rows[i]) ^ flip;
        if (rank > best) {
            best = rank;
            draw.lot = UINT64_MAX;
        }
        if (rank == best)
            enter(&draw, rows[i]);
    }
    return draw.row;
}
