/* For files named *_simd.c. */
#ifndef POP_STORE_FLAGS_H
#define POP_STORE_FLAGS_H

#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/** Makes a bit of each of 64 bytes that are 0 or 1. */
static inline uint64_t pop_pack_flags(const uint8_t *flags) {
#if defined(__AVX512BW__)
    __m512i all = _mm512_loadu_si512(flags);
    return _mm512_test_epi8_mask(all, all);
#elif defined(__AVX2__)
    uint64_t word = 0;
    for (int i = 0; i < 64; i += 32) {
        __m256i part = _mm256_loadu_si256((const __m256i *)(flags + i));
        word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(part, 7)) << i;
    }
    return word;
#elif defined(__x86_64__)
    uint64_t word = 0;
    for (int i = 0; i < 64; i += 16) {
        __m128i part = _mm_loadu_si128((const __m128i *)(flags + i));
        word |= (uint64_t)_mm_movemask_epi8(_mm_slli_epi16(part, 7)) << i;
    }
    return word;
#else
    uint64_t word = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t part;
        memcpy(&part, flags + i, sizeof part);
        word |= (part * 0x0102040810204080u >> 56) << i;
    }
    return word;
#endif
}

#endif
