#include <populace/model.h>

// clang-format off
POP_MODEL(insect_individuals, "Insects, One by One",
    "Eggs, larvae, pupae and adults under sterile release, with an agent for each insect.",
    SIZE(insect, initial_adults, "Initial adults", 100),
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
POP_POPULATION(insect, PLAIN(life, stage), PLAIN(i32, age), PLAIN(u8, female), PLAIN(u8, dead),
               PLAIN(u8, eggs));

POP_KERNEL(found, insect, DRAWS(age, sex)) {
    me.stage = ADULT;
    me.age = (int32_t)pop_below(draw.age, 20);
    me.female = pop_chance(draw.sex, 0.5f);
}

POP_KERNEL(live_a_day, insect, DRAWS(survive, sex, lay)) {
    float survival = me.stage == EGG     ? p->egg_survival
                     : me.stage == LARVA ? p->larva_survival * g->uncrowded
                     : me.stage == PUPA  ? p->pupa_survival
                                         : p->adult_survival;
    int32_t days = me.stage == EGG ? p->egg_days : me.stage == LARVA ? p->larva_days : p->pupa_days;
    float fertile = p->lay_prob / (1.0f + p->sterile_ratio);
    me.dead = !pop_chance(draw.survive, survival);
    me.age += 1;
    if (me.stage != ADULT && me.age >= days) {
        me.stage += 1;
        me.age = 0;
        me.female = me.stage == ADULT && pop_chance(draw.sex, 0.5f);
    }
    if (me.female && me.age >= p->maturity_days && pop_chance(draw.lay, fertile))
        me.eggs = p->clutch;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, found);
}

POP_STEP {
    g->uncrowded = pop_exp(-(float)pop_count(sim, insect_stage, LARVA) / (float)p->capacity);
    pop_run(sim, live_a_day);
    pop_retire_where(sim, insect_dead, true);
    pop_spawn_where(sim, insect_eggs, insect,
                    POP_BORN_WITH({insect_stage, EGG}, {insect_age, 0}, {insect_female, false}));
}

POP_STATS(SCALAR(eggs, "Eggs"), SCALAR(larvae, "Larvae"), SCALAR(pupae, "Pupae"),
          SCALAR(adults, "Adults")) {
    out->eggs = pop_count(sim, insect_stage, EGG);
    out->larvae = pop_count(sim, insect_stage, LARVA);
    out->pupae = pop_count(sim, insect_stage, PUPA);
    out->adults = pop_count(sim, insect_stage, ADULT);
}
#endif
