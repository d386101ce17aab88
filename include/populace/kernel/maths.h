/* Maths for kernels. System libraries round differently, so these functions use only operations
 * that IEEE 754 defines exactly, and give the same bits on every compiler, vector width and device.
 * None has a loop or a call, so loops that use them vectorise. */
#ifndef POPULACE_KERNEL_MATHS_H
#define POPULACE_KERNEL_MATHS_H

#include <populace/kernel/arithmetic.h>
#include <populace/kernel/exponential.h>
#include <populace/kernel/trigonometry.h>

/** The chance that an event with this rate happens within a time `dt`: 1 - exp(-rate * dt). */
POP_INLINE float pop_rate_to_chance(float rate, float dt) {
    return pop__canonical(-pop_expm1(-(rate * dt)));
}

/* How many times one contact halves the chance of escape. Finite, so that no contacts give 0. */
POP_INLINE float pop__halvings(float beta) {
    float halvings = pop_log1p(-pop__select(beta < 0.0f, 0.0f, beta)) * -POP__LOG2_E;
    return pop__select(beta >= 1.0f, POP__LARGEST, halvings);
}

/* 1 - 2^-halvings, for halvings >= 0. This is all that an exposure costs per agent. */
POP_INLINE float pop__chance_from_halvings(float halvings) {
    const float biased_rounder = POP__ROUNDER + 127.0f;
    float capped = pop__cap(halvings, 26.0f);
    float shifted = biased_rounder - capped;
    float escape = pop_float_from_bits(pop_float_to_bits(shifted) << 23);
    float r = capped + (shifted - biased_rounder);
    float rest =
        r * (0.693147182f + r * (-0.240223497f +
                                 r * (0.0555038117f + r * (-0.00966636837f + r * 0.00133813021f))));
    return pop__nan_unless(halvings >= 0.0f, (1.0f - escape) + escape * rest);
}

/** The chance that at least one of `count` contacts transmits, each with chance `beta`:
 *  1 - (1 - beta)^count, to a relative error of 1e-6 however small beta is. As in pop_chance, a
 *  beta below 0 or above 1 counts as 0 or 1. `count` need not be whole; a negative one gives NaN.
 *  The work on beta is done once for a loop in which beta does not change. */
POP_INLINE float pop_exposure_chance(float beta, float count) {
    return pop__chance_from_halvings(pop__halvings(beta) * count);
}

#endif
