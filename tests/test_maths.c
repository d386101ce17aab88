#include "support/awkward_floats.h"
#include "support/testing.h"

#include <populace/kernel/maths.h>

enum { CASES = 400000 };

/* In units of the last place. Zeros and infinities must match in sign, and NaN be the one NaN. */
static double error_in_ulps(float ours, double exact) {
    if (isnan(exact))
        return pop_float_to_bits(ours) == 0x7FC00000u ? 0 : INFINITY;
    if (!signbit(ours) != !signbit(exact))
        return INFINITY;
    if (exact == 0 || isinf(ours) || isinf((float)exact))
        return ours == (float)exact ? 0 : INFINITY;
    return fabs(ours - exact) / ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
}

static void expect_within(const char *call, float x, float y, float ours, double exact,
                          double ulps) {
    if (!(error_in_ulps(ours, exact) <= ulps))
        fail_msg("%s at x = %a, y = %a is %a, not %a", call, x, y, ours, exact);
}

#define EXPECT_WITHIN(ulps, ours, exact)               \
    for (uint32_t i = 0; i < CASES; i++) {             \
        float x, y;                                    \
        awkward_pair(i, &x, &y);                       \
        expect_within(#ours, x, y, ours, exact, ulps); \
    }

TEST(rounding_and_roots_are_exact) {
    EXPECT_WITHIN(0, pop_abs(x), fabs((double)x));
    EXPECT_WITHIN(0, pop_floor(x), floor((double)x));
    EXPECT_WITHIN(0, pop_ceil(x), ceil((double)x));
    EXPECT_WITHIN(0, pop_round(x), round((double)x));
    EXPECT_WITHIN(0.5, pop_sqrt(x), sqrt((double)x));
}

TEST(limits_pass_nan_on) {
    EXPECT_WITHIN(0, pop_min(x, y), isunordered(x, y) ? NAN : x == y ? y : fmin((double)x, y));
    EXPECT_WITHIN(0, pop_max(x, y), isunordered(x, y) ? NAN : x == y ? y : fmax((double)x, y));
    EXPECT_WITHIN(0, pop_clamp(x, -1, 2), (x < -1) ? -1 : (x > 2) ? 2 : x);
}

TEST(exponentials_match_libm) {
    EXPECT_WITHIN(1.5, pop_exp(x), exp((double)x));
    EXPECT_WITHIN(2, pop_expm1(x), expm1((double)x));
    EXPECT_WITHIN(1.5, pop_log(x), log((double)x));
    EXPECT_WITHIN(1.5, pop_log1p(x), log1p((double)x));
    EXPECT_WITHIN(3, pop_tanh(x), tanh((double)x));
    EXPECT_WITHIN(4, pop_pow(x, y), pow((double)x, y));
    EXPECT_WITHIN(2, pop_rate_to_chance(x, y), -expm1(-(double)(x * y)));
}

TEST(angles_match_libm) {
    EXPECT_WITHIN(3, pop_sin(x), sin((double)x));
    EXPECT_WITHIN(3, pop_cos(x), cos((double)x));
    EXPECT_WITHIN(3, pop_atan2(y, x), atan2((double)y, x));
    assert_true(POP_PI == (float)M_PI);
}

TEST(round_results_are_exact) {
    assert_true(pop_exp(0) == 1 && pop_cos(0) == 1 && pop_sin(POP_PI / 2) == 1);
    assert_true(pop_cos(POP_PI) == -1 && pop_tanh(20) == 1 && pop_expm1(-30) == -1);
    for (int power = -149; power < 128; power++)
        assert_true(pop_pow(2, (float)power) == ldexpf(1, power));
}

TEST(exposure_is_accurate_for_any_beta) {
    for (uint32_t i = 0; i < CASES; i++) {
        pop_words bits = random_words(2, i);
        float beta = (float)exp(-(i % 3 ? 5.0 : 60.0) * (bits.low + 1.0) * 0x1p-32);
        float count = (float)exp2(bits.high * 0x1p-32 * (i % 5 ? 6 : 36) - 3);
        double exact = -expm1(count * log1p(-(double)beta));
        if (!(fabs(pop_exposure_chance(beta, count) / exact - 1) < 1e-6))
            fail_msg("beta %a, count %a", beta, count);
    }
}

TEST(exposure_is_exact_at_the_ends) {
    static const float betas[] = {0, 1e-9f, 0.3f, 0.99999994f, 1};
    static const float counts[] = {1e-30f, 0.5f, 1, 7, 70000, 4e9f};
    for (size_t i = 0; i < sizeof betas / sizeof *betas; i++) {
        assert_true(pop_exposure_chance(betas[i], 0) == 0);
        assert_int_equal(pop_float_to_bits(pop_exposure_chance(betas[i], NAN)), 0x7FC00000u);
    }
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        assert_true(pop_exposure_chance(0, counts[i]) == 0);
        assert_true(pop_exposure_chance(-1, counts[i]) == 0);
        assert_true(pop_exposure_chance(1, counts[i]) == 1);
        assert_true(pop_exposure_chance(2, counts[i]) == 1);
        assert_true(isnan(pop_exposure_chance(NAN, counts[i])));
        assert_true(isnan(pop_exposure_chance(0.1f, -counts[i])));
    }
}

TEST(more_exposure_is_never_safer) {
    for (int power = 0; power < 66; power++) {
        float beta = (float)(1e-9 * pow(1.37, power)); /* up to 0.77 */
        for (uint32_t count = 0; count < 100000; count += 1 + count / 2000) {
            float chance = pop_exposure_chance(beta, (float)count);
            assert_true(chance <= 1);
            assert_true(chance <= pop_exposure_chance(beta, (float)(count + 1)));
            assert_true(chance <= pop_exposure_chance(beta * 1.00001f, (float)count));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_and_roots_are_exact),
        cmocka_unit_test(limits_pass_nan_on),
        cmocka_unit_test(exponentials_match_libm),
        cmocka_unit_test(angles_match_libm),
        cmocka_unit_test(round_results_are_exact),
        cmocka_unit_test(exposure_is_accurate_for_any_beta),
        cmocka_unit_test(exposure_is_exact_at_the_ends),
        cmocka_unit_test(more_exposure_is_never_safer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
