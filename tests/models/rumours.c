/* Every way to report an event and every factor of pop_transmit, among births and deaths. */
#include <populace/model.h>

POP_MODEL(rumours, "Rumours", "For tests.", AGENTS(person, 3000), INT(fault, "Fault", 0, 0, 3),
          REAL(rate, "Rate", 0.2, -1, 1000), BOOL(directed, "Directed", false),
          BOOL(churn, "Births and deaths", true));

POP_STATES(stance, (UNAWARE, "#007AF5"), (TELLING, "#E43748"), (HEARD, "#808080"));
POP_POPULATION(person, PLAIN(stance, stance), PLAIN(i32, club), PLAIN(f32, voice, .initial = 1),
               PLAIN(f32, ear, .initial = 1), REF(person, teller), PLAIN(u32, tellers));
POP_GRAPH(ties, person, PLAIN(f32, weight, .initial = 1));
POP_LOG(told, AGENT(person, who), REF(person, teller), PLAIN(f32, ear));
POP_LOG(greeted, AGENT(person, who), AGENT(person, whom), PLAIN(stance, event), PLAIN(i8, nth));

POP_KERNEL(differ, person, DRAWS(club, voice, ear)) {
    me.club = pop_integer(draw.club, -1, 1);
    me.voice = 2 * pop_uniform(draw.voice);
    me.ear = 2 * pop_uniform(draw.ear);
}

POP_KERNEL(take_up, person, DRAWS(tire)) {
    if (me.stance == HEARD) {
        pop_emit(told, slot, p->fault == 1 ? (POP_REF(person))(int64_t)(slot + 7) : me.teller,
                 me.ear);
        me.stance = TELLING;
    } else if (pop_chance(draw.tire, 0.2f)) {
        me.stance = UNAWARE;
    }
}

POP_KERNEL(greet, person, WHERE(me.stance == TELLING)) {
    int32_t nth = p->fault == 2 ? 128 : 0;
    POP_FOR_OUT_NEIGHBORS (ties, other) {
        pop_emit(greeted, slot, other, me.stance, nth--);
    }
}

#ifdef POP_HOST
POP_INIT {
    pop_graph_random(sim, ties, 3 * (uint64_t)pop_size(sim, person));
    pop_run(sim, differ);
    pop_set_some(sim, person_stance, TELLING, pop_size(sim, person) / 3,
                 pop_stream_named(sim, "first"));
    pop_emit_event(sim, told, 0, POP_NOBODY, 0.1f);
}

POP_STEP {
    pop_graph_set_directed(sim, ties, p->directed);
    pop_count_neighbors(sim, ties, person_stance, TELLING, person_tellers);
    const pop_transmission talk = {ties,        person_stance, TELLING,      UNAWARE,
                                   HEARD,       p->rate,       &ties_weight, &person_voice,
                                   &person_ear, &person_club,  0.25f,        &person_teller};
    pop_transmit(sim, &talk, pop_stream_named(sim, "talk"));
    pop_run(sim, take_up);
    pop_run(sim, greet);
    if (p->fault == 3)
        pop_emit_event(sim, greeted, 0, 0, 3, 0);
    if (p->churn) {
        pop_retire(sim, person, pop_pick(sim, person, pop_stream_named(sim, "death")));
        uint32_t born = pop_spawn(sim, person);
        pop_set(sim, person_stance, born, TELLING);
        pop_graph_add_edge(sim, ties, born,
                           pop_pick_other(sim, person, &born, 1, pop_stream_named(sim, "tie")));
        pop_emit_event(sim, greeted, born, POP_NONE, TELLING, 1);
    }
}

POP_STATS(SCALAR(telling, "Telling")) {
    out->telling = pop_count(sim, person_stance, TELLING);
}
#endif
