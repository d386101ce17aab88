#include <populace/model.h>

// clang-format off
POP_MODEL(boltzmann_wealth, "Boltzmann Wealth",
    "Everyone with a coin gives one to anyone, and equal fortunes become very unequal. "
    "After Dragulescu and Yakovenko (2000).",
    AGENTS(person, 500),
    INT(initial_wealth, "Initial wealth", 1, 0, 1000000, .reload = true),
    INT(history_ticks, "Ticks of wealth history kept", 100, 0, POP_MAX_ROWS));
// clang-format on

POP_STATES(rank, (BROKE, "#596070"), (MODEST, "#007AF5"), (COMFORTABLE, "#2DC79A"),
           (RICH, "#F5D02E"));
POP_POPULATION(person, PLAIN(u32, wealth), VIEW(rank, rank));

POP_KERNEL(grade, person) {
    uint32_t mean = (uint32_t)p->initial_wealth;
    me.rank = me.wealth == 0          ? BROKE
              : me.wealth <= mean     ? MODEST
              : me.wealth <= 3 * mean ? COMFORTABLE
                                      : RICH;
}

#ifdef POP_HOST
POP_INIT {
    pop_fill(sim, person_wealth, p->initial_wealth);
}

POP_STEP {
    uint32_t everyone = pop_size(sim, person);
    uint32_t *wealth = pop_borrow(sim, person_wealth, true).values;
    POP_FOR_TURNS (sim, person, giver, DRAWS(partner)) {
        uint32_t gift = wealth[giver] > 0;
        wealth[giver] -= gift;
        wealth[pop_below(draw.partner, everyone)] += gift;
    }
    pop_release(sim, person_wealth);
    pop_record(sim, person_wealth, (uint32_t)p->history_ticks);
}

POP_PREPARE_VIEW {
    pop_run(sim, grade);
}

POP_STATS(SCALAR(gini, "Gini coefficient"), SCALAR(zero_share, "Share with nothing"),
          SCALAR(max_wealth, "Greatest wealth")) {
    out->gini = pop_gini(sim, person_wealth);
    out->zero_share = (double)pop_count(sim, person_wealth, 0) / pop_size(sim, person);
    out->max_wealth = pop_best(sim, person_wealth, POP_GREATEST);
}
#endif
