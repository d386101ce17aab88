#include "support/awkward_floats.h"
#include "support/laws.h"
#include "support/testing.h"

#include <populace/kernel/distributions.h>

enum { DRAWS = 60000, BINS = 64 };

static pop_ledger ledger;

/* Bins `bin`, an expression of `draw`, in each mode, and compares the counts with `chances`. */
#define EXPECT_LAW(bin, chances, bins)                                      \
    for (int32_t mode = POP__DRAW_READY; mode <= POP__DRAW_NAMED; mode++) { \
        uint64_t counts[BINS] = {0};                                        \
        pop_draw named = draw_named(__LINE__);                              \
        for (uint32_t index = 0; index < DRAWS; index++) {                  \
            pop_draw draw = draw_for(named, mode, index, &ledger);          \
            size_t found = (size_t)(bin);                                   \
            assert_true(found < (bins) && ledger.fault == POP_FAULT_NONE);  \
            counts[found]++;                                                \
        }                                                                   \
        expect_law(#bin, counts, chances, bins);                            \
    }

/* Bins of a distribution function's value, narrow at both ends so that the tails count. */
static size_t bin_of_quantile(double quantile) {
    assert_true(quantile >= 0 && quantile <= 1);
    return (size_t)fmin(acos(1 - 2 * quantile) / M_PI * BINS, BINS - 1);
}

static double quantile_chances[BINS], even_chances[BINS];

static int fill_chances(void **unused POP_UNUSED) {
    for (int i = 0; i < BINS; i++) {
        quantile_chances[i] = (cos(M_PI * i / BINS) - cos(M_PI * (i + 1) / BINS)) / 2;
        even_chances[i] = 1.0 / BINS;
    }
    return 0;
}

#define EXPECT_QUANTILES(quantile) EXPECT_LAW(bin_of_quantile(quantile), quantile_chances, BINS)

static double normal_quantile(double z) {
    return erfc(-z / M_SQRT2) / 2;
}

static double gamma_quantile(double shape, double x) {
    if (shape > 1e4) /* Wilson and Hilferty's form is within 1e-6 here */
        return normal_quantile((cbrt(x / shape) - 1 + 1 / (9 * shape)) * 3 * sqrt(shape));
    double term = exp(shape * log(x) - x - lgamma(shape + 1)), sum = 0;
    for (int k = 1; term > sum * 1e-10; k++) {
        sum += term;
        term *= x / (shape + k);
    }
    return fmin(sum, 1);
}

/* A real number that rounds to `value`. Floats near 1e9 are far enough apart to upset the bins. */
static double unrounded(float value, uint32_t index) {
    double gap = nextafterf(value, INFINITY) - value;
    return fabs(value + gap * (random_words(9, index).low * 0x1p-32 - 0.5));
}

TEST(uniform_laws_hold){
    EXPECT_QUANTILES(pop_uniform(draw)) EXPECT_QUANTILES((pop_between(draw, -3, 5) + 3.0) / 8)
        EXPECT_LAW(pop_between(draw, 0x1p23f, 0x1p23f + BINS) - 0x1p23f, even_chances, BINS)
            EXPECT_LAW(pop_below(draw, BINS), even_chances, BINS)
                EXPECT_LAW(pop_integer(draw, -10, BINS - 11) + 10, even_chances, BINS)
                    EXPECT_LAW(INT32_MAX - pop_integer(draw, INT32_MAX - BINS + 1, INT32_MAX),
                               even_chances, BINS)
                        EXPECT_LAW((uint32_t)pop_integer(draw, INT32_MIN, INT32_MAX) >> 26,
                                   even_chances, BINS)}

TEST(continuous_laws_hold) {
    static const float shapes[] = {0.1f, 0.5f, 0.999f, 1, 2.5f, 40, 1e5f, 1e9f};
    EXPECT_QUANTILES(normal_quantile((pop_normal(draw, 3, 2) - 3.0) / 2))
    EXPECT_QUANTILES(-expm1(-0.25 * pop_exponential(draw, 0.25f)))
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        EXPECT_QUANTILES(
            gamma_quantile(shapes[i], unrounded(pop_gamma(draw, shapes[i], 2), index) / 2))
}

TEST(weights_are_followed) {
    const float weights[] = {0, 1, 0, 2.5f, 0.5f, 0};
    const float tiny[] = {0, 0x2p-149f, 0, 0x5p-149f, 0x1p-149f, 0};
    const double chances[] = {0, 0.25, 0, 0.625, 0.125, 0};
    EXPECT_LAW(pop_weighted(draw, weights, 6), chances, 6)
    EXPECT_LAW(pop_weighted(draw, tiny, 6), chances, 6)
}

/* A binomial law, or with no trials a Poisson law with mean p. */
typedef struct {
    uint32_t trials;
    float p;
} count_law;

static const count_law count_laws[] = {{0, 0.01f},
                                       {0, 1},
                                       {0, 7.3f},
                                       {0, 23.99f},
                                       {0, 24},
                                       {0, 500.5f},
                                       {0, 1e9f},
                                       {0, 4e9f},
                                       {1, 0.3f},
                                       {10, 0.5f},
                                       {47, 0.5f},
                                       {48, 0.5f},
                                       {100, 0.95f},
                                       {1000, 0.7f},
                                       {1000000, 2.5e-5f},
                                       {UINT32_MAX, 1e-9f},
                                       {UINT32_MAX, 1e-8f},
                                       {UINT32_MAX, 0.3f},
                                       {UINT32_MAX, 0.99999994f}};

static double exact_mass(count_law law, double k) {
    long double n = law.trials, p = law.p;
    if (law.trials == 0)
        return exp((double)(k * logl(p) - p - lgammal(k + 1)));
    if (k > n)
        return 0;
    return exp((double)(lgammal(n + 1) - lgammal(k + 1) - lgammal(n - k + 1) + k * logl(p) +
                        (n - k) * log1pl(-p)));
}

static uint32_t draw_count(pop_draw draw, count_law law) {
    return law.trials ? pop_binomial(draw, law.trials, law.p) : pop_poisson(draw, law.p);
}

TEST(counts_follow_their_laws) {
    for (size_t i = 0; i < sizeof count_laws / sizeof *count_laws; i++) {
        count_law law = count_laws[i];
        double mean = law.trials ? (double)law.trials * law.p : law.p;
        double reach = 7 * sqrt(law.trials ? mean * (1 - law.p) : mean) + 4;
        uint32_t first = (uint32_t)fmax(mean - reach, 0);
        uint32_t width = (uint32_t)((mean + reach - first) / BINS) + 1;
        double chances[BINS] = {0};
        for (uint32_t offset = 0; offset < width * BINS; offset++)
            chances[offset / width] += exact_mass(law, (double)first + offset);
        EXPECT_LAW((draw_count(draw, law) - first) / width, chances, BINS)
        if (reach > 10 * BINS) /* a count that passed through a float would lose its low bits */
            EXPECT_LAW(draw_count(draw, law) % BINS, even_chances, BINS)
    }
}

/* Sampling cannot see errors of 1e-5, so this checks what rejection relies on directly. */
TEST(rejection_has_exact_masses_under_its_staircase) {
    for (uint32_t i = 0; i < 3000; i++) {
        pop_words bits = random_words(6, i);
        float mean = (float)(24 * pow(4e7, pow(bits.low * 0x1p-32, 4)));
        count_law law = {0, mean};
        pop__count_law ours = {0, 0, (uint32_t)mean, mean - floorf(mean)};
        if (i % 2) {
            law.trials = (uint32_t)fmin(2.0 * mean * 0x1p32 / (bits.high + 1.0) + 1, UINT32_MAX);
            law.p = mean / (float)law.trials;
            ours = pop__binomial_law(law.trials, law.p);
        }
        uint32_t mode = pop__count_mode(ours), width = pop__stair_width(ours);
        double peak = exact_mass(law, mode);
        assert_true(fmax(exact_mass(law, mode - 1), exact_mass(law, mode + 1)) < peak * 1.000001);
        assert_true(fmax(exact_mass(law, mode - 1 - width), exact_mass(law, mode + width)) <
                    peak / 4);
        for (uint32_t k = mode - 2 * width; k <= mode + 2 * width; k += width / 2) {
            double ratio = pop__count_mass(ours, k) / pop__count_mass(ours, mode);
            assert_true(fabs(ratio * peak / exact_mass(law, k) - 1) < 1e-5);
        }
    }
}

static pop_draw draw_with_bits(uint64_t bits) {
    ledger = (pop_ledger){0};
    return (pop_draw){.agent = pop_words_from(bits), .mode = POP__DRAW_READY, .ledger = &ledger};
}

/* The draw with this share of all draws above it. A uniform uses the top 31 bits of each word. */
static pop_draw draw_with_tail(double tail) {
    uint64_t rank = (uint64_t)(tail * 0x1p62);
    return draw_with_bits(~(rank >> 31 << 33 | (uint32_t)(rank << 1)));
}

TEST(small_counts_have_exact_tails) {
    static const count_law laws[] = {{0, 1e-9f}, {0, 0.5f}, {0, 23}, {20, 0.4f}, {1000, 1e-7f}};
    for (size_t i = 0; i < sizeof laws / sizeof *laws; i++) {
        double tail = 0;
        for (uint32_t k = 100; k > 0; k--) {
            tail += exact_mass(laws[i], k);
            if (tail < 1e-14 || tail > 0.9)
                continue;
            assert_int_equal(draw_count(draw_with_tail(tail * 0.999), laws[i]), k);
            assert_int_equal(draw_count(draw_with_tail(tail * 1.001), laws[i]), k - 1);
        }
    }
}

TEST(extreme_bits_and_arguments_stay_in_range) {
    for (uint64_t bits = UINT64_MAX; bits != 1; bits++) {
        pop_draw draw = draw_with_bits(bits);
        assert_true(pop_between(draw, 1, 2) < 2 && pop_between(draw, 3, 3) == 3);
        assert_true(fabsf(pop_normal(draw, 0, 1)) < 8 && pop_normal(draw, 2, 0) == 2);
        assert_true(pop_exponential(draw, 1) > 0 && pop_exponential(draw, 1) < 44);
        assert_true(pop_exponential(draw, 0) == INFINITY && pop_gamma(draw, 1e-30f, 1) == 0);
        assert_int_equal(pop_weighted(draw, (float[]){0, 1, 0}, 3), 1);
        assert_int_equal(pop_integer(draw, -7, -7), -7);
        assert_int_equal(pop_poisson(draw, 0), 0);
        assert_int_equal(pop_binomial(draw, 0, 0.5f), 0);
        assert_int_equal(pop_binomial(draw, UINT32_MAX, 0), 0);
        assert_int_equal(pop_binomial(draw, UINT32_MAX, 1), UINT32_MAX);
        assert_int_equal(pop_binomial(draw, 7, 0.3f), bits ? 7 : 0);
        assert_int_equal(ledger.fault, POP_FAULT_NONE);
    }
}

/* Over awkward x, y and n: the call ends, is refused unless `valid`, and spends its draw. */
#define EXPECT_DOMAIN(call, valid)                                                     \
    for (uint32_t index = 0; index < 20000; index++) {                                 \
        float x, y;                                                                    \
        awkward_pair(index, &x, &y);                                                   \
        POP_UNUSED uint32_t n = random_words(7, index).low >> index % 32;              \
        pop_draw draw = draw_for(draw_named(8), POP__DRAW_NAMED, index, &ledger);      \
        double value = (call);                                                         \
        assert_int_equal(ledger.fault, (valid) ? POP_FAULT_NONE : POP_FAULT_ARGUMENT); \
        if (valid) {                                                                   \
            assert_false(isnan(value));                                                \
            (void)(call);                                                              \
            assert_int_equal(ledger.fault, POP_FAULT_DRAW_REUSED);                     \
        }                                                                              \
    }

TEST(bad_arguments_and_reuse_are_faults){
    EXPECT_DOMAIN(pop_between(draw, x, y), x <= y && isfinite(y - x))
        EXPECT_DOMAIN(pop_integer(draw, 1000, (int32_t)n), (int32_t)n >= 1000)
            EXPECT_DOMAIN(pop_normal(draw, x, y), isfinite(x) && isfinite(y) && y >= 0)
                EXPECT_DOMAIN(pop_exponential(draw, x), x >= 0)
                    EXPECT_DOMAIN(pop_gamma(draw, x, y),
                                  isfinite(x) && isfinite(y) && x > 0 && y >= 0)
                        EXPECT_DOMAIN(pop_poisson(draw, x), x >= 0 && x <= 4e9f)
                            EXPECT_DOMAIN(pop_binomial(draw, n, x), x >= 0 && x <= 1)
                                EXPECT_DOMAIN(pop_weighted(draw, (float[]){x, y}, 2),
                                              x >= 0 && y >= 0 && x + y > 0 && isfinite(x + y))
                                    EXPECT_DOMAIN(pop_weighted(draw, &x, 0), false)}

TEST(the_tests_of_laws_notice_a_wrong_law) {
    const double chances[] = {0.5, 0.5, 0};
    assert_true(law_misfit((uint64_t[]){5050, 4950, 0}, chances, 3) < 1);
    assert_true(law_misfit((uint64_t[]){5400, 4600, 0}, chances, 3) > 5);
    assert_true(law_misfit((uint64_t[]){5000, 5000, 1}, chances, 3) > 5);
    sample a = {0}, b = {0};
    for (int i = 1; i <= 3; i++) {
        sample_add(&a, i);
        sample_add(&b, 2 * i);
    }
    assert_true(fabs(welch_score(&a, &b) + 2 / sqrt(5.0 / 3)) < 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_laws_hold),
        cmocka_unit_test(continuous_laws_hold),
        cmocka_unit_test(weights_are_followed),
        cmocka_unit_test(counts_follow_their_laws),
        cmocka_unit_test(rejection_has_exact_masses_under_its_staircase),
        cmocka_unit_test(small_counts_have_exact_tails),
        cmocka_unit_test(extreme_bits_and_arguments_stay_in_range),
        cmocka_unit_test(bad_arguments_and_reuse_are_faults),
        cmocka_unit_test(the_tests_of_laws_notice_a_wrong_law),
    };
    return cmocka_run_group_tests(tests, fill_chances, NULL);
}
