/* Wolves that follow sheep by reference while slots are freed and reused, and that climb a scent.
 */
#include <populace/model.h>

POP_MODEL(hunt, "Hunt", "References, and the best cell in a kernel.", AGENTS(wolf, 3000),
          SIZE(sheep, flock, "Sheep", 2500), GRID(40, 30),
          BOOL(reads_the_dead, "Reads a retired slot", false));
POP_GRID(moor, POP_TORUS, PLAIN(f32, scent), PLAIN(u8, fenced));
POP_POPULATION(wolf, REF(sheep, prey), PLAIN(i32, seen), PLACE(moor, cell), DUAL_REF(wolf, leader));
POP_POPULATION(sheep, PLAIN(i32, tag), REF(wolf, fears));

POP_KERNEL(sow, moor, DRAWS(scent, fence)) {
    me.scent = (float)pop_integer(draw.scent, -2, 2);
    me.fenced = pop_chance(draw.fence, 0.3f);
}

POP_KERNEL(stalk, wolf, DRAWS(prey, leader, tie)) {
    uint32_t prey = pop_who(sheep, me.prey), leader = pop_who(wolf, me.leader);
    me.seen = prey == POP_NONE ? -1 : pop_of(sheep_tag, prey);
    if (prey == POP_NONE)
        me.prey = pop_ref(sheep, pop_below(draw.prey, (uint32_t)p->flock));
    me.leader = leader == POP_NONE ? pop_ref(wolf, pop_below(draw.leader, (uint32_t)p->num_agents))
                                   : pop_of(wolf_leader, leader);
    me.cell = pop_best_free_cell(moor, moor_scent, POP_LEAST, me.cell, POP_MOORE, 2, moor_fenced,
                                 draw.tie);
}

POP_KERNEL(peek, wolf) {
    me.seen = pop_of(sheep_tag, slot % (uint32_t)p->flock);
}

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, sow);
    POP_FOR_TURNS (sim, sheep, who, DRAWS(dies, breeds)) {
        pop_set(sim, sheep_tag, who, (int64_t)pop_id(sim, sheep, who));
        if (pop_chance(draw.breeds, 0.2f))
            pop_spawn_child(sim, sheep, who);
        if (pop_chance(draw.dies, 0.25f))
            pop_retire(sim, sheep, who);
    }
    pop_run(sim, p->reads_the_dead ? peek : stalk);
}

POP_STATS(SCALAR(seen, "Seen")) {
    out->seen = pop_sum(sim, wolf_seen);
}
#endif
