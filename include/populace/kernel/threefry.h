/* The Threefry generators of Salmon, Moraes, Dror and Shaw (2011). The rounds are macros so that
 * the engine can apply the same text to vectors. */
#ifndef POPULACE_KERNEL_THREEFRY_H
#define POPULACE_KERNEL_THREEFRY_H

#include <populace/kernel/types.h>

/* `each` stands before every statement. It is empty, or a loop over several counters. */
#define POP__MIX(each, a, b, width, turn) \
    each(a) += (b), (b) = ((b) << (turn) | (b) >> ((width) - (turn))) ^ (a)

#define POP__FOUR_ROUNDS(each, a, b, width, r0, r1, r2, r3, key_a, key_b) \
    POP__MIX(each, a, b, width, r0);                                      \
    POP__MIX(each, a, b, width, r1);                                      \
    POP__MIX(each, a, b, width, r2);                                      \
    POP__MIX(each, a, b, width, r3);                                      \
    each(a) += (key_a), (b) += (key_b)

#define POP__THREEFRY(each, a, b, k0, k1, k2, full, width, r0, r1, r2, r3, r4, r5, r6, r7) \
    do {                                                                                   \
        each(a) += (k0), (b) += (k1);                                                      \
        POP__FOUR_ROUNDS(each, a, b, width, r0, r1, r2, r3, k1, (k2) + 1);                 \
        POP__FOUR_ROUNDS(each, a, b, width, r4, r5, r6, r7, k2, (k0) + 2);                 \
        POP__FOUR_ROUNDS(each, a, b, width, r0, r1, r2, r3, k0, (k1) + 3);                 \
        if (full) {                                                                        \
            POP__FOUR_ROUNDS(each, a, b, width, r4, r5, r6, r7, k1, (k2) + 4);             \
            POP__FOUR_ROUNDS(each, a, b, width, r0, r1, r2, r3, k2, (k0) + 5);             \
        } else {                                                                           \
            POP__MIX(each, a, b, width, r4);                                               \
        }                                                                                  \
    } while (0)

/* These turn the counter (a, b) into random words in place: 20 rounds if `full`, or else 13. */
#define POP__THREEFRY_2X32_EACH(each, a, b, k0, k1, full)                                         \
    POP__THREEFRY(each, a, b, k0, k1, (k0) ^ (k1) ^ 0x1BD11BDAu, full, 32, 13, 15, 26, 6, 17, 29, \
                  16, 24)
#define POP__THREEFRY_2X32(a, b, k0, k1, full) POP__THREEFRY_2X32_EACH(, a, b, k0, k1, full)
#define POP__THREEFRY_2X64(a, b, k0, k1, full)                                                  \
    POP__THREEFRY(, a, b, k0, k1, (k0) ^ (k1) ^ 0x1BD11BDAA9FC1A22ul, full, 64, 16, 42, 12, 31, \
                  16, 32, 24, 21)

/** Word 0 and word 1 of a Threefry-2x32 counter, key or result. */
typedef struct {
    uint32_t low, high;
} pop_words;

POP_INLINE pop_words pop_words_from(uint64_t value) {
    pop_words words = {(uint32_t)value, (uint32_t)(value >> 32)};
    return words;
}

POP_INLINE pop_words pop_threefry13(pop_words counter, pop_words key) {
    POP__THREEFRY_2X32(counter.low, counter.high, key.low, key.high, false);
    return counter;
}

POP_INLINE pop_words pop_threefry20(pop_words counter, pop_words key) {
    POP__THREEFRY_2X32(counter.low, counter.high, key.low, key.high, true);
    return counter;
}

/* Output `nth` of SplitMix64 (Steele, Lea and Flood, 2014), one-to-one in either argument. */
POP_INLINE uint64_t pop__split_mix(uint64_t origin, uint64_t nth) {
    uint64_t key = origin + 0x9E3779B97F4A7C15ul * (nth + 1);
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9ul;
    key = (key ^ key >> 27) * 0x94D049BB133111EBul;
    return key ^ key >> 31;
}

#endif
