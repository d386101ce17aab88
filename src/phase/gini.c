/* The Gini coefficient: from a count of each value where the range is short, or else by sorting. */
#include "base/sort.h"
#include "phase/ranks.h"
#include "store/memo.h"

#include <math.h>
#include <string.h>

/* Neighbouring rows often hold one value, and separate counters spare them waiting in line. */
enum { COUNTERS = 4 };

/* Takes the values in rising order. `gaps` is the sum of the differences over all pairs. */
typedef struct {
    double count, total, gaps;
} inequality;

static void add(inequality *sums, double value, double times) {
    sums->gaps += times * (sums->count * value - sums->total);
    sums->count += times;
    sums->total += times * value;
}

static void add_counted(pop_sim *sim, pop_lane lane, int64_t least, size_t span,
                        pop_buffer *scratch, inequality *sums) {
    if (!pop_sim_reserve(sim, scratch, span * COUNTERS * sizeof(uint32_t)))
        return;
    uint32_t *counts = memset(scratch->data, 0, span * COUNTERS * sizeof(uint32_t));
    _Alignas(64) int64_t ranks[POP_BLOCK_ROWS];
    for (uint32_t block = 0; block < pop_table_blocks(pop_sim_table(sim, lane.part)); block++) {
        uint32_t count = pop_lane_block_ranks(sim, lane, block, ranks), i = 0;
        for (; i + COUNTERS <= count; i += COUNTERS)
            for (size_t counter = 0; counter < COUNTERS; counter++)
                counts[(size_t)(ranks[i + counter] - least) * COUNTERS + counter]++;
        for (; i < count; i++)
            counts[(size_t)(ranks[i] - least) * COUNTERS]++;
    }
    for (size_t i = 0; i < span * COUNTERS; i++)
        add(sums, pop_rank_value(lane, least + (int64_t)(i / COUNTERS)), counts[i]);
}

/* No rank is negative. */
static void add_sorted(pop_sim *sim, pop_lane lane, pop_buffer *scratch, inequality *sums) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    if (!pop_sim_reserve(sim, scratch, 2 * sizeof(int64_t) * table->view->rows))
        return;
    int64_t *ranks = scratch->data;
    uint32_t count = 0;
    for (uint32_t block = 0; block < pop_table_blocks(table); block++)
        count += pop_lane_block_ranks(sim, lane, block, ranks + count);
    pop_sort_words((uint64_t *)ranks, (uint64_t *)ranks + count, count);
    for (size_t i = 0; i < count; i++)
        add(sums, pop_rank_value(lane, ranks[i]), 1);
}

double pop_gini(pop_sim *sim, pop_lane lane) {
    static const pop_memo_kind kind = {sizeof(pop_buffer), 1};
    pop_buffer *scratch = pop_sim_memo(sim, &kind, 0);
    pop_lane_expect_individuals(sim, lane);
    pop_rank_range range = pop_lane_range(sim, lane);
    if (range.least < 0)
        pop_sim_fail(sim, POP_EMODEL, "%s_%s has a negative value, so it has no Gini coefficient",
                     POP_LANE_NAME(sim, lane));
    if (pop_failed(sim) || range.least > range.greatest)
        return (double)NAN;
    inequality sums = {0};
    uint64_t span = (uint64_t)(range.greatest - range.least) + 1;
    if (span <= sim->head.views[lane.part].live)
        add_counted(sim, lane, range.least, span, scratch, &sums);
    else
        add_sorted(sim, lane, scratch, &sums);
    return sums.total > 0 ? sums.gaps / (sums.count * sums.total) : 0;
}
