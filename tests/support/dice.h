/* A generator for the tests' own choices (PCG32), which shares nothing with the engine's. */
#ifndef POP_TESTS_DICE_H
#define POP_TESTS_DICE_H

#include <stdbool.h>
#include <stdint.h>

/** Any value is a seed. */
typedef struct {
    uint64_t state;
} dice;

static inline uint32_t dice_word(dice *from) {
    uint64_t state = from->state = from->state * 6364136223846793005u + 1442695040888963407u;
    uint32_t mixed = (uint32_t)((state >> 18 ^ state) >> 27), turn = (uint32_t)(state >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

static inline double dice_uniform(dice *from) {
    return dice_word(from) * 0x1p-32;
}

static inline uint32_t dice_below(dice *from, uint32_t count) {
    return (uint32_t)((uint64_t)dice_word(from) * count >> 32);
}

static inline bool dice_chance(dice *from, double chance) {
    return dice_uniform(from) < chance;
}

#endif
