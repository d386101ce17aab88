/* Laws on whole numbers. */
#ifndef POPULACE_KERNEL_DISCRETE_H
#define POPULACE_KERNEL_DISCRETE_H

#include <populace/kernel/sampling.h>

/** Uniform on low to high, both included. */
POP_INLINE int32_t pop_integer(pop_draw draw, int32_t low, int32_t high) {
    draw = pop__settle(draw);
    bool valid = pop__require(draw, low <= high);
    uint32_t count = pop__select_bits(valid, (uint32_t)high - (uint32_t)low + 1, 1);
    bool every_integer = count == 0;
    uint32_t offset = pop_below(draw, count + every_integer);
    return (int32_t)((uint32_t)low + pop__select_bits(every_integer, draw.agent.high, offset));
}

/** Whether at least one of `count` contacts transmits, each with chance `beta`. */
POP_INLINE bool pop_exposed(pop_draw draw, float beta, float count) {
    return pop_chance(draw, pop_exposure_chance(beta, count));
}

/** An index below `count`, in proportion to its weight, and never one of weight 0. No weight may be
 *  negative, and their sum must be finite and above 0. On a device the array is a private one. */
POP_INLINE uint32_t pop_weighted(pop_draw draw, const float *weights, uint32_t count) {
    float total = 0.0f;
    for (uint32_t i = 0; i < count; i++)
        total += pop__nan_unless(weights[i] >= 0.0f, weights[i]);
    bool valid = pop__require(draw, (total > 0.0f) & (total <= POP__LARGEST));
    /* Lifts subnormal weights, which have too few digits to be cut finely. */
    float scale = pop__select(total < 0x1p-60f, 0x1p64f, 1.0f);
    float target = pop_uniform(draw) * (total * scale), before = 0.0f;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < count; i++) {
        chosen = pop__select_bits(valid & (before <= target) & (weights[i] > 0.0f), i, chosen);
        before += weights[i] * scale;
    }
    return chosen;
}

/* Below this mean, counting up from 0 is quicker than rejection. */
#define POP__SMALL_MEAN 24.0f

/* The mass of k over that of k - 1. `odds` is p / (1 - p) for a binomial and 0 for a Poisson. */
POP_INLINE float pop__mass_ratio(float first_ratio, float odds, uint32_t k) {
    return (first_ratio - (float)(k - 1) * odds) / (float)k;
}

/* Inverts the upper tail, whose floats are fine where events are rare. Subtracting masses wears
 * away the digits of the tail, so it is summed afresh when it has lost eight bits. */
POP__SAMPLER uint32_t pop__count_up(pop_words bits, float log_none, float first_ratio, float odds) {
    float unit = pop__positive_unit(~bits.high, ~bits.low);
    float tail = -pop_expm1(log_none);
    if (unit > tail)
        return 0;
    float mass = pop_exp(log_none), worn = tail * 0x1p-8f;
    for (uint32_t k = 1;; k++) {
        mass *= pop__mass_ratio(first_ratio, odds, k);
        tail -= mass;
        if (unit < worn && tail < worn) {
            tail = 0.0f;
            float later = mass;
            for (uint32_t j = k + 1; later > tail * 0x1p-24f; j++) {
                later *= pop__mass_ratio(first_ratio, odds, j);
                tail += later;
            }
            worn = tail * 0x1p-8f;
        }
        if (unit > tail)
            return k;
    }
}

/* The Poisson mass of k, in the saddle-point form of Loader (2000). The caller works out
 * `excess`, k - mean, in integers, since floats near 1e9 are 64 apart. */
POP__SAMPLER float pop__poisson_mass(uint32_t k, float mean, float excess) {
    if (k == 0)
        return pop_exp(-mean);
    float count = (float)k, s = excess / (count + mean);
    float deviance = s * s < 0.03f ? s * (excess + count * pop__log_series(s * s))
                                   : count * pop_log(count / mean) - excess;
    float inverse = 1.0f / count, z = inverse * inverse;
    float stirling =
        inverse * (1.0f / 12 - z * (1.0f / 360 - z * (1.0f / 1260 - z * (1.0f / 1680))));
    stirling = pop__select(k == 1, 0.0810614668f, stirling);
    return pop__exp_nudged(-deviance - stirling, 0.0f) * pop__sqrt(inverse * (0.5f / POP_PI));
}

/* A binomial law with p <= 1/2, or a Poisson law if `trials` and p are 0. */
typedef struct {
    uint32_t trials;
    float p;
    uint32_t whole; /* the mean is whole + fraction */
    float fraction;
} pop__count_law;

/* In proportion to the mass of k. A binomial's is the product of Poisson masses for its successes
 * and its failures. */
POP_INLINE float pop__count_mass(pop__count_law law, uint32_t k) {
    float excess = (float)(int32_t)(k - law.whole) - law.fraction;
    float mass = pop__poisson_mass(k, (float)law.whole + law.fraction, excess);
    if (law.trials == 0)
        return mass;
    float failures = (float)(law.trials - law.whole) - law.fraction;
    return mass * pop__poisson_mass(law.trials - k, failures, -excess);
}

POP_INLINE uint32_t pop__count_mode(pop__count_law law) {
    return law.whole + (law.fraction + law.p >= 1.0f);
}

/* A distance from the mode at which the mass has fallen to a quarter or less, on both sides. */
POP_INLINE uint32_t pop__stair_width(pop__count_law law) {
    return (uint32_t)(1.67f * pop__sqrt(((float)law.whole + law.fraction) * (1.0f - law.p)) + 2.0f);
}

/* Rejection under a staircase, each stair a quarter as high as the last. The laws are log-concave,
 * so they stay under it. Candidates are made in integers, so each gets its exact share. */
POP__SAMPLER uint32_t pop__count_by_rejection(pop_draw settled, pop__count_law law) {
    uint32_t mode = pop__count_mode(law), width = pop__stair_width(law);
    uint32_t most = law.trials ? law.trials : 0xFFFFFFFFu;
    float peak = pop__count_mass(law, mode);
    for (uint32_t index = 0;; index += 2) {
        pop_words bits = pop_bits(pop__further(settled, index));
        uint32_t lowest_bit = (bits.low | 1u << 30) & (0u - (bits.low | 1u << 30));
        uint32_t stair = ((pop_float_to_bits((float)(int32_t)lowest_bit) >> 23) - 127) / 2;
        uint32_t distance = stair * width + pop_below(pop__further(settled, index + 1), width);
        bool below = bits.low >> 31;
        if (distance >= pop__select_bits(below, mode, most - mode + 1))
            continue;
        uint32_t k = mode + pop__select_bits(below, ~distance, distance);
        float height = peak * pop__two_to(-2 * (int32_t)stair);
        if (pop__positive_unit(bits.high, 0x80000000u) * height < pop__count_mass(law, k))
            return k;
    }
}

/** Poisson, with a mean from 0 to 4e9. Expected time is O(1). */
POP_INLINE uint32_t pop_poisson(pop_draw draw, float mean) {
    draw = pop__settle(draw);
    if (!pop__require(draw, (mean >= 0.0f) & (mean <= 4e9f)))
        return 0;
    if (mean < POP__SMALL_MEAN)
        return pop__count_up(draw.agent, -mean, mean, 0.0f);
    pop__count_law law = {0, 0.0f, (uint32_t)mean, mean - (float)(uint32_t)mean};
    return pop__count_by_rejection(draw, law);
}

/* For 0 < p <= 1/2 and n * p >= 1. The product is taken in integers, where it is exact. */
POP_INLINE pop__count_law pop__binomial_law(uint32_t n, float p) {
    uint64_t product = (uint64_t)n * ((pop_float_to_bits(p) & 0x7FFFFFu) | 0x800000u);
    uint32_t point = 150 - (pop_float_to_bits(p) >> 23);
    pop__count_law law = {n, p, (uint32_t)(product >> point),
                          (float)(int32_t)(product << (64 - point) >> 40) * 0x1p-24f};
    return law;
}

/** The successes in n trials, each with a chance p from 0 to 1. Expected time is O(1). */
POP_INLINE uint32_t pop_binomial(pop_draw draw, uint32_t n, float p) {
    draw = pop__settle(draw);
    if (!pop__require(draw, (p >= 0.0f) & (p <= 1.0f)))
        return 0;
    float rarer = pop__cap(p, 1.0f - p), odds = rarer / (1.0f - rarer), trials = (float)n;
    uint32_t count =
        trials * rarer < POP__SMALL_MEAN
            ? pop__count_up(draw.agent, trials * pop_log1p(-rarer), trials * odds, odds)
            : pop__count_by_rejection(draw, pop__binomial_law(n, rarer));
    return p > 0.5f ? n - count : count;
}

#endif
