/* Whether the rows of a comparison agree, differ or need more runs. */
#include <populace/study.h>

#include <math.h>
#include <string.h>

enum {
    /* With fewer, the deviation is too rough, and the mean of a skewed measure far from normal. */
    FEWEST_RUNS = 30,
    /* Sides that part in one run of twenty stay together this long with a chance below 1%. */
    FEWEST_IDENTICAL_RUNS = 90
};

/* A file may hold a fraction to six digits. */
#define ROUNDING_IN_FILES 1e-5
#define ROUNDING_IN_SUMS 1e-12

const char *pop_agreement_name(pop_agreement agreement) {
    static const char *const names[] = {"agree", "differ", "cannot tell"};
    return names[agreement];
}

static double value_of(const pop_comparison *comparison, const pop_comparison_row *row, int side,
                       size_t run) {
    const pop_run_table *table = comparison->tables[side];
    double value = table->values[run * table->measure_count + row->columns[side]];
    return row->of_missing ? !isfinite(value) : value;
}

static bool equal_run_for_run(const pop_comparison *comparison, const pop_comparison_row *row) {
    size_t runs = comparison->tables[0]->run_count;
    bool equal = runs == comparison->tables[1]->run_count;
    for (size_t run = 0; run < runs && equal; run++) {
        double a = value_of(comparison, row, 0, run), b = value_of(comparison, row, 1, run);
        equal = a == b || (isnan(a) && isnan(b));
    }
    return equal;
}

static double larger_mean(const pop_comparison_row *row) {
    return fmax(fabs(row->sides[0].mean), fabs(row->sides[1].mean));
}

static double pooled_deviation(const pop_comparison_row *row) {
    return hypot(pop_moments_deviation(&row->sides[0]), pop_moments_deviation(&row->sides[1])) /
           M_SQRT2;
}

static bool is_one_constant(const pop_comparison *comparison, const pop_comparison_row *row) {
    double a = row->sides[0].mean, b = row->sides[1].mean;
    bool rounded = (comparison->tables[0]->from_file || comparison->tables[1]->from_file) &&
                   (a != trunc(a) || b != trunc(b));
    return pooled_deviation(row) <= ROUNDING_IN_SUMS * larger_mean(row) &&
           fabs(a - b) <= (rounded ? ROUNDING_IN_FILES : ROUNDING_IN_SUMS) * larger_mean(row);
}

static bool share_seeds(const pop_comparison *comparison) {
    const pop_run_table *a = comparison->tables[0], *b = comparison->tables[1];
    return !a->from_file && !b->from_file && a->run_count == b->run_count;
}

/* Welch's variance is too small if shared seeds move the sides in opposite ways. With no value
 * missing, this is then the paired t test. */
static void allow_for_pairing(const pop_comparison *comparison, pop_comparison_row *row) {
    pop_moments a = {0}, b = {0}, gaps = {0};
    for (size_t run = 0; run < comparison->tables[0]->run_count; run++) {
        double first = value_of(comparison, row, 0, run),
               second = value_of(comparison, row, 1, run);
        if (isfinite(first) && isfinite(second)) {
            pop_moments_add(&a, first);
            pop_moments_add(&b, second);
            pop_moments_add(&gaps, second - first);
        }
    }
    double excess = gaps.squares - a.squares - b.squares; /* -2 (pairs - 1) covariances */
    if (gaps.count < 2 || a.squares == 0 || b.squares == 0 || excess <= 0)
        return;
    double pairs = (double)gaps.count;
    double a_runs = (double)row->sides[0].count, b_runs = (double)row->sides[1].count;
    double error = sqrt(row->sides[0].squares / (a_runs * (a_runs - 1)) +
                        row->sides[1].squares / (b_runs * (b_runs - 1)) +
                        excess / (pairs - 1) * pairs / (a_runs * b_runs));
    double freedom = fmin(a_runs, b_runs) - 1, difference = row->test.difference;
    double margin = pop_student_t(POP_COMPARISON_ALPHA, freedom) * error;
    row->test = (pop_welch){difference, difference - margin, difference + margin,
                            pop_student_p(difference / error, freedom)};
}

static pop_comparison_row tested(const pop_comparison *comparison, pop_comparison_row row) {
    for (int side = 0; side < 2; side++)
        for (size_t run = 0; run < comparison->tables[side]->run_count; run++)
            pop_moments_add(&row.sides[side], value_of(comparison, &row, side, run));
    row.test = pop_welch_test(&row.sides[0], &row.sides[1], POP_COMPARISON_ALPHA);
    if (share_seeds(comparison))
        allow_for_pairing(comparison, &row);
    row.identical = equal_run_for_run(comparison, &row);
    if (is_one_constant(comparison, &row)) {
        row.identical = true;
        row.test = (pop_welch){.p = 1};
    }
    return row;
}

/* Works from the last row back, so that the new rows overwrite none that is still to be read. */
static void test_rows(pop_comparison *comparison) {
    pop_comparison_row *end = comparison->rows + 2 * comparison->row_count, *next = end;
    for (size_t i = comparison->row_count; i-- > 0;) {
        pop_comparison_row untested = comparison->rows[i], values = tested(comparison, untested);
        size_t present = values.sides[0].count + values.sides[1].count;
        untested.of_missing = true;
        if (present < comparison->tables[0]->run_count + comparison->tables[1]->run_count)
            *--next = tested(comparison, untested);
        if (present)
            *--next = values;
    }
    comparison->row_count = (size_t)(end - next);
    memmove(comparison->rows, next, comparison->row_count * sizeof *next);
}

static pop_agreement verdict_of(const pop_comparison_row *row, double threshold) {
    uint64_t a = row->sides[0].count, b = row->sides[1].count, runs = a < b ? a : b;
    bool constant = pooled_deviation(row) == 0;
    /* A few runs of two equal laws can each be constant by luck, which makes p 0. */
    if (row->test.p < threshold && (!constant || runs >= FEWEST_RUNS))
        return POP_DIFFER;
    if (row->identical && runs >= FEWEST_IDENTICAL_RUNS)
        return POP_AGREE;
    bool within = row->test.low >= -row->tolerance && row->test.high <= row->tolerance;
    return within && row->test.low < row->test.high && runs >= FEWEST_RUNS ? POP_AGREE
                                                                           : POP_CANNOT_TELL;
}

void pop_comparison_judge(pop_comparison *comparison, pop_tolerance tolerance) {
    test_rows(comparison);
    pop_comparison_row *end = comparison->rows + comparison->row_count;
    double tests = 0;
    for (const pop_comparison_row *row = comparison->rows; row < end; row++)
        tests += !row->identical && !isnan(row->test.p);
    comparison->threshold = POP_COMPARISON_ALPHA / fmax(tests, 1);
    comparison->verdict = comparison->row_count ? POP_AGREE : POP_CANNOT_TELL;
    for (pop_comparison_row *row = comparison->rows; row < end; row++) {
        double whole = row->of_missing ? 1 : larger_mean(row);
        row->tolerance = tolerance.amount * (tolerance.of_mean ? whole : pooled_deviation(row));
        row->verdict = verdict_of(row, comparison->threshold);
        if (row->verdict != POP_AGREE && comparison->verdict != POP_DIFFER)
            comparison->verdict = row->verdict;
    }
}
