/* One call of every kernel function, for the CPU and for a device. */
#ifndef POP_TESTS_EVERY_FUNCTION_H
#define POP_TESTS_EVERY_FUNCTION_H

#include "draws.h"

#include <populace/kernel/distributions.h>

// clang-format off
#define EVERY_FUNCTION(REAL, WHOLE)                                                              \
    REAL(pop_abs(x)) REAL(pop_min(x, y)) REAL(pop_max(x, y)) REAL(pop_clamp(x, y, 2.0f))         \
    REAL(pop_floor(x)) REAL(pop_ceil(x)) REAL(pop_round(x)) REAL(pop_sqrt(x)) REAL(pop_exp(x))   \
    REAL(pop_expm1(x)) REAL(pop_log(x)) REAL(pop_log1p(x)) REAL(pop_pow(x, y)) REAL(pop_sin(x))  \
    REAL(pop_cos(x)) REAL(pop_tanh(x)) REAL(pop_atan2(y, x)) REAL(pop_rate_to_chance(x, y))      \
    REAL(pop_exposure_chance(y, x)) REAL(pop_uniform(draw)) REAL(pop_uniform(pop_nth(draw, n)))  \
    REAL(pop_between(draw, x, y)) REAL(pop_normal(draw, x, y)) REAL(pop_exponential(draw, x))    \
    REAL(pop_gamma(draw, x, y)) WHOLE(pop_below(draw, n)) WHOLE(pop_chance(draw, y))             \
    WHOLE(pop_exposed(draw, y, x)) WHOLE(pop_integer(draw, -9, (int32_t)n))                      \
    WHOLE(pop_poisson(draw, x)) WHOLE(pop_poisson(draw, (float)n))                               \
    WHOLE(pop_binomial(draw, n, y)) WHOLE(pop_weighted(draw, weights, 3))
// clang-format on

#define STORE_WHOLE(call)          \
    *results++ = (uint32_t)(call); \
    *results++ = ledger.fault;     \
    ledger.fault = ledger.spent = 0;
#define STORE_REAL(call) STORE_WHOLE(pop_float_to_bits(call))
#define COUNT_WORDS(call) +2

/** A value and a fault for each function. */
enum { RESULT_WORDS = EVERY_FUNCTION(COUNT_WORDS, COUNT_WORDS) };

POP_INLINE void call_every_function(uint32_t index, float x, float y,
                                    POP_GLOBAL uint32_t *results) {
    pop_ledger ledger;
    pop_draw draw = draw_for(draw_named(1), POP__DRAW_NAMED, index, &ledger);
    uint32_t n = random_words(2, index).low >> index % 31;
    float weights[3] = {x, 0.5f, y};
    EVERY_FUNCTION(STORE_REAL, STORE_WHOLE)
}

#endif
