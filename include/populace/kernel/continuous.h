/* Laws on the real numbers. */
#ifndef POPULACE_KERNEL_CONTINUOUS_H
#define POPULACE_KERNEL_CONTINUOUS_H

#include <populace/kernel/sampling.h>

/** Uniform on [low, high), or `low` if the two are equal. The width must be finite. */
POP_INLINE float pop_between(pop_draw draw, float low, float high) {
    float width = high - low;
    bool valid = pop__require(draw, (width >= 0.0f) & (width <= POP__LARGEST));
    float value = low + width * pop_uniform(draw);
    /* Rounding gives each end half a share, so moving one to the other evens them out. */
    return pop__nan_unless(valid, pop__select(value < high, value, low));
}

/* Box and Muller's transform, with 39 bits for the radius and 24 for the angle. */
POP_INLINE float pop__standard_normal(pop_draw draw) {
    pop_words bits = pop_bits(draw);
    float unit = pop__positive_unit(bits.high, (bits.low & 0xFF000000u) | 0x800000u);
    float radius = pop__sqrt(-2.0f * pop__log_scaled(pop__split_normal(unit), 0.0f));
    float step = (float)(int32_t)(bits.low & 0x3FFFFFu) - (0x1p21f - 0.5f);
    pop__angle angle = {bits.low >> 22, step * (POP_PI * 0x1p-23f)};
    return radius * pop__sine(angle);
}

/** Normal, with a finite mean and a finite standard deviation of 0 or more. */
POP_INLINE float pop_normal(pop_draw draw, float mean, float sd) {
    bool valid =
        pop__require(draw, (pop__size(mean) <= POP__LARGEST) & (sd >= 0.0f) & (sd <= POP__LARGEST));
    return pop__nan_unless(valid, mean + sd * pop__standard_normal(draw));
}

/* -log(1 - u). Works from the nearer end of u, so both short and long waits are finely spaced. */
POP_INLINE float pop__standard_exponential(pop_draw draw) {
    pop_words bits = pop_bits(draw);
    uint32_t mirror = 0u - (bits.high >> 31);
    float edge = pop__positive_unit(bits.high ^ mirror, bits.low ^ mirror);
    float rest = 1.0f - edge;
    float lost = pop__select(mirror != 0, 0.0f, ((1.0f - rest) - edge) / rest);
    return -pop__log_scaled(pop__split_normal(pop__select(mirror != 0, edge, rest)), lost);
}

/** The wait for an event with this rate: its mean is 1 / rate. Infinite if the rate is 0. */
POP_INLINE float pop_exponential(pop_draw draw, float rate) {
    bool valid = pop__require(draw, rate >= 0.0f);
    return pop__nan_unless(valid, pop__standard_exponential(draw) / pop__size(rate));
}

/* log(1 + t) less the first three terms of its series, which would cancel for a small t. */
POP_INLINE float pop__log_past_cubic(float t) {
    if (pop__size(t) > 0.125f)
        return pop_log1p(t) - t * (1.0f - t * (1.0f / 2 - t * (1.0f / 3)));
    float late = 1.0f / 7 - t * (1.0f / 8 - t * (1.0f / 9 - t * (1.0f / 10)));
    return -(t * t) * (t * t) * (1.0f / 4 - t * (1.0f / 5 - t * (1.0f / 6 - t * late)));
}

/* Marsaglia and Tsang (2000), for a shape of 1 or more. Uses the further draws from 1 on. */
POP__SAMPLER float pop__standard_gamma(pop_draw settled, float shape) {
    float centre = shape - 1.0f / 3, spread = 1.0f / (3.0f * pop__sqrt(centre));
    for (uint32_t index = 1;; index += 2) {
        float x = pop__standard_normal(pop__further(settled, index)), t = x * spread;
        float unit = pop_uniform(pop__further(settled, index + 1));
        if (t <= -1.0f)
            continue;
        if (unit < 1.0f - 0.0331f * (x * x) * (x * x) ||
            unit < pop_exp(centre * (3.0f * pop__log_past_cubic(t))))
            return pop__select(t < -0.125f, centre * (1.0f + t) * (1.0f + t) * (1.0f + t),
                               centre + centre * t * (3.0f + t * (3.0f + t)));
    }
}

/** Gamma, with mean shape * scale. Both are finite; the shape is above 0, the scale 0 or more. */
POP_INLINE float pop_gamma(pop_draw draw, float shape, float scale) {
    draw = pop__settle(draw);
    if (!pop__require(draw, (shape > 0.0f) & (shape <= POP__LARGEST) & (scale >= 0.0f) &
                                (scale <= POP__LARGEST)))
        return POP_NAN;
    if (shape >= 1.0f)
        return pop__standard_gamma(draw, shape) * scale;
    float shrink = pop_exp(-pop__standard_exponential(pop__further(draw, 0)) / shape);
    return pop__standard_gamma(draw, shape + 1.0f) * shrink * scale;
}

#endif
