/* Priorities are uniform, so one counting pass over their leading bits leaves every row within a
 * few places of its own. A long list is first dealt into piles that fit the cache. */
#include "phase/order.h"

#include "base/parallel.h"

#include <string.h>

/* Piles are small enough for the first-level cache, until there would be too many to deal to. */
enum { SMALL_PILE_BITS = 12, MANY_PILES_BITS = 11 };

typedef struct {
    pop_ordering order;
    const pop_order_loops *loops;
    uint64_t *rows, *piles;
    uint32_t *pile_ends;
} dealing;

static uint32_t bits_of_piles(uint32_t count) {
    if (count <= 1u << POP_PILE_BITS)
        return 0;
    const uint32_t bits = 32 - (uint32_t)__builtin_clz(count);
    return bits <= SMALL_PILE_BITS + MANY_PILES_BITS ? bits - SMALL_PILE_BITS
           : bits <= POP_PILE_BITS + MANY_PILES_BITS ? MANY_PILES_BITS
                                                     : bits - POP_PILE_BITS;
}

static void prioritise(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const dealing *job = context;
    job->loops->prioritise(&job->order, first, end, job->rows);
}

static void deal(const uint64_t *restrict rows, uint32_t count, uint32_t bits,
                 uint64_t *restrict piles, uint32_t *restrict ends) {
    memset(ends, 0, sizeof *ends << bits);
    for (size_t i = 0; i < count; i++)
        ends[rows[i] >> (64 - bits)]++;
    for (uint32_t pile = 0, start = 0; pile < 1u << bits; pile++) {
        uint32_t size = ends[pile];
        ends[pile] = start;
        start += size;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        piles[ends[rows[i] >> (64 - bits)]++] = rows[i];
}

/* These piles share the start of their stretch of `rows` as scratch, which so stays in cache. */
static void sort_piles(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const dealing *job = context;
    const uint32_t origin = first ? job->pile_ends[first - 1] : 0;
    for (uint32_t pile = first, start = origin; pile < end; start = job->pile_ends[pile++]) {
        const uint32_t count = job->pile_ends[pile] - start;
        job->loops->sort_pile(&job->order, job->piles + start, job->rows + origin, count);
        memcpy(job->piles + start, job->rows + origin, count * sizeof *job->rows);
    }
}

const uint64_t *pop_order_rows(pop_sim *sim, const pop_table *table, pop_words key,
                               const uint32_t *listed, uint32_t count, pop_buffer *room) {
    const uint32_t bits = bits_of_piles(count);
    const size_t stride = ((size_t)count + 7) / 8 * 8; /* whole cache lines */
    if (!pop_sim_reserve(sim, room, 2 * stride * sizeof(uint64_t) + (sizeof(uint32_t) << bits)))
        return NULL;
    uint64_t *rows = room->data;
    dealing job = {{key, table->view->keys, listed, bits},
                   POP_CHOOSE_VARIANT(pop_order_loops, sim->isa),
                   rows,
                   rows + stride,
                   (uint32_t *)(rows + 2 * stride)};
    if (!bits) {
        prioritise(&job, 0, count, 0);
        job.loops->sort_pile(&job.order, rows, job.piles, count);
        return job.piles;
    }
    const uint32_t workers = pop_sim_workers(sim, count);
    pop_parallel_for(workers, count, 2 << SMALL_PILE_BITS, prioritise, &job);
    deal(rows, count, bits, job.piles, job.pile_ends);
    pop_parallel_for(workers, 1u << bits, 8, sort_piles, &job);
    return job.piles;
}
