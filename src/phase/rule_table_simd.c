/* A block in three sweeps: look every fate up, draw for the vectors that hold a chance, and store.
 */
#include "phase/rule_table.h"

#ifndef __AVX2__
const pop_rule_loops POP_VARIANT(pop_rule_loops) = {NULL};
#else
#include <immintrin.h>
#include <string.h>

enum { VECTORS = POP_BLOCK_ROWS / POP_VECTOR_BYTES, CHAINS = 4 };
typedef uint8_t bytes __attribute__((vector_size(POP_VECTOR_BYTES), may_alias));
typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));

#if POP_VECTOR_BYTES == 64
typedef uint64_t flags;
#define ON_BYTES(operation, a, b) ((bytes)_mm512_##operation((__m512i)(a), (__m512i)(b)))
#define REPEAT(page) ((bytes)_mm512_broadcast_i32x4(page))
#define EQUAL(a, b) ((flags)_mm512_cmpeq_epi8_mask((__m512i)(a), (__m512i)(b)))
#else
typedef uint32_t flags;
#define ON_BYTES(operation, a, b) ((bytes)_mm256_##operation((__m256i)(a), (__m256i)(b)))
#define REPEAT(page) ((bytes)_mm256_broadcastsi128_si256(page))
#define EQUAL(a, b) ((flags)_mm256_movemask_epi8((__m256i)((a) == (b))))
#endif

POP_INLINE bytes look_up_page(const uint8_t *page, bytes index) {
    return ON_BYTES(shuffle_epi8, REPEAT(_mm_loadu_si128((const __m128i *)page)), index);
}

/* A shuffle gives 0 for an index from 128 up, which is where those of other pages are sent. */
POP_INLINE bytes look_up(const uint8_t *table, uint32_t pages, bytes index) {
    if (pages == 1)
        return look_up_page(table, index);
    bytes found = {0};
    for (size_t page = 0; page < pages; page++, index -= POP_PAGE)
        found |= look_up_page(table + page * POP_PAGE,
                              ON_BYTES(adds_epu8, index, (bytes){0} + (128 - POP_PAGE)));
    return found;
}

/* Four cells share a pair of words, and each has 16 bits of it. This takes one byte of each. */
POP_INLINE bytes lead_bytes(words low, words high, uint8_t which) {
    const __m128i from_low =
        _mm_setr_epi32((int)0x80800200, (int)0x80800604, (int)0x80800A08, (int)0x80800E0C);
    const __m128i from_high = _mm_setr_epi32(0x02008080, 0x06048080, 0x0A088080, 0x0E0C8080);
    return ON_BYTES(shuffle_epi8, low, REPEAT(from_low) + which) |
           ON_BYTES(shuffle_epi8, high, REPEAT(from_high) + which);
}

typedef struct {
    bytes entries[VECTORS], next[VECTORS];
    const pop_rule_table *table;
    const uint8_t *states, *counts;
    uint32_t first;
} workspace;

__attribute__((noinline, cold)) static void settle_ties(workspace *work, uint32_t vector,
                                                        flags ties) {
    const pop_rule_table *table = work->table;
    for (; ties; ties &= ties - 1) {
        uint32_t i = vector * POP_VECTOR_BYTES + (uint32_t)__builtin_ctzll(ties),
                 cell = work->first + i;
        pop_fate fate = table->fates[work->states[i] * table->counts + work->counts[i]];
        ((uint8_t *)work->next)[i] =
            pop_rule_settle(table, fate, cell, pop__lead((pop_words){cell, 0}, table->lead_key));
    }
}

POP_INLINE void settle(workspace *work, const pop_byte_table *table, uint32_t pages,
                       uint32_t vector, words low, words high) {
    bytes entry = work->entries[vector];
    bytes lead_high = lead_bytes(low, high, 1), chance_high = look_up(table->high, pages, entry);
    bytes lead_low = lead_bytes(low, high, 0), chance_low = look_up(table->low, pages, entry);
    bytes then = look_up(table->then, pages, entry);
#if POP_VECTOR_BYTES == 64
    flags level = EQUAL(lead_high, chance_high);
    flags wins = _mm512_cmplt_epu8_mask((__m512i)lead_high, (__m512i)chance_high) |
                 _mm512_mask_cmplt_epu8_mask(level, (__m512i)lead_low, (__m512i)chance_low);
    work->next[vector] =
        (bytes)_mm512_mask_mov_epi8((__m512i)work->next[vector], wins, (__m512i)then);
#else
    bytes wins =
        (bytes)((lead_high < chance_high) | ((lead_high == chance_high) & (lead_low < chance_low)));
    work->next[vector] = (then & wins) | (work->next[vector] & ~wins);
#endif
    flags ties = EQUAL((lead_high ^ chance_high) | (lead_low ^ chance_low), (bytes){0});
    if (__builtin_expect(ties != 0, 0))
        settle_ties(work, vector, ties);
}

/* Several vectors at once, as one wide one, hide the latency of the generator's rounds. */
POP_INLINE void settle_listed(workspace *work, const pop_byte_table *table, uint32_t pages,
                              const uint8_t *vectors) {
    typedef uint32_t wide __attribute__((vector_size(CHAINS * POP_VECTOR_BYTES)));
    const pop_words key = work->table->lead_key;
    words steps, low[CHAINS], high[CHAINS];
    for (uint32_t i = 0; i < POP_VECTOR_BYTES / 4; i++)
        steps[i] = i;
    for (int chain = 0; chain < CHAINS; chain++)
        low[chain] = steps + (work->first + vectors[chain] * POP_VECTOR_BYTES) / 4;
    wide all_low, all_high = {0};
    memcpy(&all_low, low, sizeof low);
    POP__THREEFRY_2X32(all_low, all_high, key.low, key.high, false);
    memcpy(low, &all_low, sizeof low);
    memcpy(high, &all_high, sizeof high);
#pragma GCC unroll 4
    for (int chain = 0; chain < CHAINS; chain++)
        settle(work, table, pages, vectors[chain], low[chain], high[chain]);
}

POP_INLINE pop_rule_outcome run_pages(workspace *work, uint32_t state_pages, uint32_t pages,
                                      bytes *states, uint8_t counted, uint64_t *bits) {
    const pop_byte_table *table = &work->table->bytes;
    const bytes *counts = (const bytes *)work->counts;
    uint8_t chancy[VECTORS + CHAINS];
    uint32_t listed = 0;
    for (uint32_t i = 0; i < VECTORS; i++) {
        bytes entry = look_up(table->first, state_pages, states[i]) +
                      ON_BYTES(min_epu8, counts[i], look_up(table->last, state_pages, states[i]));
        bytes otherwise = look_up(table->otherwise, pages, entry);
        chancy[listed] = (uint8_t)i;
        listed += EQUAL(look_up(table->then, pages, entry), otherwise) != (flags)-1;
        work->entries[i] = entry;
        work->next[i] = otherwise;
    }
    /* Settling a vector again, or one without a chance, changes nothing. */
    memset(chancy + listed, 0, CHAINS);
    for (uint32_t done = 0; done < listed; done += CHAINS)
        settle_listed(work, table, pages, chancy + done);
    bytes differences = {0};
    for (size_t i = 0; i < VECTORS; i++) {
        differences |= states[i] ^ work->next[i];
        states[i] = work->next[i];
        flags found = EQUAL(work->next[i], (bytes){0} + counted);
        if (bits)
            memcpy((char *)bits + i * sizeof found, &found, sizeof found);
    }
    return (pop_rule_outcome){EQUAL(differences, (bytes){0}) != (flags)-1, listed > 0};
}

static pop_rule_outcome run(const pop_rule_table *table, uint32_t first, uint8_t *states,
                            const uint8_t *counts, uint8_t counted, uint64_t *bits) {
    workspace work;
    work.table = table;
    work.states = states;
    work.counts = counts;
    work.first = first;
    if (table->bytes.entry_pages == 1)
        return run_pages(&work, 1, 1, (bytes *)states, counted, bits);
    return run_pages(&work, table->bytes.state_pages, table->bytes.entry_pages, (bytes *)states,
                     counted, bits);
}

const pop_rule_loops POP_VARIANT(pop_rule_loops) = {run};
#endif
