#include "phase/deltas.h"

#include "base/parallel.h"
#include "base/warm.h"
#include "store/memo.h"

/* A bin's entry is a row, above a bit for a gain. Bins are a line longer than they need be, so that
 * they do not share a set of the cache. */
enum {
    LINE_ENTRIES = POP_CACHE_LINE / sizeof(uint32_t),
    RANGE_BITS = 19,
    BIN_ENTRIES = 1 << 15,
    BIN_STRIDE = BIN_ENTRIES + LINE_ENTRIES
};

struct pop_deltas {
    pop_buffer bytes, fills; /**< all zero between uses */
    pop_buffer bins;
    pop_sim *sim;
    const pop_table *table;
    uint32_t lane, workers;
    uint32_t ranges; /**< 0 if there are no bins */
};

static size_t bytes_each(const pop_deltas *deltas) {
    return (size_t)pop_table_blocks(deltas->table) * POP_BLOCK_ROWS;
}

static size_t fills_each(const pop_deltas *deltas) {
    return deltas->ranges ? (size_t)deltas->ranges + LINE_ENTRIES : 0;
}

static int8_t *bytes_of(const pop_deltas *deltas, uint32_t worker) {
    return (int8_t *)deltas->bytes.data + worker * bytes_each(deltas);
}

static uint32_t *fills_of(const pop_deltas *deltas, uint32_t worker) {
    return (uint32_t *)deltas->fills.data + worker * fills_each(deltas);
}

static uint32_t *bins_of(const pop_deltas *deltas, uint32_t worker) {
    return (uint32_t *)deltas->bins.data + (size_t)worker * deltas->ranges * BIN_STRIDE;
}

static uint32_t *values_of(const pop_deltas *deltas) {
    return deltas->table->view->lanes[deltas->lane];
}

static void stamp(const pop_deltas *deltas, uint32_t block) {
    __atomic_store_n(&pop_table_stamps(deltas->table, block)[deltas->lane], deltas->sim->head.clock,
                     __ATOMIC_RELAXED);
}

pop_deltas *pop_deltas_start(pop_sim *sim, pop_lane lane, uint32_t workers) {
    static const pop_memo_kind kind = POP_MEMO_KIND(pop_deltas, sim);
    pop_deltas *deltas = pop_sim_memo(sim, &kind, 0);
    if (!deltas)
        return NULL;
    deltas->sim = sim;
    deltas->table = pop_sim_table(sim, lane.part);
    deltas->lane = lane.index;
    deltas->workers = workers;
    const uint32_t rows = deltas->table->view->rows;
    deltas->ranges = rows > POP_BINNED_FROM_ROWS ? ((rows - 1) >> RANGE_BITS) + 1 : 0;
    const bool fits =
        pop_sim_reserve(sim, &deltas->bytes, workers * bytes_each(deltas)) &&
        pop_sim_reserve(sim, &deltas->fills, workers * fills_each(deltas) * sizeof(uint32_t)) &&
        pop_sim_reserve(sim, &deltas->bins,
                        (size_t)workers * deltas->ranges * BIN_STRIDE * sizeof(uint32_t));
    return fits ? deltas : NULL;
}

POP_INLINE void add_to_byte(const pop_deltas *deltas, int8_t *bytes, uint32_t row, int step) {
    const int sum = bytes[row] + step;
    bytes[row] = (int8_t)sum;
    if (__builtin_expect((int8_t)sum != sum, 0)) {
        /* A hub has outgrown its byte. */
        bytes[row] = 0;
        __atomic_fetch_add(&values_of(deltas)[row], (uint32_t)sum, __ATOMIC_RELAXED);
        stamp(deltas, row / POP_BLOCK_ROWS);
    }
}

static void empty_bin(const pop_deltas *deltas, uint32_t worker, uint32_t range) {
    const uint32_t *bin = bins_of(deltas, worker) + (size_t)range * BIN_STRIDE;
    const uint32_t count = fills_of(deltas, worker)[range];
    const size_t first = (size_t)range << RANGE_BITS, rest = bytes_each(deltas) - first;
    const size_t length = rest >> RANGE_BITS ? 1 << RANGE_BITS : rest;
    int8_t *bytes = bytes_of(deltas, worker);
    if (2 * (size_t)count > length / POP_CACHE_LINE)
        pop_warm(bytes + first, length);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        add_to_byte(deltas, bytes, bin[i] / 2, (int)(bin[i] % 2 * 2) - 1);
    fills_of(deltas, worker)[range] = 0;
}

static void add_to_bins(const pop_deltas *deltas, uint32_t worker, const uint32_t *rows,
                        uint32_t count, bool gains) {
    uint32_t *fills = fills_of(deltas, worker), *bins = bins_of(deltas, worker);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = rows[i], range = row >> RANGE_BITS, fill = fills[range]++;
        uint32_t *entry = bins + (size_t)range * BIN_STRIDE + fill;
        __builtin_prefetch(entry + LINE_ENTRIES, 1);
        *entry = 2 * row + gains;
        if (__builtin_expect(fill + 1 == BIN_ENTRIES, 0))
            empty_bin(deltas, worker, range);
    }
}

void pop_deltas_add(const pop_deltas *deltas, uint32_t worker, const uint32_t *rows, uint32_t count,
                    int step) {
    enum { AHEAD = 96 };
    if (deltas->ranges) {
        add_to_bins(deltas, worker, rows, count, step > 0);
        return;
    }
    int8_t *bytes = bytes_of(deltas, worker);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&bytes[rows[i + AHEAD < count ? i + AHEAD : i]], 1);
        add_to_byte(deltas, bytes, rows[i], step);
    }
}

static void absorb_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_deltas *deltas = context;
    for (uint32_t block = first; block < end; block++)
        for (uint32_t owner = 0; owner < deltas->workers; owner++) {
            const size_t row = (size_t)block * POP_BLOCK_ROWS;
            if (deltas->sim->loops->absorb(values_of(deltas) + row, bytes_of(deltas, owner) + row,
                                           pop_table_block_rows(deltas->table, block)))
                stamp(deltas, block);
        }
}

/* A range's bytes are absorbed while its last steps have left them in the cache. */
static void absorb_ranges(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    enum { RANGE_BLOCKS = (1 << RANGE_BITS) / POP_BLOCK_ROWS };
    const pop_deltas *deltas = context;
    const uint32_t blocks = pop_table_blocks(deltas->table);
    for (uint32_t range = first; range < end; range++) {
        for (uint32_t owner = 0; owner < deltas->workers; owner++)
            empty_bin(deltas, owner, range);
        const uint32_t last = (range + 1) * RANGE_BLOCKS;
        absorb_blocks(context, range * RANGE_BLOCKS, last < blocks ? last : blocks, worker);
    }
}

void pop_deltas_finish(pop_deltas *deltas) {
    const uint32_t blocks = pop_table_blocks(deltas->table);
    const uint32_t workers = pop_sim_workers(deltas->sim, 100.0 * blocks * deltas->workers);
    if (deltas->ranges)
        pop_parallel_for(workers, deltas->ranges, 1, absorb_ranges, deltas);
    else
        pop_parallel_for(workers, blocks, 32, absorb_blocks, deltas);
}
