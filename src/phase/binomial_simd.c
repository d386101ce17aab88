/* Small means are inverted, a vector at a time. Large ones take Hörmann's transformed rejection
 * (BTRS, 1993), counted in whole numbers from the mode, so that no count passes through a double.
 * In both, close laws give close results for one key, which keeps scenarios paired. */
#include "phase/binomial.h"

#include "base/reals.h"

#include <populace/kernel/threefry.h>

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef pop_reals reals;
typedef pop_longs longs;
typedef int64_t wholes __attribute__((vector_size(POP_VECTOR_BYTES)));

enum { SMALL_MEAN = 24, FEW_STEPS = 15, STIRLING_FROM = 16 };

/* ---- Large means ---- */

/* A law with p <= 1/2, whose mean is whole + fraction. */
typedef struct {
    int64_t trials, whole;
    double p, fraction;
} law;

static law law_of(int64_t trials, double p) {
    uint64_t bits;
    memcpy(&bits, &p, sizeof bits);
    __uint128_t product = (__uint128_t)trials * (bits << 12 >> 12 | (uint64_t)1 << 52);
    uint32_t point = 1075 - (uint32_t)(bits >> 52);
    return (law){trials, (int64_t)(product >> point), p,
                 (double)(int64_t)(product << (128 - point) >> 65) * 0x1p-63};
}

/* ln Gamma(x) less Stirling's formula. */
static double stirling_error(double x) {
    double error = 0;
    while (x < STIRLING_FROM) {
        error += (x + 0.5) * pop_minus_log(x / (x + 1)) - 1;
        x++;
    }
    double inverse = 1 / x, z = inverse * inverse;
    return error +
           inverse * (1.0 / 12 - z * (1.0 / 360 - z * (1.0 / 1260 - z * (1.0 / 1680 - z / 1188))));
}

/* x ln(x / mean) - excess, for mean = x - excess, without cancellation (Loader, 2000). */
static double deviance(double x, double excess) {
    double s = excess / (2 * x - excess), s2 = s * s, s4 = s2 * s2;
    if (s2 < 0.029)
        return s * (excess + 2 * x * s2 * (POP_ATANH_ODD(s4) + s2 * POP_ATANH_EVEN(s4)));
    return x * pop_minus_log((x - excess) / x) - excess;
}

/* The mass of k is in proportion to exp(-surprise) sqrt((k + 1) (trials - k + 1)). */
static double surprise(const law *of, int64_t k) {
    double excess = (double)(k - of->whole) + (1 - of->fraction - 2 * of->p);
    double hits = (double)k + 1, misses = (double)(of->trials - k) + 1;
    return deviance(hits, excess) + deviance(misses, -excess) + stirling_error(hits) +
           stirling_error(misses);
}

/* Whether the mass of k over that of the mode is at least `height`. */
static bool reaches(const law *of, int64_t mode, int64_t k, double height) {
    int64_t low = k < mode ? k : mode, high = k < mode ? mode : k;
    if (high - low <= FEW_STEPS) {
        double of_high = 1, of_low = 1, q = 1 - of->p;
        for (int64_t i = low; i < high; i++) {
            of_high *= (double)(of->trials - i) * of->p;
            of_low *= (double)(i + 1) * q;
        }
        return k < mode ? height * of_high <= of_low : height * of_low <= of_high;
    }
    double roots = sqrt(((double)mode + 1) * ((double)(of->trials - mode) + 1) /
                        (((double)k + 1) * ((double)(of->trials - k) + 1)));
    return pop_minus_log(height * roots) >= surprise(of, k) - surprise(of, mode);
}

static double open_unit(uint64_t bits) {
    return (double)(int64_t)(bits >> 11 | 1) * 0x1p-53;
}

/* `first` and `second` are the words of attempt 0. */
static int64_t reject(const uint64_t *key, uint64_t own_key, uint64_t first, uint64_t second,
                      law of) {
    double spread = sqrt((double)of.trials * of.p * (1 - of.p));
    double b = 1.15 + 2.53 * spread, a = -0.0873 + 0.0248 * b + 0.01 * of.p;
    double sure = 0.92 - 4.2 / b, scale = (2.83 + 5.1 / b) * spread;
    int64_t mode = of.whole + (of.fraction + of.p >= 1);
    for (uint64_t attempt = 1;; attempt++) {
        double u = open_unit(first) - 0.5, v = open_unit(second), edge = 0.5 - fabs(u);
        double offset = floor((2 * a / edge + b) * u + (of.fraction + 0.5));
        int64_t k = fabs(offset) < 0x1p61 ? of.whole + (int64_t)offset : -1;
        if (((edge >= 0.07) & (v <= sure)) ||
            (k >= 0 && k <= of.trials &&
             reaches(&of, mode, k, v * scale / (a / (edge * edge) + b))))
            return k;
        first = own_key;
        second = attempt;
        POP__THREEFRY_2X64(first, second, key[0], key[1], false);
    }
}

/* ---- Small means ---- */

static inline reals either(wholes which, reals yes, reals no) {
    return (reals)(((wholes)yes & which) | ((wholes)no & ~which));
}

static inline bool any(wholes which) {
#if POP_VECTOR_BYTES == 64
    return _mm512_test_epi64_mask((__m512i)which, (__m512i)which);
#elif POP_VECTOR_BYTES == 32
    return _mm256_movemask_pd((__m256d)which);
#else
    return which[0] | which[1];
#endif
}

/* Where a search starts: `tail` is the chance of more than none, which is fine where events are
 * rare, and `mass` that of none. */
typedef struct {
    reals trials, odds, mass, tail, unit;
} search;

static inline search start_search(reals trials, reals p, longs bits) {
    reals miss = 1 - p;
    /* The last factor makes up for the rounding of 1 - p. */
    reals x = trials * either(miss == 1, p, pop_minus_logs(miss) * (p / (1 - miss)));
    /* exp(-x) = 2^-k (1 + grown), where grown = exp(t) - 1 and t is at most ln 2 / 2 in size. */
    reals shifted = x * M_LOG2E + 0x1p52, t = (shifted - 0x1p52) * M_LN2 - x;
    reals power = (reals)(POP_BITS_OF_ONE - ((longs)shifted << 52)), t2 = t * t;
    reals even = (reals){0} + 1, odd = even;
    for (int n = 12; n > 1; n -= 2) {
        odd = 1 + odd * (t2 * (1.0 / (n * (n + 1))));
        even = 1 + even * (t2 * (1.0 / ((n + 1) * (n + 2))));
    }
    reals grown = t * odd + 0.5 * t2 * even;
    return (search){trials, p / miss, power + power * grown, (1 - power) - power * grown,
                    __builtin_convertvector((wholes)(bits >> 1 | 1), reals) * 0x1p-63};
}

/* Rounding leaves a sliver of tail that no mass takes, hence the floor under the mass. */
static inline wholes count_up(search at) {
    wholes count = {0}, more;
    double k = 0;
    do {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            at.mass *= (at.trials - k) * at.odds * (1 / (k + 1));
            more = (at.unit <= at.tail) & (at.mass > 0x1p-80);
            count -= more;
            at.tail -= at.mass;
            k++;
        }
    } while (any(more));
    return count;
}

static void draw(const uint64_t *key, pop_binomials *batch) {
    enum { MOST = POP_BINOMIAL_BATCH / POP_REALS };
    const uint64_t k0 = key[0], k1 = key[1];
    const size_t vectors = (batch->count + POP_REALS - 1) / POP_REALS;
    search searches[MOST];
    longs firsts[MOST], seconds[MOST];
    reals rarer[MOST];
    uint64_t large = 0;
    for (size_t i = 0; i < vectors; i++) {
        longs first, second = {0};
        wholes whole_trials;
        reals p;
        memcpy(&first, batch->keys + i * POP_REALS, sizeof first);
        memcpy(&whole_trials, batch->trials + i * POP_REALS, sizeof whole_trials);
        memcpy(&p, batch->chances + i * POP_REALS, sizeof p);
        POP__THREEFRY_2X64(first, second, k0, k1, false);
        firsts[i] = first;
        seconds[i] = second;
        rarer[i] = p = either(p > 0.5, 1 - p, p);
        reals trials = __builtin_convertvector(whole_trials, reals);
        wholes is_large = trials * p >= (double)SMALL_MEAN;
        for (size_t lane = 0; lane < POP_REALS; lane++)
            large |= (uint64_t)(is_large[lane] & 1) << (i * POP_REALS + lane);
        searches[i] = start_search(either(is_large, (reals){0}, trials), p, first);
    }
    for (size_t i = 0; i < vectors; i++) {
        wholes counts = count_up(searches[i]);
        memcpy(batch->successes + i * POP_REALS, &counts, sizeof counts);
    }
    for (; large; large &= large - 1) {
        size_t entry = (size_t)__builtin_ctzll(large), i = entry / POP_REALS;
        size_t lane = entry % POP_REALS;
        if (entry < batch->count)
            batch->successes[entry] =
                reject(key, batch->keys[entry], firsts[i][lane], seconds[i][lane],
                       law_of(batch->trials[entry], rarer[i][lane]));
    }
    for (size_t i = 0; i < batch->count; i++)
        batch->successes[i] =
            batch->chances[i] > 0.5 ? batch->trials[i] - batch->successes[i] : batch->successes[i];
}

const pop_binomial_loops POP_VARIANT(pop_binomial_loops) = {draw};
