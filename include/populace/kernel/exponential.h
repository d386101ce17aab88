/* Exponentials, logarithms and powers. The polynomials interpolate
 * their functions at Chebyshev nodes. */
#ifndef POPULACE_KERNEL_EXPONENTIAL_H
#define POPULACE_KERNEL_EXPONENTIAL_H

#include <populace/kernel/arithmetic.h>

#define POP__LOG2_E 1.44269504f

/* log 2 in two parts. The first is short, so its product with any exponent is exact. */
#define POP__LN2_HIGH 0x1.62e4p-1f
#define POP__LN2_LOW 0x1.7f7d1cp-20f

/* The number 2^power * (1 + excess), where 1 + excess is within a factor of about sqrt 2 of 1. */
typedef struct {
    int32_t power;
    float excess;
} pop__scaled;

/* The number high + low, to about twice a float's precision. */
typedef struct {
    float high, low;
} pop__wide;

POP_INLINE float pop__two_to(int32_t power) {
    return pop_float_from_bits((uint32_t)(power + 127) << 23);
}

/* exp(x + nudge), for |x| up to 110 and a tiny nudge. */
POP_INLINE pop__scaled pop__exp_scaled(float x, float nudge) {
    float shifted = x * POP__LOG2_E + POP__ROUNDER;
    float power = shifted - POP__ROUNDER;
    float r = (x - power * POP__LN2_HIGH) - (power * POP__LN2_LOW - nudge);
    float curve =
        0.5f + r * (0.166665763f + r * (0.0416665524f + r * (0.00836341921f + r * 0.00139264856f)));
    pop__scaled result = {(int32_t)(pop_float_to_bits(shifted) - pop_float_to_bits(POP__ROUNDER)),
                          r + r * r * curve};
    return result;
}

/* Scales in two steps, so that results overflow and underflow where they should. */
POP_INLINE float pop__exp_nudged(float x, float nudge) {
    pop__scaled e = pop__exp_scaled(pop__confine(x, 110.0f), nudge);
    int32_t first = e.power >> 1;
    return (1.0f + e.excess) * pop__two_to(first) * pop__two_to(e.power - first);
}

/** e to the power x. */
POP_INLINE float pop_exp(float x) {
    return pop__nan_unless(x == x, pop__exp_nudged(x, 0.0f));
}

/** exp(x) - 1, accurate near 0. */
POP_INLINE float pop_expm1(float x) {
    pop__scaled e = pop__exp_scaled(pop__confine(x, pop__select(x < 0.0f, 20.0f, 88.9f)), 0.0f);
    float halved = pop__two_to(e.power - 1);
    float value = 2.0f * (halved * e.excess + (halved - 0.5f));
    return pop__select(pop__size(x) > 0x1p-25f, value, pop__canonical(x));
}

/** The hyperbolic tangent. */
POP_INLINE float pop_tanh(float x) {
    float grown = pop_expm1(2.0f * pop__cap(pop__size(x), 10.0f));
    return pop__nan_unless(x == x, pop__flip(grown / (grown + 2.0f), pop__sign(x)));
}

/* Exact, for a normal x > 0. */
POP_INLINE pop__scaled pop__split_normal(float x) {
    const uint32_t root_half = 0x3F3504F3u;
    uint32_t above = pop_float_to_bits(x) - root_half;
    pop__scaled result = {(int32_t)above >> 23,
                          pop_float_from_bits((above & 0x7FFFFFu) + root_half) - 1.0f};
    return result;
}

/* Exact, for any finite x > 0. */
POP_INLINE pop__scaled pop__split(float x) {
    bool tiny = x < 0x1p-126f;
    pop__scaled result = pop__split_normal(x * pop__select(tiny, 0x1p24f, 1.0f));
    result.power -= (int32_t)pop__select_bits(tiny, 24, 0);
    return result;
}

/* log((1 + s) / (1 - s)) / s - 2, given z = s * s below 0.03. */
POP_INLINE float pop__log_series(float z) {
    return z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9 + z * (2.0f / 11)))));
}

/* log(x) + nudge, for a tiny nudge. */
POP_INLINE float pop__log_scaled(pop__scaled x, float nudge) {
    float s = x.excess / (2.0f + x.excess), power = (float)x.power;
    float small = s * (x.excess - pop__log_series(s * s)) - (power * POP__LN2_LOW + nudge);
    return power * POP__LN2_HIGH + (x.excess - small);
}

/* Replaces `value`, a logarithm of x, where x is not positive and finite. */
POP_INLINE float pop__log_ends(float x, float value) {
    value = pop__select(x <= POP__LARGEST, value, x);
    return pop__nan_unless(x >= 0.0f, pop__select(x == 0.0f, -POP_INFINITY, value));
}

/** The natural logarithm. */
POP_INLINE float pop_log(float x) {
    return pop__log_ends(x, pop__log_scaled(pop__split(x), 0.0f));
}

/** log(1 + x), accurate near 0. */
POP_INLINE float pop_log1p(float x) {
    float sum = 1.0f + x;
    float value = pop__log_scaled(pop__split_normal(sum), (x - (sum - 1.0f)) / sum);
    return pop__log_ends(sum, pop__select(x == 0.0f, x, value));
}

/* Dekker's product: the products of 12-bit halves are exact without a fused multiply-add. */
POP_INLINE pop__wide pop__wide_product(float a, float b) {
    float a_high = pop_float_from_bits(pop_float_to_bits(a) & 0xFFFFF000u), a_low = a - a_high;
    float b_high = pop_float_from_bits(pop_float_to_bits(b) & 0xFFFFF000u), b_low = b - b_high;
    pop__wide product = {a * b, 0.0f};
    product.low = a_high * b_high - product.high + a_high * b_low + a_low * b_high + a_low * b_low;
    return product;
}

/* Exact if a is 0 or at least as large as b. */
POP_INLINE pop__wide pop__wide_sum(float a, float b) {
    pop__wide sum = {a + b, 0.0f};
    sum.low = b - (sum.high - a);
    return sum;
}

/* A power multiplies the error of its logarithm by up to 100, so that needs 30 bits. */
POP_INLINE pop__wide pop__wide_log(pop__scaled x) {
    pop__wide below = pop__wide_sum(2.0f, x.excess);
    float s = x.excess / below.high, z = s * s, power = (float)x.power;
    pop__wide back = pop__wide_product(s, below.high);
    float s_low = (x.excess - back.high - back.low - s * below.low) / below.high;
    pop__wide lead = pop__wide_sum(power * POP__LN2_HIGH, 2.0f * s);
    float rest = lead.low + power * POP__LN2_LOW + 2.0f * s_low * (1.0f + z);
    return pop__wide_sum(lead.high, s * pop__log_series(z) + rest);
}

/** x to the power y, with the special cases of C's pow. */
POP_INLINE float pop_pow(float x, float y) {
    float size = pop__size(x), bounded = pop__confine(y, 0x1p33f);
    pop__wide logarithm = pop__wide_log(pop__split(size));
    pop__wide exponent = pop__wide_product(bounded, logarithm.high);
    float value = pop__exp_nudged(exponent.high,
                                  pop__confine(exponent.low + bounded * logarithm.low, 0x1p-10f));

    bool extreme = (size == 0.0f) | (size > POP__LARGEST);
    float limit = pop__select((pop__sign(size - 1.0f) ^ pop__sign(y)) == 0, POP_INFINITY, 0.0f);
    value = pop__select(extreme, limit, value);

    float capped = pop__cap(pop__size(y), 0x1p24f);
    int32_t whole = (int32_t)capped;
    bool is_whole = (float)whole == capped;
    value = pop__flip(value, pop__select_bits(is_whole, (uint32_t)whole << 31, 0) & pop__sign(x));
    value = pop__nan_unless((x == x) & (y == y) & ((x > 0.0f) | is_whole | extreme), value);
    return pop__select((x == 1.0f) | (y == 0.0f), 1.0f, value);
}

#endif
