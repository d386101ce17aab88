#include "phase/on_device.h"

#include "store/memo.h"

#include <string.h>

#define PROGRAM "phase/reduce.cl"

/* Enough to fill any device, and few enough that each item has a loop worth its atomic. */
enum { MOST_COUNTERS = 1 << 19 };

typedef struct {
    pop_buffer bins;
    pop_region results;
} scratch;

static scratch *scratch_for(pop_sim *sim, size_t bytes) {
    static const pop_memo_kind kind = POP_MEMO_KIND(scratch, results);
    scratch *memo = pop_sim_memo(sim, &kind, 0);
    if (memo)
        pop_device_fill(sim, pop_device_reserve(sim, &memo->results, bytes), 0, 4, bytes / 4);
    return pop_failed(sim) ? NULL : memo;
}

static void count_values(pop_sim *sim, pop_lane lane, int64_t value, uint64_t total) {
    uint32_t rows = sim->head.views[lane.part].rows;
    uint64_t values = pop_device_lane(sim, lane, POP_READS),
             alive = pop_device_alive(sim, lane.part);
    POP_LAUNCH(sim, PROGRAM, "count_value",
               rows / 16 < MOST_COUNTERS ? rows / 16 + 1 : MOST_COUNTERS, values,
               pop_type_size(lane.type), alive, rows, (uint64_t)value, total);
}

uint32_t pop_device_count(pop_sim *sim, pop_lane lane, int64_t value) {
    uint32_t total = 0;
    pop_digest *digest = pop_device_digest(sim, lane);
    const scratch *memo = scratch_for(sim, sizeof total);
    if (!memo)
        return 0;
    if (digest && digest->count)
        digest->count(sim, digest, value, memo->results.address);
    else
        count_values(sim, lane, value, memo->results.address);
    pop_device_download(sim, &total, memo->results.address, sizeof total);
    return total;
}

#define NUMBERS_OF(lane)                                                              \
    pop_type_size((lane).type), (lane).type >= POP_I8, (lane).type == POP_F32, alive, \
        sim->head.views[(lane).part].rows

void pop_device_sum_blocks(pop_sim *sim, pop_lane lane, double *sums) {
    size_t blocks = pop_table_blocks(pop_sim_table(sim, lane.part));
    uint64_t values = pop_device_lane(sim, lane, POP_READS),
             alive = pop_device_alive(sim, lane.part);
    const scratch *memo = scratch_for(sim, blocks * sizeof *sums);
    if (!memo)
        return;
    POP_LAUNCH(sim, PROGRAM, "sum_blocks", blocks * POP_SUM_PARTS, values, NUMBERS_OF(lane),
               memo->results.address);
    pop_device_download(sim, sums, memo->results.address, blocks * sizeof *sums);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void pop_device_histogram(pop_sim *sim, pop_lane lane, const pop_stat_def *stat, double *bins) {
    size_t bytes = stat->bins * sizeof(uint32_t);
    uint64_t values = pop_device_lane(sim, lane, POP_READS),
             alive = pop_device_alive(sim, lane.part);
    scratch *memo = scratch_for(sim, bytes);
    if (!memo || !pop_sim_reserve(sim, &memo->bins, bytes))
        return;
    POP_LAUNCH(sim, PROGRAM, "fill_bins", sim->head.views[lane.part].rows, values, NUMBERS_OF(lane),
               bits_of(stat->low), bits_of(stat->high), stat->bins, memo->results.address);
    pop_device_download(sim, memo->bins.data, memo->results.address, bytes);
    for (uint32_t bin = 0; bin < stat->bins; bin++)
        bins[bin] += ((const uint32_t *)memo->bins.data)[bin];
}
