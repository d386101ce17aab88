#include "support/laws.h"

#include "support/testing.h"

#include <math.h>

#define LARGEST_SCORE 5.0
#define LEAST_EXPECTED 10.0

double law_misfit(const uint64_t *counts, const double *chances, size_t bins) {
    double total = 0, left = 0;
    for (size_t i = 0; i < bins; i++) {
        if (chances[i] == 0 && counts[i] > 0)
            return INFINITY;
        total += (double)counts[i];
        left += chances[i];
    }
    assert_true(total > 0);
    assert_true(fabs(left - 1) < 1e-6);

    double chi_square = 0, freedom = -1, seen = 0, expected = 0;
    for (size_t i = 0; i < bins; i++) {
        seen += (double)counts[i];
        expected += chances[i] * total;
        left -= chances[i];
        if (i + 1 < bins && (expected < LEAST_EXPECTED || left * total < LEAST_EXPECTED))
            continue;
        chi_square += (seen - expected) * (seen - expected) / expected;
        freedom += 1;
        seen = expected = 0;
    }
    if (freedom < 1)
        fail_msg("%.0f values are too few to test this law", total);
    /* Wilson and Hilferty: the cube root of a chi-square is close to normal. */
    double variance = 2 / (9 * freedom);
    return (cbrt(chi_square / freedom) - (1 - variance)) / sqrt(variance);
}

void expect_law(const char *what, const uint64_t *counts, const double *chances, size_t bins) {
    double score = law_misfit(counts, chances, bins);
    if (!(score < LARGEST_SCORE))
        fail_msg("%s is %.1f standard deviations from its law", what, score);
}

void expect_other_law(const char *what, const uint64_t *counts, const double *chances,
                      size_t bins) {
    if (law_misfit(counts, chances, bins) < LARGEST_SCORE)
        fail_msg("%s passes for a law that it does not have", what);
}

void expect_share(const char *what, uint64_t hits, uint64_t trials, double chance) {
    double expected = chance * (double)trials;
    if (!(fabs((double)hits - expected) <= LARGEST_SCORE * sqrt(expected * (1 - chance))))
        fail_msg("%s: %.0f of %.0f, expected %.1f", what, (double)hits, (double)trials, expected);
}

void sample_add(sample *values, double value) {
    double step = value - values->mean;
    values->count += 1;
    values->mean += step / values->count;
    values->squares += step * (value - values->mean);
}

double sample_variance(const sample *values) {
    return values->squares / (values->count - 1);
}

double welch_score(const sample *a, const sample *b) {
    assert_true(a->count > 1 && b->count > 1);
    if (a->mean == b->mean)
        return 0;
    return (a->mean - b->mean) /
           sqrt(sample_variance(a) / a->count + sample_variance(b) / b->count);
}

void expect_same_mean(const char *what, const sample *a, const sample *b) {
    double score = welch_score(a, b);
    if (!(fabs(score) < LARGEST_SCORE))
        fail_msg("%s: means %.9g and %.9g are %.1f standard errors apart", what, a->mean, b->mean,
                 score);
}

void expect_mean(const char *what, const sample *values, double mean) {
    sample exact = {.count = 2, .mean = mean};
    expect_same_mean(what, values, &exact);
}
