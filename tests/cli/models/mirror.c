/* `flip` keeps the law, and turns every outcome of a seed into its opposite. */
#include <populace/model.h>

POP_MODEL(mirror, "Mirror", "Fair coins", AGENTS(coin, 200), BOOL(flip, "Flip", 0));
POP_POPULATION(coin, PLAIN(u8, head));

POP_KERNEL(toss, coin, DRAWS(side)) {
    me.head = pop_chance(draw.side, 0.5f) != p->flip;
}

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, toss);
}

POP_STATS(SCALAR(heads, "Heads")) {
    out->heads = pop_count(sim, coin_head, 1);
}
#endif
