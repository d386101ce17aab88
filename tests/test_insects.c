/* Both forms of the insect model, against a plain loop over insects with a generator of its own. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/twins.h"

#include <math.h>

enum { EGG, LARVA, PUPA, ADULT, STAGES, MOST = 20000, RUNS = 400, DAYS = 45 };

static const char *const forms[] = {"insect_cohorts", "insect_individuals"};

typedef struct {
    int stage, age;
    bool female;
} insect;

/* The defaults, but for a capacity of 1000. */
static void plain_run(dice *random, double *stages) {
    static const int days[] = {3, 8, 10};
    static insect all[MOST];
    int count = 0, larvae = 0;
    for (; count < 100; count++) {
        all[count] = (insect){ADULT, (int)dice_below(random, 20), false};
        all[count].female = dice_chance(random, 0.5);
    }
    for (int day = 0; day < DAYS; day++) {
        const double survival[] = {0.9, 0.95 * exp(-larvae / 1000.0), 0.97, 0.95};
        int kept = 0, eggs = 0;
        larvae = 0;
        for (int i = 0; i < count; i++) {
            insect one = all[i];
            if (!dice_chance(random, survival[one.stage]))
                continue;
            one.age++;
            if (one.stage != ADULT && one.age == days[one.stage])
                one = (insect){one.stage + 1, 0, one.stage == PUPA && dice_chance(random, 0.5)};
            eggs += one.female && one.age >= 5 && dice_chance(random, 0.25) ? 8 : 0;
            larvae += one.stage == LARVA;
            all[kept++] = one;
        }
        assert_true(kept + eggs <= MOST);
        for (count = kept; eggs--;)
            all[count++] = (insect){EGG, 0, false};
    }
    for (int i = 0; i < count; i++)
        stages[all[i].stage]++;
}

static void sample_form(const char *id, const char *settings, sample *samples) {
    pop_sim *sim = sim_build(model_shipped(id, POP_ISA_BEST), (pop_options){0}, settings);
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        double stages[STAGES];
        sim_reset(sim, seed);
        sim_step(sim, DAYS);
        sim_stats(sim, stages);
        for (int stage = 0; stage < STAGES; stage++)
            sample_add(&samples[stage], stages[stage]);
    }
    sim_close(sim);
}

TEST(both_forms_follow_the_plain_loop_unless_they_lay_a_tenth_more) {
    dice random = {11};
    sample plain[STAGES] = {0};
    for (int run = 0; run < RUNS; run++) {
        double stages[STAGES] = {0};
        plain_run(&random, stages);
        for (int stage = 0; stage < STAGES; stage++)
            sample_add(&plain[stage], stages[stage]);
    }
    for (size_t form = 0; form < LENGTH_OF(forms); form++) {
        sample ours[STAGES] = {0}, biased[STAGES] = {0};
        sample_form(forms[form], "capacity=1000", ours);
        sample_form(forms[form], "capacity=1000 lay_prob=0.55", biased);
        for (int stage = 0; stage < STAGES; stage++)
            expect_same_mean(forms[form], &ours[stage], &plain[stage]);
        assert_true(fabs(welch_score(&biased[EGG], &plain[EGG])) > 5);
    }
}

/* With no deaths, and a clutch every day, nothing is left to chance once the founders are drawn. */
TEST(both_forms_keep_the_calendar_and_the_devices_hash) {
    for (size_t form = 0; form < LENGTH_OF(forms); form++) {
        twins pair =
            twins_open(forms[form], "egg_survival=1 larva_survival=1 pupa_survival=1 "
                                    "adult_survival=1 lay_prob=1 sterile_ratio=0 maturity_days=0 "
                                    "capacity=2147483647 initial_adults=6 clutch=1");
        double daily = 0, stages[4];
        for (int day = 1; day <= 21; day++) {
            twins_step(pair, 1);
            sim_stats(pair.cpu, stages);
            daily = day == 1 ? stages[0] : daily;
            assert_true(daily > 0 && stages[0] == daily * fmin(day, 3) &&
                        stages[1] == daily * fmin(fmax(day - 3, 0), 8) &&
                        stages[2] == daily * fmax(day - 11, 0) && stages[3] == 6);
        }
        twins_close(pair);
        pair = twins_open(forms[form], "initial_adults=500 capacity=50000");
        twins_step(pair, 60);
        twins_close(pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_follow_the_plain_loop_unless_they_lay_a_tenth_more),
        cmocka_unit_test(both_forms_keep_the_calendar_and_the_devices_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
