/* The 64-bit binomial against masses worked out in long double. */
#include "phase/binomial.h"
#include "support/laws.h"
#include "support/sims.h"

#include <math.h>
#include <stdio.h>

enum { BINS = 400, BATCHES = 6000 };

typedef struct {
    int64_t trials;
    double chance;
} binomial;

static void draw_batch(pop_isa isa, uint64_t seed, binomial law, pop_binomials *batch) {
    const uint64_t key[2] = {seed * 0x9E3779B97F4A7C15u, 0x243F6A8885A308D3u};
    batch->count = POP_BINOMIAL_BATCH;
    for (uint32_t i = 0; i < POP_BINOMIAL_BATCH; i++) {
        batch->keys[i] = (i + 1) * 0xD1342543DE82EF95u;
        batch->trials[i] = law.trials;
        batch->chances[i] = law.chance;
    }
    POP_CHOOSE_VARIANT(pop_binomial_loops, isa)->draw(key, batch);
}

/* BINS runs of `width` values from `first` on, which cover eight deviations on each side. */
typedef struct {
    int64_t first, width;
    double chances[BINS];
} bins;

/* Masses come from their ratios, or for a huge deviation from the normal law, which is then right
 * to a part in 1e4 or better. */
static bins bins_of(binomial law) {
    long double p = law.chance, mean = p * law.trials, deviation = sqrtl(mean * (1 - p));
    bins out = {.width = 1 + (int64_t)(16 * deviation / BINS)};
    out.first = (int64_t)fmaxl(0, mean - (long double)out.width * BINS / 2);
    long double sums[BINS] = {0}, total = 0, mass = 1;
    for (int64_t bin = 0; bin < BINS; bin++) {
        int64_t low = bin * out.width, high = low + out.width;
        long double origin = mean - out.first + 0.5L, unit = deviation * sqrtl(2);
        if (deviation > 2e5L)
            sums[bin] = erfl((high - origin) / unit) - erfl((low - origin) / unit);
        for (int64_t i = low; deviation <= 2e5L && i < high && i <= law.trials - out.first; i++) {
            sums[bin] += mass;
            mass *= (law.trials - out.first - i) * p / (((long double)out.first + i + 1) * (1 - p));
        }
        total += sums[bin];
    }
    for (int bin = 0; bin < BINS; bin++)
        out.chances[bin] = (double)(sums[bin] / total);
    return out;
}

static void tally(binomial law, const bins *into, uint64_t *counts, uint64_t *residues) {
    pop_binomials batch = {0};
    for (uint64_t seed = 1; seed <= BATCHES; seed++) {
        draw_batch(pop_isa_best(), seed, law, &batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            int64_t offset = batch.successes[i] - into->first;
            assert_in_range(offset, 0, BINS * into->width - 1);
            counts[offset / into->width]++;
            residues[batch.successes[i] % 16]++;
        }
    }
}

static const binomial laws[] = {
    {1, 0.5},
    {3, 0.3},
    {47, 0.5},
    {48, 0.5},
    {60, 0.97},
    {95, 0.25},
    {97, 0.25},
    {500, 0.95},
    {1000, 0.41},
    {100000, 0.7},
    {10000000000, 1e-9},
    {10000000000, 1 - 1e-8},
    {5000000003, 0.3},
    {(1LL << 53) + 12345, 1e-13},
    {(1LL << 53) + 1, 0.5},
    {(1LL << 60) + 7, 1 - 0x1p-53},
    {100000000000000000, 1.6e-16},
    {INT64_MAX, 1e-20},
    {INT64_MAX, 3e-18},
    {INT64_MAX, 0.5},
    {INT64_MAX, 0.999},
};

TEST(draws_follow_the_law_and_a_slightly_larger_chance_does_not) {
    for (const binomial *law = laws; law < laws + LENGTH_OF(laws); law++) {
        char what[80];
        snprintf(what, sizeof what, "%lld trials of %.17g", (long long)law->trials, law->chance);
        bins expected = bins_of(*law);
        uint64_t counts[BINS] = {0}, biased[BINS] = {0}, residues[16] = {0};
        tally(*law, &expected, counts, residues);
        expect_law(what, counts, expected.chances, BINS);

        /* Counts that had been through a double would miss the last bits. */
        double variance = (double)law->trials * law->chance * (1 - law->chance);
        for (int i = 0; i < 16 && variance > 1000; i++)
            expect_share(what, residues[i], (uint64_t)BATCHES * POP_BINOMIAL_BATCH, 1.0 / 16);

        /* This moves the mean by a twentieth of a deviation. */
        binomial wrong = {law->trials, law->chance + 0.05 * sqrt(variance) / (double)law->trials};
        if (wrong.chance == law->chance)
            continue;
        tally(wrong, &expected, biased, residues);
        assert_true(law_misfit(biased, expected.chances, BINS) > 8);
    }
}

TEST(every_instruction_set_gives_the_same_draws) {
    pop_binomials first = {0}, other = {0};
    for (size_t i = 0; i < 50 * LENGTH_OF(laws); i++) {
        draw_batch(POP_ISA_BASELINE, i, laws[i % LENGTH_OF(laws)], &first);
        FOR_EACH_ISA(isa) {
            draw_batch(isa, i, laws[i % LENGTH_OF(laws)], &other);
            assert_memory_equal(first.successes, other.successes, sizeof first.successes);
        }
    }
}

TEST(serial_code_gets_the_ends_right_and_bad_arguments_refused) {
    pop_sim *sim = sim_build(model_shipped("insect_cohorts", POP_ISA_BEST), (pop_options){0}, "");
    pop_stream *stream = pop_stream_named(sim, "test");
    sample rare = {0};
    for (int i = 0; i < 5000; i++) {
        assert_int_equal(pop_binomial64(pop_next(stream), INT64_MAX, 0), 0);
        assert_int_equal(pop_binomial64(pop_next(stream), INT64_MAX, 5e-324), 0);
        assert_int_equal(pop_binomial64(pop_next(stream), INT64_MAX, 1), INT64_MAX);
        assert_int_equal(pop_binomial64(pop_next(stream), 0, 0.5), 0);
        sample_add(&rare, (double)pop_binomial64(pop_next(stream), 10000000000, 1e-9));
    }
    expect_mean("1e10 trials of 1e-9", &rare, 10);
    static const binomial refused[] = {{-1, 0.5}, {5, -0.1}, {5, 1.1}, {5, (double)NAN}};
    for (size_t i = 0; i < LENGTH_OF(refused); i++) {
        pop_binomial64(pop_next(pop_stream_named(sim, "test")), refused[i].trials,
                       refused[i].chance);
        pop_sim_step(sim, 1, NULL);
        expect_broken(sim, "does not allow");
    }
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_follow_the_law_and_a_slightly_larger_chance_does_not),
        cmocka_unit_test(every_instruction_set_gives_the_same_draws),
        cmocka_unit_test(serial_code_gets_the_ends_right_and_bad_arguments_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
