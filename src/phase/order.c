/* Priorities are uniform, so one counting pass over their leading bits leaves every row within a
 * few places of its own. A long list is first dealt into piles that fit the cache. */
#include "phase/order.h"

#include "base/parallel.h"
#include "base/sort.h"

#include <string.h>

/* Piles are small enough for the first-level cache, until there would be too many to deal to. */
enum { SMALL_PILE_BITS = 12, MANY_PILES_BITS = 11, STRETCH = 1024, LINE_ROWS = 8 };

/* For more rows than this, drawing priorities twice is as quick as keeping them. */
enum { MOST_KEPT = 1 << 20 };

typedef struct {
    pop_ordering order;
    const pop_order_loops *loops;
    uint32_t count, shares;
    uint32_t *tallies; /**< for each share, its rows in each pile; then where they go */
    uint64_t *piles;
    uint64_t *scratch; /**< the kept priorities; then the largest pile's room for each worker */
    size_t largest;
} dealing;

static uint32_t bits_of_piles(uint32_t count) {
    if (count <= 1u << POP_PILE_BITS)
        return 0;
    const uint32_t bits = 32 - (uint32_t)__builtin_clz(count);
    return bits <= SMALL_PILE_BITS + MANY_PILES_BITS ? bits - SMALL_PILE_BITS
           : bits <= POP_PILE_BITS + MANY_PILES_BITS ? MANY_PILES_BITS
                                                     : bits - POP_PILE_BITS;
}

static size_t whole_lines(size_t rows) {
    return (rows + LINE_ROWS - 1) / LINE_ROWS * LINE_ROWS;
}

static uint32_t *tallies_of(const dealing *job, uint32_t share) {
    return job->tallies + ((size_t)share << job->order.shared_bits);
}

POP_INLINE void pass_over(const dealing job, uint32_t share, bool deals) {
    const uint32_t shift = 64 - job.order.shared_bits;
    const uint32_t end = (uint32_t)((uint64_t)job.count * (share + 1) / job.shares);
    uint32_t *tallies = tallies_of(&job, share);
    _Alignas(64) uint64_t stretch[STRETCH];
    for (uint32_t first = (uint32_t)((uint64_t)job.count * share / job.shares); first < end;
         first += STRETCH) {
        const uint32_t count = end - first < STRETCH ? end - first : STRETCH;
        uint64_t *rows = job.count <= MOST_KEPT ? job.scratch + first : stretch;
        if (!deals || job.count > MOST_KEPT)
            job.loops->prioritise(&job.order, first, count, rows);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            const uint64_t row = rows[i];
            const size_t at = tallies[row >> shift]++;
            if (deals) {
                __builtin_prefetch(job.piles + at + LINE_ROWS, 1, 2);
                job.piles[at] = row;
            }
        }
    }
}

static void tally_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    for (uint32_t share = first; share < end; share++)
        pass_over(*(const dealing *)context, share, false);
}

static void deal_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    for (uint32_t share = first; share < end; share++)
        pass_over(*(const dealing *)context, share, true);
}

static void sort_piles(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const dealing *job = context;
    const uint32_t *ends = tallies_of(job, job->shares - 1);
    uint64_t *scratch = job->scratch + worker * job->largest;
    for (uint32_t pile = first, start = first ? ends[first - 1] : 0; pile < end;
         start = ends[pile++]) {
        const uint32_t count = ends[pile] - start;
        job->loops->sort_pile(&job->order, job->piles + start, scratch, count);
        memcpy(job->piles + start, scratch, count * sizeof *scratch);
    }
}

/* `room` holds the tallies, the piles and then the scratch, and may move as it grows. */
static bool make_room(pop_sim *sim, dealing *job, pop_buffer *room) {
    const size_t tallies = whole_lines(((size_t)job->shares << job->order.shared_bits) / 2);
    const size_t piles = whole_lines(job->count), kept = job->count <= MOST_KEPT ? job->count : 0;
    const size_t scratch = job->shares * job->largest > kept ? job->shares * job->largest : kept;
    if (!pop_sim_reserve(sim, room, (tallies + piles + scratch + LINE_ROWS) * sizeof(uint64_t)))
        return false;
    job->tallies = room->data;
    job->piles = (uint64_t *)room->data + tallies;
    job->scratch = job->piles + piles;
    return true;
}

const uint64_t *pop_order_rows(pop_sim *sim, const pop_table *table, pop_words key,
                               const uint32_t *listed, uint32_t count, pop_buffer *room) {
    const uint32_t bits = bits_of_piles(count), workers = bits ? pop_sim_workers(sim, count) : 1;
    dealing job = {.order = {key, table->view->keys, listed, bits},
                   .loops = POP_CHOOSE_VARIANT(pop_order_loops, sim->isa),
                   .count = count,
                   .shares = workers};
    if (!make_room(sim, &job, room))
        return NULL;
    if (!bits) {
        job.loops->prioritise(&job.order, 0, count, job.scratch);
        job.loops->sort_pile(&job.order, job.scratch, job.piles, count);
        return job.piles;
    }
    memset(job.tallies, 0, workers * sizeof *job.tallies << bits);
    pop_parallel_for(workers, workers, 1, tally_shares, &job);
    job.largest = whole_lines(pop_tallies_to_places(job.tallies, 1u << bits, workers, 1u << bits));
    if (!make_room(sim, &job, room))
        return NULL;
    pop_parallel_for(workers, workers, 1, deal_shares, &job);
    pop_parallel_for(workers, 1u << bits, 8, sort_piles, &job);
    return job.piles;
}
