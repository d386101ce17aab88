/* Uses all that a kernel can, on a population and a graph that keep changing. */
#include <populace/model.h>

// clang-format off
POP_MODEL(everything, "Everything", "For tests.",
    AGENTS(person, 2501),
    CHANCE(beta, "Beta", 0.2),
    INT(wrap_at, "Tick at which a lane wraps", -1, -1, 1000),
    BOOL(directed, "Directed", false),
    BOOL(paint_badly, "Change the state in the view", false),
    TABLE(mixing, "Mixing", 2, 2, 0, 1, (1, 0.5, 0.25, 0.75)),
    GLOBAL(f32, mood));
// clang-format on

POP_STATES(health, (WELL, "#0000FF"), (ILL, "#FF0000"));
POP_POPULATION(person, DUAL(health, state), DUAL(f32, opinion), PLAIN(u32, ill_contacts),
               PLAIN(i8, small), PLAIN(i64, large), PLAIN(u16, age));
POP_GRAPH(ties, person, PLAIN(f32, weight, .initial = 0.5));

POP_KERNEL(talk, person, DRAWS(infect, recover, noise, luck)) {
    POP_FOR_IN_NEIGHBORS (ties, other) {
        float weight = pop_of(ties_weight, pop_edge(other));
        me.opinion += 0.1f * weight * (pop_of(person_opinion, other) - me.opinion);
        float chance = p->beta * pop_lookup(p->mixing, slot % 2, other % 2);
        if (pop_of(person_state, other) == ILL && pop_chance(pop_nth(draw.infect, other), chance))
            me.state = ILL;
    }
    if (pop_chance(draw.recover, 0.3f))
        me.state = WELL;
    me.opinion += pop_normal(draw.noise, g->mood, 0.1f);
    me.large -= (int64_t)pop_poisson(draw.luck, 40.0f) * 1000000007 + me.ill_contacts;
    me.small = (int64_t)tick == p->wrap_at && slot >= 700 ? 200 : -(int32_t)pop_in_degree(ties);
    me.age++;
}

POP_KERNEL(fade, ties, DRAWS(shake), WHERE(me.weight < 0.9f)) {
    me.weight = pop_sqrt(me.weight) * pop_between(draw.shake, 0.5f, 1.0f);
}

POP_KERNEL(paint, person, WHERE(p->paint_badly)) {
    me.age++;
}

#ifdef POP_HOST
POP_INIT {
    pop_graph_random(sim, ties, 3 * (uint64_t)p->num_agents);
    pop_set_some(sim, person_state, ILL, 50, pop_stream_named(sim, "first"));
}

POP_STEP {
    pop_stream *stream = pop_stream_named(sim, "churn");
    pop_graph_set_directed(sim, ties, p->directed);
    for (int i = 0; pop_tick(sim) % 3 == 2 && i < 40; i++) {
        uint32_t parent = pop_pick(sim, person, stream),
                 child = pop_spawn_child(sim, person, parent);
        pop_graph_add_edge(sim, ties, parent, child);
        if (i % 2)
            pop_retire(sim, person, pop_pick(sim, person, stream));
    }
    g->mood = pop_tick(sim) % 4 ? g->mood : (float)pop_mean(sim, person_opinion) / 8;
    pop_count_neighbors(sim, ties, person_state, ILL, person_ill_contacts);
    pop_run(sim, talk);
    pop_run(sim, fade);
}

POP_ACTION(cure, "Cure all") {
    pop_fill(sim, person_state, WELL);
    pop_set(sim, person_state, pop_pick(sim, person, pop_stream_named(sim, "one")), ILL);
}

POP_PREPARE_VIEW {
    pop_run(sim, paint);
}

POP_STATS(SCALAR(ill, "Ill"), SCALAR(lonely, "Lonely"), SCALAR(one_tie, "One tie"),
          SCALAR(opinion, "Opinion"), SCALAR(large, "Large"), SCALAR(small, "Small"),
          SCALAR(weight, "Weight"), HISTOGRAM(ages, "Ages", 7, 1, 12)) {
    out->ill = pop_count(sim, person_state, ILL);
    out->lonely = pop_count(sim, person_ill_contacts, 0);
    out->one_tie = pop_count(sim, person_small, -1);
    out->opinion = pop_mean(sim, person_opinion);
    out->large = pop_sum(sim, person_large);
    out->small = pop_sum(sim, person_small);
    out->weight = pop_sum(sim, ties_weight);
    pop_histogram(sim, person_age, out->ages);
}
#endif
