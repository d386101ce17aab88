/* A long run needs no more memory than a short one. */
#include "models/turnover.c" // NOLINT(bugprone-suspicious-include)
#include "support/sims.h"

TEST(a_million_ticks_of_births_and_deaths_keep_memory_flat) {
    const char *const kinds[] = {"kind=alone", "kind=graph", "kind=references", "kind=grid"};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, kinds[i]);
        sim_step(sim, 10000);
        size_t early = pop_sim_heap_bytes(sim);
        sim_step(sim, 990000);
        assert_int_equal(pop_sim_heap_bytes(sim), early);
        double last_id;
        sim_stats(sim, &last_id);
        assert_int_equal(last_id, 29 + 3000000);
        assert_int_equal(pop_sim_population(sim), 4 * 30);
        sim_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_ticks_of_births_and_deaths_keep_memory_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
