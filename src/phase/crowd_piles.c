#include "phase/crowd_piles.h"

#include "base/warm.h"
#include "store/memo.h"

#include <string.h>

enum { LINE_WORDS = 16, LEAST_SHIFT = 15, MANY_AGENTS = 1 << 18, MANY_PLACES = 1 << 19 };

/* Agents that crowd a few places, or stand in order of slot, stay in the cache as they are. */
bool pop_roll_wants_piles(const pop_roll *roll) {
    if (roll->total < MANY_AGENTS || roll->place_count < MANY_PLACES || roll->sim->options.plain)
        return false;
    const pop_batch sample = pop_roll_batch(roll, roll->chosen->busy_count / 2);
    uint64_t met = 0;
    for (uint32_t i = 0; i < sample.count; i++)
        met |= (uint64_t)1 << (sample.places[i] >> LEAST_SHIFT) % 64;
    return __builtin_popcountll(met) > 8;
}

/** Each share is a stretch of the roll's batches, with a tally for each pile. */
typedef struct {
    pop_piles *piles;
    uint32_t shares;
} dealing;

static uint32_t *tallies_of(const pop_piles *piles, uint32_t share) {
    return (uint32_t *)piles->tallies.data + (size_t)share * POP_MOST_PILES;
}

static uint32_t first_batch(const dealing *job, uint32_t share) {
    return (uint32_t)((uint64_t)job->piles->roll->chosen->busy_count * share / job->shares);
}

static void tally_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const dealing *job = context;
    const uint32_t shift = job->piles->shift;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *tallies =
            memset(tallies_of(job->piles, share), 0, POP_MOST_PILES * sizeof *tallies);
        for (uint32_t nth = first_batch(job, share), last = first_batch(job, share + 1); nth < last;
             nth++) {
            const pop_batch batch = pop_roll_batch(job->piles->roll, nth);
            for (uint32_t i = 0; i < batch.count; i++)
                tallies[batch.places[i] >> shift]++;
        }
    }
}

/* Each tally becomes the rank of its share's first agent in that pile. */
static void rank_tallies(pop_piles *piles, uint32_t shares) {
    uint32_t rank = 0;
    for (uint32_t pile = 0; pile < piles->count; pile++) {
        piles->starts[pile] = rank;
        for (uint32_t share = 0; share < shares; share++) {
            uint32_t *tally = tallies_of(piles, share) + pile;
            rank += *tally;
            *tally = rank - *tally;
        }
    }
    piles->starts[piles->count] = rank;
}

static void deal_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const dealing *job = context;
    const uint32_t shift = job->piles->shift;
    uint32_t *places = job->piles->places.data, *slots = job->piles->slots.data;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *ranks = tallies_of(job->piles, share);
        for (uint32_t nth = first_batch(job, share), last = first_batch(job, share + 1); nth < last;
             nth++) {
            const pop_batch batch = pop_roll_batch(job->piles->roll, nth);
            for (uint32_t i = 0; i < batch.count; i++) {
                const uint32_t place = batch.places[i], rank = ranks[place >> shift]++;
                __builtin_prefetch(places + rank + LINE_WORDS, 1);
                __builtin_prefetch(slots + rank + LINE_WORDS, 1);
                places[rank] = place;
                slots[rank] = batch.slots[i];
            }
        }
    }
}

const pop_piles *pop_roll_deal(const pop_roll *roll, uint32_t role) {
    static const pop_memo_kind kind = POP_MEMO_KIND(pop_piles, roll);
    pop_piles *piles = pop_sim_memo(roll->sim, &kind, role);
    dealing job = {piles, pop_sim_workers(roll->sim, roll->total)};
    const size_t bytes = ((size_t)roll->total + 1) * sizeof(uint32_t);
    if (!piles || !pop_sim_reserve(roll->sim, &piles->places, bytes) ||
        !pop_sim_reserve(roll->sim, &piles->slots, bytes) ||
        !pop_sim_reserve(roll->sim, &piles->tallies,
                         (size_t)job.shares * POP_MOST_PILES * sizeof(uint32_t)))
        return NULL;
    piles->roll = roll;
    for (piles->shift = LEAST_SHIFT; roll->place_count >> piles->shift >= POP_MOST_PILES;)
        piles->shift++;
    piles->count = (roll->place_count >> piles->shift) + 1;
    pop_parallel_for(job.shares, job.shares, 1, tally_shares, &job);
    rank_tallies(piles, job.shares);
    pop_parallel_for(job.shares, job.shares, 1, deal_shares, &job);
    return piles;
}

void pop_piles_run(const pop_piles *piles, pop_task *task, void *context) {
    pop_parallel_for(pop_sim_workers(piles->roll->sim, piles->roll->total), piles->count, 1, task,
                     context);
}

void pop_pile_visit(const pop_piles *piles, uint32_t pile, pop_visitor *visit, void *context) {
    const uint32_t end = piles->starts[pile + 1];
    uint32_t ranks[POP_BLOCK_ROWS];
    for (uint32_t first = piles->starts[pile]; first < end; first += POP_BLOCK_ROWS) {
        const uint32_t count = end - first < POP_BLOCK_ROWS ? end - first : POP_BLOCK_ROWS;
        for (uint32_t i = 0; i < count; i++)
            ranks[i] = first + i;
        visit(context, (pop_batch){(uint32_t *)piles->places.data + first, ranks, count}, 0);
    }
}

static void warm(const uint32_t *table, size_t first, size_t end) {
    pop_warm(table + first, (end - first) * sizeof *table);
}

void pop_pile_warm_places(const pop_piles *piles, uint32_t pile, const uint32_t *table) {
    const size_t end = (size_t)(pile + 1) << piles->shift, places = piles->roll->place_count;
    if (piles->starts[pile + 1] - piles->starts[pile] > (1u << piles->shift) / LINE_WORDS)
        warm(table, (size_t)pile << piles->shift, end < places ? end : places);
}

void pop_pile_warm_ranks(const pop_piles *piles, uint32_t pile, const uint32_t *table) {
    warm(table, piles->starts[pile], piles->starts[pile + 1]);
}
