/* Tests that samples follow a law. Each fails a right sampler about once in a million seeds, and
 * names `what` when it fails. */
#ifndef POP_TESTS_LAWS_H
#define POP_TESTS_LAWS_H

#include <stddef.h>
#include <stdint.h>

/** Pearson's chi-square as a standard normal score: large means a bad fit. Neighbouring bins are
 *  pooled until each expects ten. Infinite if a bin of chance 0 has a count. */
double law_misfit(const uint64_t *counts, const double *chances, size_t bins);

/** Fails unless `counts` fit `chances`, which must add up to 1. */
void expect_law(const char *what, const uint64_t *counts, const double *chances, size_t bins);

/** Fails unless expect_law would: for showing that a test can tell a biased sampler. */
void expect_other_law(const char *what, const uint64_t *counts, const double *chances, size_t bins);

/** Fails unless `hits` out of `trials` fits the chance. */
void expect_share(const char *what, uint64_t hits, uint64_t trials, double chance);

/** A running mean and variance. Start it at {0}. */
typedef struct {
    double count, mean, squares;
} sample;

void sample_add(sample *values, double value);
double sample_variance(const sample *values);

/** Welch's t for the difference of two means. */
double welch_score(const sample *a, const sample *b);

/** These need some 30 values in a sample, or more if the values are skewed. */
void expect_mean(const char *what, const sample *values, double mean);
void expect_same_mean(const char *what, const sample *a, const sample *b);

#endif
