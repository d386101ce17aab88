/* The exact operations on floats. */
#ifndef POPULACE_KERNEL_ARITHMETIC_H
#define POPULACE_KERNEL_ARITHMETIC_H

#include <populace/kernel/types.h>

#define POP_INFINITY pop_float_from_bits(0x7F800000u)

/** The only NaN that these functions return, since processors disagree on the bits of theirs. */
#define POP_NAN pop_float_from_bits(0x7FC00000u)

#define POP__LARGEST 0x1.fffffep127f
#define POP__SIGN 0x80000000u

/* Adding this to a float below 2^22 rounds it to a whole number, which lands in the low bits. */
#define POP__ROUNDER 0x1.8p23f

/* gcc turns ?: into branches, which it then fails to hoist out of loops or to vectorise. */
POP_INLINE uint32_t pop__select_bits(bool condition, uint32_t yes, uint32_t no) {
    return no ^ ((yes ^ no) & (0u - (uint32_t)condition));
}

POP_INLINE float pop__select(bool condition, float yes, float no) {
    return pop_float_from_bits(
        pop__select_bits(condition, pop_float_to_bits(yes), pop_float_to_bits(no)));
}

POP_INLINE float pop__nan_unless(bool valid, float value) {
    return pop__select(valid, value, POP_NAN);
}

POP_INLINE float pop__canonical(float x) {
    return pop__nan_unless(x == x, x);
}

POP_INLINE uint32_t pop__sign(float x) {
    return pop_float_to_bits(x) & POP__SIGN;
}

POP_INLINE float pop__flip(float x, uint32_t sign) {
    return pop_float_from_bits(pop_float_to_bits(x) ^ sign);
}

POP_INLINE float pop__size(float x) {
    return pop_float_from_bits(pop_float_to_bits(x) & ~POP__SIGN);
}

/* The lesser of two floats, at most one of them negative, in one integer instruction. */
POP_INLINE float pop__cap(float x, float most) {
    int32_t a = (int32_t)pop_float_to_bits(x), b = (int32_t)pop_float_to_bits(most);
    return pop_float_from_bits((uint32_t)(a < b ? a : b));
}

/* Brings x within -most to most. A NaN becomes one of the ends. */
POP_INLINE float pop__confine(float x, float most) {
    return pop__flip(pop__cap(pop__size(x), most), pop__sign(x));
}

/** The size of x, without its sign. */
POP_INLINE float pop_abs(float x) {
    return pop__canonical(pop__size(x));
}

/** NaN if either argument is, so that a mistake is not hidden. */
POP_INLINE float pop_min(float a, float b) {
    return pop__nan_unless((a == a) & (b == b), a < b ? a : b);
}

/** NaN if either argument is. */
POP_INLINE float pop_max(float a, float b) {
    return pop__nan_unless((a == a) & (b == b), a > b ? a : b);
}

/** x, brought within `low` to `high`. NaN if any argument is. */
POP_INLINE float pop_clamp(float x, float low, float high) {
    float raised = x > low ? x : low;
    return pop__nan_unless((x == x) & (low == low) & (high == high), raised < high ? raised : high);
}

/* Rounds x towards zero, then one step away from it if the part cut off is `least` or more. */
POP_INLINE float pop__to_whole(float x, float least) {
    float size = pop__size(x);
    /* A cast to an integer would stop gcc vectorising a loop that does this under a condition. */
    float whole = (size + 0x1p23f) - 0x1p23f;
    whole -= pop__select(whole > size, 1.0f, 0.0f);
    whole += pop__select(size - whole >= least, 1.0f, 0.0f);
    return pop__select(size < 0x1p23f, pop__flip(whole, pop__sign(x)), pop__canonical(x));
}

/** Rounds down, to a float. */
POP_INLINE float pop_floor(float x) {
    return pop__to_whole(x, pop__select(x < 0.0f, pop__cap(pop__size(x), 0x1p-30f), 1.0f));
}

/** Rounds up, to a float. */
POP_INLINE float pop_ceil(float x) {
    return pop__to_whole(x, pop__select(x > 0.0f, pop__cap(x, 0x1p-30f), 1.0f));
}

/** Halves go away from zero. */
POP_INLINE float pop_round(float x) {
    return pop__to_whole(x, 0.5f);
}

POP_INLINE float pop__sqrt(float x) {
#ifdef POP_HOST
    return __builtin_sqrtf(x);
#else
    return sqrt(x);
#endif
}

/** The square root, correctly rounded. NaN below 0. */
POP_INLINE float pop_sqrt(float x) {
    return pop__nan_unless(x >= 0.0f, pop__sqrt(x));
}

#endif
