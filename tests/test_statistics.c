/* Counts, sums and statistics against plain loops. */
#include "support/dice.h"
#include "support/sims.h"

#include <populace/model.h>

#include <math.h>

POP_MODEL(sums, "Sums", "A lane of each type.", SIZE(row, rows, "Rows", 0));
POP_STATES(mood, (CALM, "#000000"), (CROSS, "#FF0000"), (GLAD, "#00FF00"));
POP_POPULATION(row, PLAIN(u8, a), PLAIN(u16, b), PLAIN(u32, c), PLAIN(i8, d), PLAIN(i16, e),
               PLAIN(i32, f), PLAIN(i64, h), PLAIN(mood, mood), PLAIN(f32, x));

POP_STEP {}

POP_STATS(SCALAR(mean, "Mean"), VECTOR(pull, "Pull"), HISTOGRAM(spread, "Spread", 4, -1, 1)) {
    out->mean = pop_mean(sim, row_a);
    out->pull.x = 3;
    out->pull.y = -4;
    pop_histogram(sim, row_x, out->spread);
}

/* Values of one lane agree in their low bytes, so a narrow comparison would confuse them. */
static const int64_t values[][3] = {
    {0, 1, 255},       {1, 257, 65535},        {1, 65537, UINT32_MAX},      {-128, -1, 127},
    {-32768, -1, 255}, {INT32_MIN, -1, 65535}, {-1, UINT32_MAX, 1LL << 36}, {CALM, CROSS, GLAD}};

static void change_rows(pop_sim *sim, dice *random, uint32_t changes) {
    pop_stream *stream = pop_stream_named(sim, "pick");
    while (changes--) {
        uint32_t slot = pop_pick(sim, row, stream), lane = dice_below(random, LENGTH_OF(values));
        if (dice_chance(random, 0.05))
            pop_spawn(sim, row);
        else if (dice_chance(random, 0.05) && pop_size(sim, row) > 1)
            pop_retire(sim, row, slot);
        else
            pop_set(sim, pop_model_lane(pop_sim_model(sim), row.part, lane), slot,
                    values[lane][dice_below(random, 3)]);
    }
}

static void expect_reductions(pop_sim *sim) {
    for (uint32_t index = 0; index < LENGTH_OF(values); index++) {
        pop_lane lane = pop_model_lane(pop_sim_model(sim), row.part, index);
        int64_t sum = 0, counts[3] = {0};
        for (uint32_t slot = 0; slot < pop_slots(sim, row); slot++) {
            if (!pop_alive(sim, row, slot))
                continue;
            int64_t value = pop_get(sim, lane, slot);
            sum += value;
            for (uint32_t i = 0; i < 3; i++)
                counts[i] += value == values[index][i];
        }
        for (uint32_t i = 0; i < 3; i++)
            assert_int_equal(pop_count(sim, lane, values[index][i]), counts[i]);
        assert_true(pop_sum(sim, lane) == (double)sum);
        assert_true(pop_mean(sim, lane) == (double)sum / pop_size(sim, row));
    }
}

TEST(counts_and_sums_follow_sets_births_and_deaths) {
    static const char *const sizes[] = {"rows=1", "rows=1024", "rows=4100"};
    FOR_EACH_ISA(isa) {
        for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
            pop_sim *sim =
                sim_build(model_from(&pop_model_export, isa), (pop_options){0}, sizes[i]);
            dice random = {i};
            for (uint32_t round = 0; round < 30; round++) {
                expect_reductions(sim);
                change_rows(sim, &random, round % 10 == 5 ? 5000 : 3);
            }
            sim_close(sim);
        }
    }
}

TEST(more_values_can_be_counted_than_are_kept) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "rows=4950");
    for (uint32_t value = 0, slot = 0; value < 100; value++)
        for (uint32_t i = 0; i < value; i++)
            pop_set(sim, row_b, slot++, value);
    for (uint32_t i = 0; i < 300; i++)
        assert_int_equal(pop_count(sim, row_b, i % 100), i % 100);
    sim_close(sim);
}

TEST(a_real_sum_has_the_same_bits_at_any_width_and_thread_count) {
    double first = 0;
    FOR_EACH_ISA(isa) {
        pop_options options = {.threads = isa == POP_ISA_BASELINE ? 1 : 7};
        pop_sim *sim = sim_build(model_from(&pop_model_export, isa), options, "rows=900001");
        pop_borrowed lane = pop_borrow(sim, row_x, true);
        dice random = {7};
        long double exact = 0;
        for (uint32_t i = 0; i < lane.count; i++)
            exact += ((float *)lane.values)[i] =
                (float)dice_word(&random) / (float)(1 + dice_word(&random) % 1000000);
        pop_release(sim, row_x);
        double sum = pop_sum(sim, row_x);
        first = isa == POP_ISA_BASELINE ? sum : first;
        assert_true(sum == first && fabsl(sum / exact - 1) < 1e-13);
        assert_int_equal(pop_count(sim, row_a, 0), 900001);
        sim_close(sim);
    }
}

TEST(statistics_fill_their_named_columns) {
    static const char *const names[] = {"mean",     "pull.x",   "pull.y",   "pull.magnitude",
                                        "spread.0", "spread.1", "spread.2", "spread.3"};
    static const float xs[] = {-INFINITY, -1, -0.5f, -1e-6f, 0, 0.49f, 0.5f, 1, 1e30f, 0.1f};
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    double columns[8];
    assert_int_equal(pop_model_column_count(pop_sim_model(sim)), 8);
    for (uint32_t i = 0; i < 8; i++)
        assert_string_equal(pop_model_column_name(pop_sim_model(sim), i), names[i]);
    sim_stats(sim, columns);
    assert_true(isnan(columns[0]) && columns[4] == 0);

    for (uint32_t i = 0; i < LENGTH_OF(xs); i++) {
        pop_set_real(sim, row_x, pop_spawn(sim, row), xs[i]);
        pop_set(sim, row_a, i, i);
    }
    pop_retire(sim, row, 9);
    sim_stats(sim, columns);
    assert_memory_equal(columns, ((double[]){4, 3, -4, 5, 2, 2, 2, 3}), sizeof columns);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_sums_follow_sets_births_and_deaths),
        cmocka_unit_test(more_values_can_be_counted_than_are_kept),
        cmocka_unit_test(a_real_sum_has_the_same_bits_at_any_width_and_thread_count),
        cmocka_unit_test(statistics_fill_their_named_columns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
