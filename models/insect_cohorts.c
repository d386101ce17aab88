#include <populace/model.h>

// clang-format off
POP_MODEL(insect_cohorts, "Insects, as Cohorts",
    "Eggs, larvae, pupae and adults under sterile release, counted by stage, age and sex.",
    INT(initial_adults, "Initial adults", 100, 0, POP_MAX_ROWS, .reload = true),
    INT(capacity, "Larval capacity", 5000, 1, POP_MAX_ROWS),
    INT(egg_days, "Days as an egg", 3, 1, 1000),
    INT(larva_days, "Days as a larva", 8, 1, 1000),
    INT(pupa_days, "Days as a pupa", 10, 1, 1000),
    INT(maturity_days, "Days before an adult lays", 5, 0, 1000),
    CHANCE(egg_survival, "Daily survival of eggs", 0.9),
    CHANCE(larva_survival, "Daily survival of uncrowded larvae", 0.95),
    CHANCE(pupa_survival, "Daily survival of pupae", 0.97),
    CHANCE(adult_survival, "Daily survival of adults", 0.95),
    CHANCE(lay_prob, "Daily chance of laying", 0.5),
    INT(clutch, "Eggs in a clutch", 8, 0, 255),
    REAL(sterile_ratio, "Sterile males for each fertile one", 1, 0, 100, .step = 0.1),
    GLOBAL(f32, uncrowded));
// clang-format on

POP_STATES(life, (EGG, "#F2E8C9"), (LARVA, "#8CC152"), (PUPA, "#C8813B"), (ADULT, "#007AF5"));
POP_COHORTS(insect, PLAIN(life, stage), PLAIN(i32, age), PLAIN(u8, female), SCRATCH(f32, chance));

POP_KERNEL(may_survive, insect) {
    me.chance = me.stage == EGG     ? p->egg_survival
                : me.stage == LARVA ? p->larva_survival * g->uncrowded
                : me.stage == PUPA  ? p->pupa_survival
                                    : p->adult_survival;
}

POP_KERNEL(develop, insect) {
    int32_t days = me.stage == EGG ? p->egg_days : me.stage == LARVA ? p->larva_days : p->pupa_days;
    me.age += 1;
    if (me.stage != ADULT && me.age >= days) {
        me.stage += 1;
        me.age = 0;
    }
    me.chance = me.stage == ADULT && me.age == 0 ? 0.5f : 0.0f;
}

POP_KERNEL(may_lay, insect) {
    float fertile = p->lay_prob / (1.0f + p->sterile_ratio);
    me.chance = me.female && me.age >= p->maturity_days ? fertile : 0.0f;
}

#ifdef POP_HOST
POP_INIT {
    int64_t left = p->initial_adults;
    for (int age = 0; age < 20; age++) {
        int64_t count =
            pop_binomial64(pop_next(pop_stream_named(sim, "age")), left, 1.0 / (20 - age));
        pop_set(sim, insect_age, pop_cohorts_add(sim, insect, count), age);
        left -= count;
    }
    pop_fill(sim, insect_stage, ADULT);
    pop_cohorts_split(sim, "sex", pop_same_chance(insect, 0.5), insect_female, true);
    pop_cohorts_merge(sim, insect);
}

POP_STEP {
    g->uncrowded =
        pop_exp(-(float)pop_cohorts_count(sim, insect_stage, LARVA) / (float)p->capacity);
    pop_run(sim, may_survive);
    pop_cohorts_thin(sim, "survive", pop_chances_in(insect_chance));
    pop_run(sim, develop);
    pop_cohorts_split(sim, "sex", pop_chances_in(insect_chance), insect_female, true);
    pop_run(sim, may_lay);
    int64_t clutches = pop_cohorts_draw(sim, "lay", pop_chances_in(insect_chance));
    pop_cohorts_add_broods(sim, insect, clutches, p->clutch);
    pop_cohorts_merge(sim, insect);
}

POP_STATS(SCALAR(eggs, "Eggs"), SCALAR(larvae, "Larvae"), SCALAR(pupae, "Pupae"),
          SCALAR(adults, "Adults")) {
    out->eggs = (double)pop_cohorts_count(sim, insect_stage, EGG);
    out->larvae = (double)pop_cohorts_count(sim, insect_stage, LARVA);
    out->pupae = (double)pop_cohorts_count(sim, insect_stage, PUPA);
    out->adults = (double)pop_cohorts_count(sim, insect_stage, ADULT);
}
#endif
