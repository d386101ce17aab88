/* Counts, sums and histograms of a lane. */
#include "base/parallel.h"
#include "phase/on_device.h"
#include "phase/reduce_shared.h"
#include "phase/tracking.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <math.h>
#include <string.h>

/* A lane's tallies share this many memos, by their values. */
enum { TALLIES_PER_LANE = 32 };

/* A tally that is asked for more often than this in a tick is probably in a loop. */
enum { FEW_CALLS = 32 };

/* The value of a tally that counts them all, which no state has. */
enum { EVERY_STATE = -1 };

typedef struct {
    pop_buffer per_block;
    int64_t value;
    uint64_t seen, tick;
    uint32_t calls; /**< in that tick */
} tally;

typedef struct {
    pop_buffer per_block;
    uint64_t seen;
} partial_sums;

static const pop_memo_kind tallies = POP_MEMO_KIND(tally, value);
static const pop_memo_kind sums = POP_MEMO_KIND(partial_sums, seen);

typedef struct {
    const pop_sim *sim;
    pop_lane lane;
    int64_t value;
    const uint32_t *blocks;
    void *per_block;
} reduction;

static void count_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const reduction *job = context;
    uint64_t bits[POP_BLOCK_WORDS];
    for (uint32_t i = first; i < end; i++)
        ((uint16_t *)job->per_block)[job->blocks[i]] =
            (uint16_t)pop_lane_match_block(job->sim, job->lane, job->value, job->blocks[i], bits);
}

/* Counts every state at once, since a model that asks for one usually asks for the others. */
static void count_states(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const reduction *job = context;
    const pop_table *table = pop_sim_table(job->sim, job->lane.part);
    uint64_t bits[POP_BLOCK_WORDS];
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = job->blocks[i];
        uint16_t *counts = (uint16_t *)job->per_block + (size_t)block * POP_FEW_STATES;
        if (pop_table_block_rows(table, block) == POP_BLOCK_ROWS)
            job->sim->loops->tally(
                pop_table_at(table, job->lane.index, (size_t)block * POP_BLOCK_ROWS), counts);
        else
            for (uint32_t state = 0; state < job->lane.state_count; state++)
                counts[state] =
                    (uint16_t)pop_lane_match_block(job->sim, job->lane, state, block, bits);
    }
}

uint32_t pop_count(pop_sim *sim, pop_lane lane, int64_t value) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    if (!pop_lane_expect_individuals(sim, lane) || !pop_lane_expect_matchable(sim, lane, value))
        return 0;
    pop_keeper *keeper = table->keepers[lane.index];
    if ((table->view->away >> lane.index & 1) && keeper->count)
        return keeper->count(sim, keeper, lane, value);
    if (pop_device_has_newer(sim, lane))
        return pop_device_count(sim, lane, value);
    pop_table_recall_rows(table);
    bool all_at_once =
        !table->view->alive && lane.state_count && lane.state_count <= POP_FEW_STATES;
    size_t stride = all_at_once ? POP_FEW_STATES : 1, column = all_at_once ? (size_t)value : 0;
    const int64_t asked = value;
    value = all_at_once ? EVERY_STATE : value;
    tally *kept = pop_sim_memo(
        sim, &tallies, pop_lane_key(lane) * TALLIES_PER_LANE + (uint64_t)value % TALLIES_PER_LANE);
    if (!kept)
        return 0;
    if (kept->value != value)
        *kept = (tally){.per_block = kept->per_block, .value = value};
    kept->calls = kept->tick == pop_tick(sim) && !sim->observing ? kept->calls + 1 : 0;
    kept->tick = pop_tick(sim);
    if (kept->calls > FEW_CALLS) {
        const pop_track *track = pop_track_matches(sim, lane, asked);
        return track ? track->total : 0;
    }
    uint32_t block_count = pop_table_blocks(table), *blocks, total = 0;
    if (!pop_sim_reserve(sim, &kept->per_block, block_count * stride * sizeof(uint16_t)))
        return 0;
    uint32_t changed = pop_table_changed_blocks(sim, table, 1u << lane.index,
                                                sim->options.plain ? 0 : kept->seen, &blocks);
    kept->seen = pop_sim_mark_time(sim);
    reduction job = {sim, lane, value, blocks, kept->per_block.data};
    /* A block takes 30 ns in the cache of the thread that wrote it, and far longer from another. */
    pop_parallel_for(pop_sim_workers(sim, 150.0 * changed), changed, 64,
                     all_at_once ? count_states : count_blocks, &job);
    for (uint32_t block = 0; block < block_count; block++)
        total += ((const uint16_t *)job.per_block)[block * stride + column];
    return total;
}

static void sum_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const reduction *job = context;
    const pop_table *table = pop_sim_table(job->sim, job->lane.part);
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = job->blocks[i];
        ((double *)job->per_block)[block] = job->sim->loops->sum(
            pop_table_at(table, job->lane.index, (size_t)block * POP_BLOCK_ROWS), job->lane.type,
            pop_table_block_alive(table, block), pop_table_block_rows(table, block));
    }
}

static void sum_changed_blocks(pop_sim *sim, pop_lane lane, partial_sums *kept) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t *blocks;
    /* Writes through a borrowed array are stamped only when it is released. */
    bool remembers = !sim->options.plain && !(table->borrowed_for_writing >> lane.index & 1);
    uint32_t changed =
        pop_table_changed_blocks(sim, table, 1u << lane.index, remembers ? kept->seen : 0, &blocks);
    kept->seen = pop_sim_mark_time(sim);
    reduction job = {.sim = sim, .lane = lane, .blocks = blocks, .per_block = kept->per_block.data};
    pop_parallel_for(pop_sim_workers(sim, 100.0 * changed), changed, 64, sum_blocks, &job);
}

double pop_sum(pop_sim *sim, pop_lane lane) {
    uint32_t block_count = pop_table_blocks(pop_sim_table(sim, lane.part));
    partial_sums *kept = pop_sim_memo(sim, &sums, pop_lane_key(lane));
    if (pop_failed(sim) || !pop_lane_expect_individuals(sim, lane) ||
        !pop_sim_reserve(sim, &kept->per_block, block_count * sizeof(double)))
        return 0;
    if (pop_device_has_newer(sim, lane) && pop_device_has_doubles(sim))
        pop_device_sum_blocks(sim, lane, kept->per_block.data);
    else
        sum_changed_blocks(sim, lane, kept);
    double total = 0;
    for (uint32_t block = 0; block < block_count; block++)
        total += ((const double *)kept->per_block.data)[block];
    return total;
}

double pop_mean(pop_sim *sim, pop_lane lane) {
    uint32_t living = sim->head.views[lane.part].live;
    return living ? pop_sum(sim, lane) / living : (double)NAN;
}

static const pop_stat_def *find_histogram(const pop_sim *sim, const double *statistic) {
    if (!sim->call.columns)
        return NULL;
    const pop_part *part = pop_sim_part(sim, sim->hook);
    const double *column = sim->call.columns;
    for (const pop_stat_def *stat = part->stats; stat < part->stats + part->stat_count; stat++) {
        if (column == statistic && stat->kind == POP_HISTOGRAM)
            return stat;
        column += pop_stat_columns(stat);
    }
    return NULL;
}

void pop_histogram(pop_sim *sim, pop_lane lane, double *statistic) {
    const pop_stat_def *stat = find_histogram(sim, statistic);
    if (!stat)
        pop_sim_fail(sim, POP_EMODEL, "pop_histogram fills a HISTOGRAM of POP_STATS: pass out->id");
    if (!stat || pop_failed(sim) || !pop_lane_expect_individuals(sim, lane))
        return;
    const pop__view *view = &sim->head.views[lane.part];
    memset(statistic, 0, stat->bins * sizeof *statistic);
    if (pop_device_has_newer(sim, lane) && pop_device_has_doubles(sim)) {
        pop_device_histogram(sim, lane, stat, statistic);
        return;
    }
    pop_lane_bring_home(sim, lane);
    for (uint32_t row = 0; row < view->rows; row++)
        statistic[pop_bin_of(pop_lane_read(sim, lane, row), stat->low, stat->high, stat->bins)] +=
            pop__holds(view, row);
}
