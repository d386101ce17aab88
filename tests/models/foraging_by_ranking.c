/* sugarscape with the sugar held still. Every forager's first choice is found beforehand, and only
 * one who finds it taken looks further down. Eating and starving come after all the moves. */
#define SHIPPED "../../models/sugarscape.c"
#include "another_step.h"

#include <stdlib.h>

#ifdef POP_HOST
typedef struct {
    uint32_t who, from, vision, to;
    pop_draw tie;
} plan;

POP_STEP {
    plan *plans = malloc(((size_t)pop_size(sim, forager) + 1) * sizeof *plans), *end = plans;
    if (!plans) {
        pop_fail(sim, "out of memory");
        return;
    }
    POP_FOR_TURNS (sim, forager, who, DRAWS(tie)) {
        *end = (plan){who, (uint32_t)pop_get(sim, forager_cell, who),
                      (uint32_t)pop_get(sim, forager_vision, who), 0, pop__settle(draw.tie)};
        end->to = pop_grid_best_cell(sim, land_sugar, POP_GREATEST, end->from, POP_VON_NEUMANN,
                                     end->vision, end->tie);
        end++;
    }
    for (plan *my = plans; my < end; my++) {
        if (my->to != my->from && pop_get(sim, land_taken, my->to))
            my->to = pop_grid_best_free_cell(sim, land_sugar, POP_GREATEST, my->from,
                                             POP_VON_NEUMANN, my->vision, land_taken, my->tie);
        pop_set(sim, land_taken, my->from, false);
        pop_set(sim, land_taken, my->to, true);
    }
    for (const plan *my = plans; my < end; my++) {
        pop_set(sim, forager_cell, my->who, my->to);
        pop_add(sim, forager_wealth, my->who,
                pop_get(sim, land_sugar, my->to) - pop_get(sim, forager_metabolism, my->who));
        pop_set(sim, land_sugar, my->to, 0);
        if (pop_get(sim, forager_wealth, my->who) <= 0) {
            pop_set(sim, land_taken, my->to, false);
            pop_retire(sim, forager, my->who);
        }
    }
    pop_run(sim, grow_back);
    free(plans);
}
#endif
