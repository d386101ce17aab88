#include <populace/model.h>

// clang-format off
POP_MODEL(school_flu, "Influenza in a Boarding School",
    "Boys who all mix catch influenza, spread it, go to bed and convalesce. A tick is six hours.",
    AGENTS(boy, 763),
    INT(first_cases, "Boys infectious at the start", 3, 1, 100, .reload = true),
    CHANCE(immune_share, "Share who cannot fall ill", 0.2, .reload = true),
    REAL(contact_rate, "Infecting contacts a day", 3, 0, 50),
    REAL(days_infectious, "Mean days infectious, before bed", 2, 0.75, 20),
    REAL(days_in_bed, "Mean days in bed", 3, 0.75, 20),
    REAL(days_convalescent, "Mean days convalescent", 2, 0.75, 20),
    GLOBAL(f32, risk));
// clang-format on

#define TICK_DAYS 0.25f

/* A state lasts for three spells of random length, which makes very short and long stays rare. */
#define SPELLS 3

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTIOUS, "#F5A623"), (IN_BED, "#E43748"),
           (CONVALESCENT, "#8CC152"), (IMMUNE, "#808080"));
POP_POPULATION(boy, PLAIN(health, state), PLAIN(u8, spell));

POP_KERNEL(protect, boy, DRAWS(immune), WHERE(me.state == SUSCEPTIBLE)) {
    if (pop_chance(draw.immune, p->immune_share))
        me.state = IMMUNE;
}

POP_KERNEL(progress, boy, DRAWS(catch_it, move_on), WHERE(me.state != IMMUNE)) {
    float days = me.state == INFECTIOUS ? p->days_infectious
                 : me.state == IN_BED   ? p->days_in_bed
                                        : p->days_convalescent;
    if (me.state == SUSCEPTIBLE) {
        if (pop_chance(draw.catch_it, g->risk))
            me.state = INFECTIOUS;
    } else if (pop_chance(draw.move_on, SPELLS * TICK_DAYS / days)) {
        me.spell = (me.spell + 1) % SPELLS;
        me.state += me.spell == 0;
    }
}

#ifdef POP_HOST
POP_INIT {
    pop_set_some(sim, boy_state, INFECTIOUS, (uint32_t)p->first_cases,
                 pop_stream_named(sim, "first cases"));
    pop_run(sim, protect);
}

POP_STEP {
    float infectious = (float)pop_count(sim, boy_state, INFECTIOUS) / (float)pop_size(sim, boy);
    g->risk = pop_rate_to_chance(p->contact_rate * infectious, TICK_DAYS);
    pop_run(sim, progress);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infectious, "Infectious"),
          SCALAR(in_bed, "In bed"), SCALAR(convalescent, "Convalescent")) {
    out->susceptible = pop_count(sim, boy_state, SUSCEPTIBLE);
    out->infectious = pop_count(sim, boy_state, INFECTIOUS);
    out->in_bed = pop_count(sim, boy_state, IN_BED);
    out->convalescent = pop_count(sim, boy_state, CONVALESCENT);
}
#endif
