/* Angles, in radians. The polynomials interpolate their functions at
 * Chebyshev nodes. */
#ifndef POPULACE_KERNEL_TRIGONOMETRY_H
#define POPULACE_KERNEL_TRIGONOMETRY_H

#include <populace/kernel/arithmetic.h>

#define POP_PI 3.14159265f

/* The angle quarters * pi/2 + rest, where |rest| is at most about pi/4. */
typedef struct {
    uint32_t quarters;
    float rest;
} pop__angle;

/* For 0 <= x < 4096. Subtracts pi/2 in parts of 12 bits, whose products are exact. */
POP_INLINE pop__angle pop__reduce_near(float x) {
    float shifted = x * 0.636619772f + POP__ROUNDER;
    float k = shifted - POP__ROUNDER;
    pop__angle angle = {pop_float_to_bits(shifted), x - k * 0x1.922p0f + k * 0x1.2aep-18f +
                                                        k * 0x1.deap-31f - k * 0x1.184698p-44f};
    return angle;
}

/* Chooses by bits 5 and 6 of `skip`. A table would need a gather in vector code. */
POP_INLINE uint32_t pop__one_of_four(uint32_t skip, uint32_t a, uint32_t b, uint32_t c,
                                     uint32_t d) {
    return pop__select_bits(skip & 64, pop__select_bits(skip & 32, d, c),
                            pop__select_bits(skip & 32, b, a));
}

POP_INLINE uint32_t pop__shift_in(uint32_t high, uint32_t low, uint32_t skip) {
    return high << (skip & 31) | low >> 1 >> (~skip & 31);
}

/* For x >= 1, after Payne and Hanek: multiplies the digits of x by the 96 bits of 1 / (2 pi) that
 * bear on the fraction of a turn. */
POP_INLINE pop__angle pop__reduce_far(float x) {
    uint32_t skip = (pop_float_to_bits(x) >> 23) - 127;
    uint32_t digits = (pop_float_to_bits(x) & 0x7FFFFFu) | 0x800000u;
    uint32_t a = pop__one_of_four(skip, 0x00000051u, 0x7CC1B727u, 0x220A94FEu, 0x13ABE8FAu);
    uint32_t b = pop__one_of_four(skip, 0x7CC1B727u, 0x220A94FEu, 0x13ABE8FAu, 0x9A6EE06Du);
    uint32_t c = pop__one_of_four(skip, 0x220A94FEu, 0x13ABE8FAu, 0x9A6EE06Du, 0xB14ACC9Eu);
    uint32_t d = pop__one_of_four(skip, 0x13ABE8FAu, 0x9A6EE06Du, 0xB14ACC9Eu, 0x21C820FFu);
    uint64_t lower = (uint64_t)digits * pop__shift_in(b, c, skip) +
                     ((uint64_t)digits * pop__shift_in(c, d, skip) >> 32);
    uint32_t high = digits * pop__shift_in(a, b, skip) + (uint32_t)(lower >> 32);

    uint32_t past_half = high >> 29 & 1, mirror = 0u - past_half;
    float coarse = (float)(int32_t)((high ^ mirror) & 0x1FFFFFFFu);
    float fine = (float)(int32_t)(((uint32_t)lower ^ mirror) >> 1) * 0x1p-31f;
    pop__angle angle = {(high >> 30) + past_half,
                        pop__flip((coarse + fine) * (POP_PI * 0x1p-31f), past_half << 31)};
    return angle;
}

/* For x >= 0. Scalar code predicts the branch, and vector code computes both sides. */
POP_INLINE pop__angle pop__reduce(float x) {
    pop__angle angle = pop__reduce_near(x);
    if (!(x < 4096.0f))
        angle = pop__reduce_far(x);
    return angle;
}

POP_INLINE float pop__sine(pop__angle angle) {
    float r = angle.rest, z = r * r;
    float sine = r + r * z * (-0.166666642f + z * (0.00833274238f + z * -0.000195866058f));
    float cosine =
        1.0f - (0.5f * z - z * z * (0.0416666642f + z * (-0.00138882967f + z * 2.45466545e-5f)));
    return pop__flip(pop__select(angle.quarters & 1, cosine, sine), angle.quarters >> 1 << 31);
}

/** The sine of an angle of any size. */
POP_INLINE float pop_sin(float x) {
    float value = pop__flip(pop__sine(pop__reduce(pop__size(x))), pop__sign(x));
    return pop__nan_unless(pop__size(x) <= POP__LARGEST, value);
}

/** The cosine of an angle of any size. */
POP_INLINE float pop_cos(float x) {
    pop__angle angle = pop__reduce(pop__size(x));
    angle.quarters += 1;
    return pop__nan_unless(pop__size(x) <= POP__LARGEST, pop__sine(angle));
}

/** The direction of (x, y), from -pi to pi, with the special cases of C's atan2. */
POP_INLINE float pop_atan2(float y, float x) {
    float across = pop__size(x), up = pop__size(y);
    bool steep = up > across;
    float t = pop__select(steep, across, up) / pop__select(steep, up, across);
    t = pop__select(t == t, t, pop__select(up == 0.0f, 0.0f, 1.0f));
    float z = t * t;
    float curve = 0.0625016838f + z * (-0.0358715281f + z * (0.0135077657f + z * -0.00238699606f));
    curve = -0.142785683f + z * (0.110337637f + z * (-0.0865688026f + z * curve));
    float angle = t + t * z * (-0.333333313f + z * (0.199997395f + z * curve));
    angle = pop__select(steep, POP_PI / 2 - angle, angle);
    angle = pop__select(pop__sign(x) != 0, POP_PI - angle, angle);
    return pop__nan_unless((x == x) & (y == y), pop__flip(angle, pop__sign(y)));
}

#endif
