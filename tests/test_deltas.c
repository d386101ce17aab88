/* Steps gathered in bytes, and in bins, against a plain loop. */
#include "support/dice.h"
#include "support/sims.h"

#include "phase/deltas.h"

#include <populace/model.h>

#include <stdio.h>
#include <stdlib.h>

POP_MODEL(tallies, "Tallies", "A lane of counts.", AGENTS(node, 5000));
POP_POPULATION(node, PLAIN(u32, count));

POP_STEP {}

enum { WORKERS = 2, STEPS = 3000 };

/* A third are for the last row, which outgrows its byte, and a third fill the first bin. */
static uint32_t some_row(dice *own, uint32_t rows) {
    const uint32_t kind = dice_below(own, 3);
    return kind == 0 ? rows - 1 : dice_below(own, kind == 1 ? 2000 : rows);
}

static void expect_sums(uint32_t rows) {
    char settings[32];
    snprintf(settings, sizeof settings, "num_agents=%u", rows);
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){.threads = WORKERS}, settings);
    uint32_t *expected = calloc(rows, sizeof *expected), listed[STEPS], zeroes = rows;
    dice own = {rows};
    for (int use = 0; use < 2; use++) {
        assert_int_equal(pop_count(sim, node_count, 0), zeroes);
        pop_deltas *deltas = pop_deltas_start(sim, node_count, WORKERS);
        for (uint32_t call = 0; call < 100; call++) {
            const int step = dice_chance(&own, use ? 0.3 : 0.7) ? 1 : -1;
            for (uint32_t i = 0; i < STEPS; i++) {
                uint32_t *sum = &expected[listed[i] = some_row(&own, rows)];
                zeroes -= !*sum;
                *sum += (uint32_t)step;
                zeroes += !*sum;
            }
            pop_deltas_add(deltas, call % WORKERS, listed, STEPS, step);
        }
        pop_deltas_finish(deltas);
        assert_memory_equal(pop_borrow(sim, node_count, false).values, expected,
                            rows * sizeof *expected);
        pop_release(sim, node_count);
    }
    assert_int_equal(pop_count(sim, node_count, 0), zeroes);
    free(expected);
    sim_close(sim);
}

TEST(steps_add_up_in_bytes) {
    expect_sums(5000);
}

TEST(steps_add_up_in_bins) {
    expect_sums(POP_BINNED_FROM_ROWS + 1500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_add_up_in_bytes),
        cmocka_unit_test(steps_add_up_in_bins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
