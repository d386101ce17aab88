/* Priorities are uniform, so two counting passes over their leading bits leave hardly any pair out
 * of order, and an insertion sort does the rest. A long list is first dealt into piles that fit the
 * cache. */
#include "phase/order.h"

#include "base/parallel.h"

#include <string.h>

enum { FEW = 24, MOST_BITS = 11, SPARE_BITS = 7, PILE_BITS = 13, ONE_PILE = 1 << 15 };

typedef struct {
    const pop_order_loops *loops;
    pop_words key;
    const uint64_t *keys;
    uint64_t *rows, *spare;
    uint32_t pile_bits;
    const uint32_t *pile_ends;
} ordering;

static uint32_t bits_of(uint32_t count) {
    return 32 - (uint32_t)__builtin_clz(count);
}

static bool goes_before(const ordering *job, uint64_t a, uint64_t b) {
    if ((a ^ b) >> 32)
        return a < b;
    return pop_order_bits(job->key, job->keys, a).low < pop_order_bits(job->key, job->keys, b).low;
}

static void insert_strays(const ordering *job, uint64_t *rows, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t row = rows[i];
        if (__builtin_expect(row > (rows[i - 1] | UINT32_MAX), 1))
            continue;
        uint32_t at = i;
        for (; at && goes_before(job, row, rows[at - 1]); at--)
            rows[at] = rows[at - 1];
        rows[at] = row;
    }
}

static void counts_to_starts(uint32_t *counts, uint32_t digits) {
    for (uint32_t digit = 0, start = 0; digit < digits; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = start;
        start += count;
    }
}

/* Leaves each digit's end in `starts`. */
static void deal(const uint64_t *restrict from, uint64_t *restrict to, uint32_t count,
                 uint32_t shift, uint32_t mask, uint32_t *restrict starts) {
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & mask]++] = from[i];
}

static void sort_pile(const ordering *job, uint64_t *rows, uint64_t *spare, uint32_t count) {
    if (count > FEW) {
        uint32_t bits = (bits_of(count) + SPARE_BITS) / 2;
        bits = bits < MOST_BITS ? bits : MOST_BITS;
        bits = job->pile_bits + 2 * bits > 32 ? bits - 1 : bits;
        uint32_t shift = 64 - job->pile_bits - 2 * bits, mask = (1u << bits) - 1;
        uint32_t low[1 << MOST_BITS], high[1 << MOST_BITS];
        memset(low, 0, sizeof *low << bits);
        memset(high, 0, sizeof *high << bits);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count; i++) {
            low[rows[i] >> shift & mask]++;
            high[rows[i] >> (shift + bits) & mask]++;
        }
        counts_to_starts(low, mask + 1);
        counts_to_starts(high, mask + 1);
        deal(rows, spare, count, shift, mask, low);
        deal(spare, rows, count, shift + bits, mask, high);
    }
    insert_strays(job, rows, count);
}

/* These piles share the start of their stretch of `rows` as scratch, which so stays in cache. */
static void sort_piles(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const ordering *job = context;
    uint32_t origin = first ? job->pile_ends[first - 1] : 0;
    for (uint32_t pile = first, start = origin; pile < end; start = job->pile_ends[pile++])
        sort_pile(job, job->spare + start, job->rows + origin, job->pile_ends[pile] - start);
}

static void prioritise(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const ordering *job = context;
    job->loops->prioritise(job->key, job->keys, job->rows + first, end - first);
}

uint64_t *pop_order_rows(pop_sim *sim, const pop_table *table, pop_words key, uint64_t *rows,
                         uint32_t count) {
    ordering job = {.loops = POP_CHOOSE_VARIANT(pop_order_loops, sim->isa),
                    .key = key,
                    .keys = table->view->keys,
                    .rows = rows,
                    .spare = rows + count};
    if (count <= ONE_PILE) {
        prioritise(&job, 0, count, 0);
        sort_pile(&job, rows, job.spare, count);
        return rows;
    }
    uint32_t workers = pop_sim_workers(sim, count), ends[1 << MOST_BITS] = {0};
    uint32_t bits = bits_of(count) - PILE_BITS;
    job.pile_bits = bits = bits < MOST_BITS ? bits : MOST_BITS;
    job.pile_ends = ends;
    pop_parallel_for(workers, count, 1 << PILE_BITS, prioritise, &job);
    for (uint32_t i = 0; i < count; i++)
        ends[rows[i] >> (64 - bits)]++;
    counts_to_starts(ends, 1u << bits);
    deal(rows, job.spare, count, 64 - bits, (1u << bits) - 1, ends);
    pop_parallel_for(workers, 1u << bits, 4, sort_piles, &job);
    return job.spare;
}
