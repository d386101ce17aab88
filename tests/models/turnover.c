/* Three agents die and three are born at every tick, in the population that `kind` names. */
#include <populace/model.h>

// clang-format off
POP_MODEL(turnover, "Turnover", "Births and deaths without end.",
    AGENTS(loner, 30),
    SIZE(member, members, "Members", 30),
    SIZE(fan, fans, "Fans", 30),
    SIZE(walker, walkers, "Walkers", 30),
    GRID(6, 6),
    CHOICE(kind, "Kind", 0, ("alone", "graph", "references", "grid")));
// clang-format on

POP_GRID(land, POP_TORUS, PLAIN(u32, crowd));
POP_POPULATION(loner, PLAIN(u8, dead), PLAIN(u8, young));
POP_POPULATION(member, PLAIN(u8, dead), PLAIN(u8, young), PLAIN(u8, old), PLAIN(u32, old_friends));
POP_POPULATION(fan, PLAIN(u8, dead), PLAIN(u8, young), REF(fan, idol));
POP_POPULATION(walker, PLAIN(u8, dead), PLAIN(u8, young), PLACE(land, cell));
POP_GRAPH(friends, member, PLAIN(f32, warmth));

POP_KERNEL(admire, fan, DRAWS(idol)) {
    me.idol = pop_ref(fan, pop_below(draw.idol, 30));
}

POP_KERNEL(roam, walker, DRAWS(cell)) {
    me.cell = pop_below(draw.cell, 36);
}

#ifdef POP_HOST
enum { ALONE, GRAPH, REFERENCES, GRID };

/* Two go in bulk and one singly. Returns the last newborn. */
static uint32_t renew(pop_sim *sim, pop_lane dead, pop_lane young) {
    pop_population agents = {dead.part};
    pop_stream *luck = pop_stream_named(sim, "luck");
    uint32_t first = pop_pick(sim, agents, luck);
    pop_set(sim, dead, first, 1);
    pop_set(sim, dead, pop_pick_other(sim, agents, &first, 1, luck), 1);
    pop_retire_where(sim, dead, 1);
    pop_retire(sim, agents, pop_pick(sim, agents, luck));
    pop_set(sim, young, pop_pick(sim, agents, luck), 2);
    pop_spawn_where(sim, young, agents, POP_LIKE_PARENT);
    pop_fill(sim, young, 0);
    return pop_spawn(sim, agents);
}

static void befriend(pop_sim *sim, uint32_t newborn) {
    uint32_t group[5] = {newborn};
    for (uint32_t i = 1; i < 5; i++) {
        group[i] = pop_pick_other(sim, member, group, i, pop_stream_named(sim, "friends"));
        pop_graph_add_edge(sim, friends, newborn, group[i]);
    }
    pop_set(sim, member_old, group[1], 1);
    pop_count_neighbors(sim, friends, member_old, 1, member_old_friends);
}

POP_STEP {
    if (p->kind == ALONE) {
        renew(sim, loner_dead, loner_young);
    } else if (p->kind == GRAPH) {
        befriend(sim, renew(sim, member_dead, member_young));
    } else if (p->kind == REFERENCES) {
        renew(sim, fan_dead, fan_young);
        pop_run(sim, admire);
    } else {
        renew(sim, walker_dead, walker_young);
        pop_run(sim, roam);
        pop_count_per_place(sim, pop_all_at(walker_cell), land_crowd);
    }
}

POP_STATS(SCALAR(last_id, "Greatest id")) {
    const pop_population kinds[] = {loner, member, fan, walker};
    out->last_id = 0;
    for (uint32_t slot = 0; slot < pop_slots(sim, kinds[p->kind]); slot++)
        if ((double)pop_id(sim, kinds[p->kind], slot) > out->last_id)
            out->last_id = (double)pop_id(sim, kinds[p->kind], slot);
}
#endif
