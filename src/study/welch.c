/* Student's t distribution, and Welch's test that two means are equal. */
#include <populace/study.h>

#include <math.h>

void pop_moments_add(pop_moments *moments, double value) {
    if (!isfinite(value))
        return;
    double step = value - moments->mean;
    moments->mean += step / (double)++moments->count;
    moments->squares += step * (value - moments->mean);
}

double pop_moments_deviation(const pop_moments *moments) {
    return moments->count < 2 ? (double)NAN : sqrt(moments->squares / (double)(moments->count - 1));
}

/* lgamma would write to a global. */
static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

/* The regularised incomplete beta function, where y is 1 - x: its continued fraction, by Lentz's
 * method. It converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double a, double b, double x, double y) {
    double fraction = 1, upper = 1, lower = 0;
    for (int term = 1; term < 10000; term++) {
        double m = floor(term / 2.0);
        double numerator =
            x * (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + term - 1) * (a + term));
        lower = 1 / (1 + numerator * lower);
        upper = 1 + numerator / upper;
        fraction *= upper * lower;
        if (term % 2 && fabs(upper * lower - 1) < 1e-15)
            break;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    return exp(a * log(x) + b * log(y) - log_beta) / (a * fraction);
}

double pop_student_p(double t, double freedom) {
    if (isinf(t * t))
        return 0;
    double a = freedom / 2, x = freedom / (freedom + t * t), y = t * t / (freedom + t * t);
    return x < (a + 1) / (a + 2.5) ? incomplete_beta(a, 0.5, x, y)
                                   : 1 - incomplete_beta(0.5, a, y, x);
}

double pop_student_t(double p, double freedom) {
    double low = 0, high = 1;
    while (pop_student_p(high, freedom) > p && isfinite(high))
        high *= 2;
    for (int halving = 0; halving < 52; halving++) {
        double middle = (low + high) / 2;
        *(pop_student_p(middle, freedom) > p ? &low : &high) = middle;
    }
    return high;
}

static double variance_of_mean(const pop_moments *side) {
    return side->squares / (double)(side->count - 1) / (double)side->count;
}

pop_welch pop_welch_test(const pop_moments *a, const pop_moments *b, double alpha) {
    double difference = a->count && b->count ? b->mean - a->mean : (double)NAN;
    if (a->count < 2 || b->count < 2)
        return (pop_welch){difference, NAN, NAN, NAN};
    double variance = variance_of_mean(a) + variance_of_mean(b);
    if (variance == 0)
        return (pop_welch){difference, difference, difference, difference == 0};
    double a_share = variance_of_mean(a) / variance, b_share = variance_of_mean(b) / variance;
    double freedom = 1 / (a_share * a_share / (double)(a->count - 1) +
                          b_share * b_share / (double)(b->count - 1));
    double margin = pop_student_t(alpha, freedom) * sqrt(variance);
    return (pop_welch){difference, difference - margin, difference + margin,
                       pop_student_p(difference / sqrt(variance), freedom)};
}
