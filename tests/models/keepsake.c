/* Has every kind of state. The checkpoints in tests/fixtures were saved from it, so it must never
 * change. */
#include <populace/model.h>

// clang-format off
POP_MODEL(keepsake, "Keepsake", "For checkpoints.",
    AGENTS(person, 40),
    GRID(7, 5),
    WORLD(20, 10),
    CHANCE(beta, "Beta", 0.3),
    BOOL(directed, "Directed", false),
    CHOICE(season, "Season", 1, ("wet", "dry")),
    TABLE(mixing, "Mixing", 1, 2, -1, 1, (1, 0.5)),
    GLOBAL(f64, total),
    GLOBALS(i16, recent, 3));
// clang-format on

POP_STATES(health, (WELL, "#0000FF"), (ILL, "#FF0000"));
POP_PLANE(POP_TORUS);
POP_GRID(land, POP_TORUS, PLAIN(health, blight), PLAIN(f32, water, .initial = 2));
POP_POPULATION(person, DUAL(health, state), PLAIN(f32, x), PLAIN(f32, y), PLACE(land, cell),
               REF(person, idol), PLAIN(u8, group), PLAIN(i8, near), PLAIN(u16, age),
               PLAIN(i32, first), VIEW(f32, glow));
POP_GRAPH(ties, person, PLAIN(f32, weight, .initial = 0.5));
POP_LAYOUT(ties, .spring = 0.2f);
POP_LIST(queue, PLAIN(i64, when));
POP_COHORTS(fish, PLAIN(u8, age), SCRATCH(f32, chance));
POP_LOG(birth, AGENT(person, who));

POP_KERNEL(live, person, DRAWS(x, y, cell, idol, infect)) {
    pop_move(20 * pop_uniform(draw.x), 10 * pop_uniform(draw.y));
    me.cell = pop_below(draw.cell, 35);
    me.idol = me.age % 3 ? me.idol : pop_ref(person, pop_below(draw.idol, 6));
    me.age++;
    POP_FOR_IN_NEIGHBORS (ties, other) {
        me.first = (int32_t)(((uint32_t)me.first * 3 + other) % 1000);
        float chance = p->beta * pop_of(ties_weight, pop_edge(other));
        if (pop_chance(pop_nth(draw.infect, other), chance * pop_lookup(p->mixing, 0, p->season)))
            me.state = pop_of(person_state, other);
    }
}

POP_PAIR_KERNEL(meet, person, person, 3.0f, SUMS(count)) {
    sum->count += 1;
}

POP_AFTER_PAIRS(meet) {
    me.near = -(int32_t)pop_min(sum->count, 100.0f);
}

POP_KERNEL(rain, land, DRAWS(drop)) {
    me.water += pop_uniform(draw.drop) - 0.5f;
    me.blight = me.water > 2.6f ? ILL : me.blight;
}

POP_KERNEL(shine, person) {
    me.glow += 1;
}

POP_RULE(spread) {
    return pop_become(count == 1 || (state == ILL && count == 2) ? ILL : WELL);
}

#ifdef POP_HOST
POP_INIT {
    pop_graph_random(sim, ties, 2 * (uint64_t)p->num_agents);
    pop_set_some(sim, person_state, ILL, 3, pop_stream_named(sim, "first"));
}

POP_STEP {
    pop_stream *luck = pop_stream_named(sim, "luck");
    pop_graph_set_directed(sim, ties, p->directed);
    uint32_t parent = pop_pick(sim, person, luck), child = pop_spawn_child(sim, person, parent);
    pop_graph_add_edge(sim, ties, parent, child);
    pop_emit_event(sim, birth, child);
    for (int i = 0; i < 3 && pop_tick(sim) % 4 == 2; i++)
        pop_retire(sim, person, pop_pick(sim, person, luck));
    pop_run(sim, live);
    pop_run(sim, meet);
    pop_run(sim, rain);
    pop_grid_apply(sim, spread, land_blight, ILL, POP_MOORE, 1);
    pop_set(sim, queue_when, pop_list_push(sim, queue), (int64_t)(-pop_tick(sim) * 10000000000));
    pop_set(sim, fish_age, pop_cohorts_add(sim, fish, 5000000000), (int64_t)(pop_tick(sim) % 200));
    pop_cohorts_thin(sim, "die", pop_same_chance(fish, 0.5));
    pop_record(sim, person_first, 2);
    g->total += pop_sum(sim, land_water);
    g->recent[pop_tick(sim) % 3] = (int16_t)-pop_size(sim, person);
}

POP_ACTION(stir, "Stir") {
    for (int i = 0; i < 19; i++)
        g->total += pop_below(pop_next(pop_stream_named(sim, "stir")), 1000);
    pop_spawn(sim, person);
    pop_run(sim, rain);
}

POP_PREPARE_VIEW {
    pop_run(sim, shine);
}

POP_STATS(SCALAR(ill, "Ill"), SCALAR(total, "Total"), SCALAR(fish, "Fish")) {
    out->ill = pop_count(sim, person_state, ILL);
    out->total = g->total;
    out->fish = (double)pop_cohorts_total(sim, fish);
}
#endif
