/* boltzmann_wealth without a sequential rule. Those who give are the least set that holds the rich
 * and everyone whom one of the set chooses at an earlier turn. */
#define SHIPPED "../../models/boltzmann_wealth.c"
#include "another_step.h"

#include <stdlib.h>

#ifdef POP_HOST
POP_STEP {
    uint32_t n = pop_size(sim, person), taken = 0, count = 0;
    uint32_t *turn = malloc((4 * (size_t)n + 1) * sizeof *turn);
    if (!turn) {
        pop_fail(sim, "out of memory");
        return;
    }
    uint32_t *partner = turn + n, *gives = partner + n, *givers = gives + n;
    POP_FOR_TURNS (sim, person, who, DRAWS(partner)) {
        turn[who] = taken++;
        partner[who] = pop_below(draw.partner, n);
    }
    uint32_t *wealth = pop_borrow(sim, person_wealth, true).values;
    for (uint32_t who = 0; who < taken; who++) {
        givers[count] = who;
        count += gives[who] = wealth[who] > 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = givers[i], to = partner[from];
        uint32_t joins = !gives[to] & (turn[from] < turn[to]);
        gives[to] |= joins;
        givers[count] = to;
        count += joins;
        wealth[to]++;
    }
    for (uint32_t who = 0; who < taken; who++)
        wealth[who] -= gives[who];
    pop_release(sim, person_wealth);
    pop_record(sim, person_wealth, (uint32_t)p->history_ticks);
    free(turn);
}
#endif
