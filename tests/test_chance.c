#include "support/draws.h"
#include "support/laws.h"
#include "support/testing.h"

#include <populace/kernel/distributions.h>

#include <math.h>

enum { AGENTS = 400000 };

static pop_ledger ledger;

/* What the engine does: it trusts the staged answer unless the turn was undecided. */
static bool chance_in_mode(pop_draw named, int32_t mode, uint32_t agent, float chance) {
    bool hit = pop_chance(draw_for(named, mode, agent, &ledger), chance);
    if (ledger.is_void || ledger.fault == POP_FAULT_UNDECIDED)
        return pop_chance(draw_for(named, POP__DRAW_NAMED, agent, &ledger), chance);
    return hit;
}

TEST(chances_hold_in_every_mode) {
    static const float chances[] = {-1, 0, 0.001f, 0.3f, 0.999f, 1, 2, INFINITY};
    for (int32_t mode = POP__DRAW_READY; mode <= POP__DRAW_WIDE; mode++) {
        for (uint32_t c = 0; c < sizeof chances / sizeof *chances; c++) {
            pop_draw named = draw_named(c);
            uint64_t hits = 0;
            for (uint32_t agent = 0; agent < AGENTS; agent++)
                hits += chance_in_mode(named, mode, agent, chances[c]);
            expect_share("pop_chance", hits, AGENTS, fmin(fmax(chances[c], 0), 1));
        }
        chance_in_mode(draw_named(0), mode, 0, NAN);
        assert_int_equal(ledger.fault, POP_FAULT_CHANCE);
    }
}

TEST(staging_changes_no_answer) {
    pop_draw named = draw_named(1);
    uint32_t undecided = 0;
    for (uint32_t agent = 0; agent < AGENTS; agent++) {
        /* Chances around the agent's own leading bits, where ties are. */
        float lead = (float)draw_for(named, POP__DRAW_STAGED, agent, &ledger).lead;
        float chance = (lead + (float)(agent % 9) / 4 - 0.5f) / 65536;
        pop_chance(draw_for(named, POP__DRAW_STAGED, agent, &ledger), chance);
        undecided += ledger.is_void;
        bool staged = chance_in_mode(named, POP__DRAW_STAGED, agent, chance);
        assert_int_equal(staged, chance_in_mode(named, POP__DRAW_NAMED, agent, chance));
        assert_true(staged <= chance_in_mode(named, POP__DRAW_NAMED, agent, chance + 1e-6f));
    }
    expect_share("ties", undecided, AGENTS, 4.0 / 9);
}

TEST(a_vector_loop_settles_no_lead_wrongly) {
    static const float chances[] = {
        -INFINITY,    -1,           -0.0f,    0,    1e-30f,  0x1p-17f,
        0x1p-16f,     0x3p-17f,     0x2p-16f, 0.3f, 0.5f,    1 - 0x2p-16f,
        1 - 0x1p-16f, 1 - 0x1p-24f, 1,        2,    INFINITY};
    for (int32_t mode = POP__DRAW_STAGED; mode <= POP__DRAW_WIDE; mode++)
        for (size_t c = 0; c < sizeof chances / sizeof *chances; c++) {
            uint32_t undecided = 0;
            for (int32_t lead = 0; lead < 65536; lead++) {
                ledger = (pop_ledger){0};
                const pop_draw draw = {.lead = lead, .mode = mode, .ledger = &ledger};
                const bool holds = pop_chance(draw, chances[c]);
                const double scaled = 65536.0 * chances[c];
                if (ledger.is_void || ledger.fault)
                    undecided++;
                else
                    assert_true(holds ? lead + 1 <= scaled : lead >= scaled);
                /* An undecided turn runs on, and may rely on its answer being possible. */
                assert_true(holds ? chances[c] > 0 : chances[c] < 1);
            }
            assert_int_equal(undecided, 1);
        }
}

/* A chance of 1e-9 needs a lead of 0, which 1 agent in 65536 has, and must then be true with chance
 * 65536e-9. The rest of the draw has its own key, so one such agent serves for every trial. */
TEST(a_chance_of_one_in_a_billion_is_that) {
    enum { SEARCHED = 1 << 23, TRIALS = 1 << 23 };
    pop_draw named = draw_named(2);
    uint32_t lucky = 0, zeros = 0, hits = 0;
    for (uint32_t agent = 0; agent < SEARCHED; agent++) {
        if (draw_for(named, POP__DRAW_STAGED, agent, &ledger).lead == 0)
            lucky = agent, zeros++;
        else if (agent < AGENTS)
            assert_false(chance_in_mode(named, POP__DRAW_NAMED, agent, 1e-9f));
    }
    expect_share("leads of 0", zeros, SEARCHED, 1.0 / 65536);
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        named.key = random_words(3, trial);
        hits += pop_chance(draw_for(named, POP__DRAW_NAMED, lucky, &ledger), 1e-9f);
    }
    expect_share("1e-9 given a lead of 0", hits, TRIALS, 65536e-9);
}

TEST(neighbouring_agents_are_independent) {
    enum { GROUP = 8, PATTERNS = 1 << GROUP };
    uint64_t counts[PATTERNS] = {0};
    double chances[PATTERNS];
    pop_draw named = draw_named(4);
    for (uint32_t group = 0; group < AGENTS; group++) {
        uint32_t pattern = 0;
        for (uint32_t i = 0; i < GROUP; i++)
            pattern |= chance_in_mode(named, POP__DRAW_STAGED, group * GROUP + i, 0.4f) << i;
        counts[pattern]++;
    }
    for (uint32_t pattern = 0; pattern < PATTERNS; pattern++)
        chances[pattern] = pow(0.6, GROUP) * pow(0.4 / 0.6, __builtin_popcount(pattern));
    expect_law("two generator blocks", counts, chances, PATTERNS);
}

TEST(a_rate_gives_one_survival_at_any_step) {
    for (uint32_t steps = 2; steps <= 8; steps *= 4) {
        float chance = pop_rate_to_chance(0.5f, 2.0f / (float)steps);
        uint64_t left = 0;
        for (uint32_t agent = 0; agent < AGENTS; agent++) {
            uint32_t step = 0;
            while (step < steps &&
                   !chance_in_mode(draw_named(step), POP__DRAW_NAMED, agent, chance))
                step++;
            left += step == steps;
        }
        expect_share("left at day 2", left, AGENTS, exp(-1));
    }
}

TEST(exposure_is_one_trial_per_contact) {
    for (int32_t mode = POP__DRAW_READY; mode <= POP__DRAW_NAMED; mode++) {
        pop_draw named = draw_named(5);
        uint64_t hits = 0;
        for (uint32_t agent = 0; agent < AGENTS; agent++)
            hits += pop_exposed(draw_for(named, mode, agent, &ledger), 0.1f, 3);
        expect_share("pop_exposed", hits, AGENTS, 1 - 0.9 * 0.9 * 0.9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chances_hold_in_every_mode),
        cmocka_unit_test(staging_changes_no_answer),
        cmocka_unit_test(a_vector_loop_settles_no_lead_wrongly),
        cmocka_unit_test(a_chance_of_one_in_a_billion_is_that),
        cmocka_unit_test(neighbouring_agents_are_independent),
        cmocka_unit_test(a_rate_gives_one_survival_at_any_step),
        cmocka_unit_test(exposure_is_one_trial_per_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
