#include "phase/order.h"

#include <string.h>

/* Each step of the generator waits for the one before, so several vectors go through it together.
 */
enum {
    CHAINS = POP_VECTOR_BYTES == 64 ? 8 : 4,
    WORDS = POP_VECTOR_BYTES / 4,
    TOGETHER = CHAINS * WORDS
};
typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));
#define EACH_CHAIN for (size_t chain = 0; chain < CHAINS; chain++)
_Static_assert(POP__TURN_BATCH % TOGETHER == 0, "a batch is drawn in whole steps");

typedef struct {
    uint32_t low[TOGETHER], high[TOGETHER];
} staged;

POP_INLINE void gather_keys(const uint64_t *restrict keys, const uint32_t *restrict rows,
                            size_t count, uint32_t *restrict low, uint32_t *restrict high) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = keys[rows[i]];
        low[i] = (uint32_t)key;
        high[i] = (uint32_t)(key >> 32);
    }
}

/* `high` is NULL for zeroes. */
POP_INLINE void scramble(pop_words key, const uint32_t *low, const uint32_t *high, staged *bits) {
    words a[CHAINS], b[CHAINS];
    EACH_CHAIN {
        memcpy(&a[chain], low + chain * WORDS, sizeof(words));
        b[chain] = (words){0};
        if (high)
            memcpy(&b[chain], high + chain * WORDS, sizeof(words));
    }
    POP__THREEFRY_2X32_EACH(EACH_CHAIN, a[chain], b[chain], key.low, key.high, false);
    EACH_CHAIN {
        memcpy(bits->low + chain * WORDS, &a[chain], sizeof(words));
        memcpy(bits->high + chain * WORDS, &b[chain], sizeof(words));
    }
}

/* Stored by halves, which compilers turn into one shuffle for each vector. */
POP_INLINE void join(const uint32_t *restrict low, const uint32_t *restrict high, size_t count,
                     uint64_t *restrict whole) {
    typedef uint32_t __attribute__((may_alias)) half;
    for (size_t i = 0; i < count; i++) {
        ((half *)whole)[2 * i] = low[i];
        ((half *)whole)[2 * i + 1] = high[i];
    }
}

static void draw(const pop_words *draw_keys, uint32_t draw_count, const uint64_t *keys,
                 const uint64_t *restrict ordered, uint32_t count, uint32_t *restrict rows,
                 uint64_t (*bits)[POP__TURN_BATCH]) {
    const size_t padded = ((size_t)count + TOGETHER - 1) / TOGETHER * TOGETHER;
    uint32_t low[POP__TURN_BATCH], high[POP__TURN_BATCH];
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)ordered[i];
    for (size_t i = count; i < padded; i++)
        rows[i] = 0;
    if (keys && draw_count)
        gather_keys(keys, rows, padded, low, high);
    for (uint32_t nth = 0; nth < draw_count; nth++) {
        const pop_words key = draw_keys[nth];
        staged drawn;
        for (size_t i = 0; i < padded; i += TOGETHER) {
            scramble(key, (keys ? low : rows) + i, keys ? high + i : NULL, &drawn);
            join(drawn.low, drawn.high, TOGETHER, bits[nth] + i);
        }
    }
}

POP_INLINE void prioritise_some(const pop_ordering *job, pop_words key, uint32_t first,
                                uint32_t count, uint64_t *restrict ordered) {
    uint32_t rows[TOGETHER] = {0};
    staged bits;
    if (job->listed)
        memcpy(rows, job->listed + first, count * sizeof *rows);
    else
        for (uint32_t i = 0; i < count; i++)
            rows[i] = first + i;
    if (job->keys)
        gather_keys(job->keys, rows, TOGETHER, bits.low, bits.high);
    scramble(key, job->keys ? bits.low : rows, job->keys ? bits.high : NULL, &bits);
    join(rows, bits.high, count, ordered);
}

static void prioritise(const pop_ordering *job, uint32_t first, uint32_t count, uint64_t *ordered) {
    const pop_words key = job->key;
    uint32_t done = 0;
    for (; count - done >= TOGETHER; done += TOGETHER)
        prioritise_some(job, key, first + done, TOGETHER, ordered + done);
    if (done < count)
        prioritise_some(job, key, first + done, count - done, ordered + done);
}

static uint32_t tie_breaker(const pop_ordering *job, uint64_t row) {
    const uint64_t key = job->keys ? job->keys[row & UINT32_MAX] : (uint32_t)row;
    return pop_threefry13(pop_words_from(key), job->key).low;
}

static bool goes_before(const pop_ordering *job, uint64_t a, uint64_t b) {
    return (a ^ b) >> 32 ? a < b : tie_breaker(job, a) < tie_breaker(job, b);
}

/* An insertion sort that passes over whole runs which are in order. */
static void insert_strays(const pop_ordering *job, uint64_t *rows, size_t count) {
    enum { RUN = 32 };
    for (size_t first = 1; first < count; first += RUN) {
        uint64_t strays = count - first < RUN;
        if (!strays)
            for (size_t i = 0; i < RUN; i++)
                strays |= (int64_t)(rows[first + i] >> 32) <= (int64_t)(rows[first + i - 1] >> 32);
        for (size_t i = first; strays && i < first + RUN && i < count; i++) {
            const uint64_t row = rows[i];
            size_t at = i;
            for (; at && goes_before(job, row, rows[at - 1]); at--)
                rows[at] = rows[at - 1];
            rows[at] = row;
        }
    }
}

static void order_pairs(uint64_t *rows, size_t pairs) {
    for (size_t i = 0; i < pairs; i++) {
        const uint64_t a = rows[2 * i], b = rows[2 * i + 1];
        rows[2 * i] = a < b ? a : b;
        rows[2 * i + 1] = a < b ? b : a;
    }
}

static void counts_to_starts(uint16_t *counts, size_t digits) {
    typedef uint16_t eight __attribute__((vector_size(16)));
    const eight none = {0};
    eight before = none, own;
    for (size_t digit = 0; digit < digits; digit += 8) {
        memcpy(&own, counts + digit, sizeof own);
        eight sums = own + __builtin_shufflevector(none, own, 7, 8, 9, 10, 11, 12, 13, 14);
        sums += __builtin_shufflevector(none, sums, 6, 7, 8, 9, 10, 11, 12, 13);
        sums += __builtin_shufflevector(none, sums, 4, 5, 6, 7, 8, 9, 10, 11);
        own = before + sums - own;
        memcpy(counts + digit, &own, sizeof own);
        before += __builtin_shufflevector(sums, sums, 7, 7, 7, 7, 7, 7, 7, 7);
    }
}

/* The count goes backwards, from the rows written last, and leaves the first in the cache. */
static void sort_pile(const pop_ordering *job, const uint64_t *restrict from, uint64_t *restrict to,
                      uint32_t count) {
    /* Only rows that share their keys could make a pile too large to count. */
    if (count <= 4 || count > UINT16_MAX) {
        memcpy(to, from, count * sizeof *to);
    } else {
        /* About one digit for each row. */
        uint32_t bits = 32 - (uint32_t)__builtin_clz(count * 2 / 3 | 4);
        bits = bits < POP_PILE_BITS ? bits : POP_PILE_BITS;
        const uint64_t shift = 64 - job->shared_bits - bits, mask = (1u << bits) - 1;
        uint16_t starts[1 << POP_PILE_BITS];
        memset(starts, 0, sizeof *starts << bits);
#pragma GCC unroll 4
        for (size_t i = count; i--;)
            starts[from[i] >> shift & mask]++;
        counts_to_starts(starts, mask + 1);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & mask]++] = from[i];
        /* Five rounds between neighbours sort any five rows that share a digit. */
        for (uint32_t round = 0; round < 5; round++)
            order_pairs(to + round % 2, (count - round % 2) / 2);
    }
    insert_strays(job, to, count);
}

const pop_order_loops POP_VARIANT(pop_order_loops) = {draw, prioritise, sort_pile};
