#include "phase/crowd_loops.h"
#include "phase/crowd_shared.h"

#include <populace/kernel/frame.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

static void priorities(pop_words key, const uint64_t *restrict keys, uint32_t first, uint32_t count,
                       uint32_t *restrict out) {
    if (keys)
        for (size_t i = 0; i < count; i++)
            out[i] = pop_priority(key, keys[first + i]);
    else
        for (uint32_t i = 0; i < count; i++)
            out[i] = pop_priority(key, first + i);
}

static uint32_t gather(const uint32_t *restrict lane, const uint32_t *restrict slots,
                       uint32_t count, uint32_t *restrict places, bool *anywhere) {
    if (slots[count - 1] - slots[0] == count - 1)
        __builtin_memcpy(places, lane + slots[0], count * sizeof *places);
    else
        for (uint32_t i = 0; i < count; i++)
            places[i] = lane[slots[i]];
    uint32_t least = POP_NONE, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = places[i] + 1 < least ? places[i] + 1 : least;
        most = places[i] + 1 > most ? places[i] + 1 : most;
    }
    *anywhere = least != 0;
    return most;
}

static uint32_t keep_range(const uint32_t *places, const uint32_t *slots, uint32_t count,
                           uint32_t low, uint32_t width, uint32_t *kept_places,
                           uint32_t *kept_slots) {
    uint32_t kept = 0, i = 0;
#ifdef __AVX512F__
    for (; i + 16 <= count; i += 16) {
        __m512i where = _mm512_loadu_si512(places + i), who = _mm512_loadu_si512(slots + i);
        __mmask16 inside = _mm512_cmplt_epu32_mask(
            _mm512_sub_epi32(where, _mm512_set1_epi32((int)low)), _mm512_set1_epi32((int)width));
        _mm512_storeu_si512(kept_places + kept, _mm512_mask_compress_epi32(where, inside, where));
        _mm512_storeu_si512(kept_slots + kept, _mm512_mask_compress_epi32(who, inside, who));
        kept += (uint32_t)__builtin_popcount(inside);
    }
#endif
    for (; i < count; i++) {
        uint32_t place = places[i];
        kept_places[kept] = place;
        kept_slots[kept] = slots[i];
        kept += place - low < width;
    }
    return kept;
}

/* No read of a bit waits for another, so their cache misses overlap. */
static uint32_t keep_marked(uint32_t *places, uint32_t *slots, uint32_t count,
                            const uint64_t *bits) {
    uint32_t words[POP_BLOCK_ROWS];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        __builtin_memcpy(&words[i], (const char *)bits + places[i] / 32 * sizeof *words,
                         sizeof *words);
    for (size_t i = 0; i < count; i++)
        places[i] |= (words[i] >> places[i] % 32 & 1) - 1;
    return keep_range(places, slots, count, 0, POP_NONE, places, slots);
}

const pop_crowd_loops POP_VARIANT(pop_crowd_loops) = {priorities, gather, keep_range, keep_marked};
