#include <populace/model.h>

// clang-format off
POP_MODEL(contact_seir, "SEIR on Contacts",
    "An infection passes along weighted contacts, static or timed, within and between groups. "
    "It records who infected whom.",
    AGENTS(person, 5000),
    REAL(tick_seconds, "Length of a tick (seconds)", 86400, 0.001, 1e9, .reload = true),
    REAL(transmission_rate, "Transmissions per day of contact", 0.12, 0, 1e9, .step = 0.005),
    REAL(between_groups, "Relative rate between groups", 0.5, 0, 100, .step = 0.05),
    REAL(latent_days, "Mean latent stay (days)", 3, 0, 1e6, .step = 0.5),
    REAL(latent_shape, "Its gamma shape", 4, 0.01, 1e6, .step = 1),
    REAL(infectious_days, "Mean infectious stay (days)", 6, 0, 1e6, .step = 0.5),
    REAL(infectious_shape, "Its gamma shape", 4, 0.01, 1e6, .step = 1),
    INT(index_cases, "Index cases, chosen at random", 10, 0, POP_MAX_ROWS),
    INT(index_case, "Or the id of the only one (-1: none)", -1, -1, POP_MAX_ROWS),
    CHANCE(vaccine_coverage, "Vaccine coverage", 0.6),
    CHANCE(vaccine_efficacy, "Vaccine efficacy", 0.9),
    CHANCE(isolation_coverage, "Cases that isolate", 0.7),
    INT(target_group, "Group to vaccinate or isolate (-1: all)", -1, -1, 65535),
    CHOICE(network, "Generated network", 0, ("Nearby", "Random"), .reload = true),
    REAL(mean_degree, "Its mean degree", 10, 0, 1000, .reload = true, .step = 1),
    INT(groups, "Its groups", 4, 1, 65535, .reload = true),
    GLOBAL(i32, now), GLOBAL(u8, isolating));
// clang-format on

POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (EXPOSED, "#FFB13B"), (INFECTIOUS, "#E43748"),
           (ISOLATED, "#B05CE6"), (RECOVERED, "#808080"), (VACCINATED, "#2DA36B"));
POP_STATES(passage, (CONTACT, "#8C96A040"), (TRANSMISSION, "#FF8A70E0"));
POP_POPULATION(person, PLAIN(health, state), PLAIN(u16, group), REF(person, infector),
               PLAIN(i32, infected_at, .initial = -1), PLAIN(i32, ticks_left), VIEW(f32, x),
               VIEW(f32, y));
POP_GRAPH(contacts, person, PLAIN(f32, weight, .initial = 1), VIEW(passage, passage));
POP_LOG(infection, AGENT(person, person), REF(person, infector), PLAIN(u16, group));
POP_LOG(change, AGENT(person, person), PLAIN(u16, group), PLAIN(health, state));

#define IS_ILL (me.state >= EXPOSED && me.state <= ISOLATED)
#define IS_TARGET (p->target_group < 0 || me.group == p->target_group)

/* Rounding at random keeps the mean, however long a tick is. */
POP_INLINE int32_t stay(const pop_params *p, int32_t state, pop_draw length, pop_draw rounding) {
    float shape = state == EXPOSED ? p->latent_shape : p->infectious_shape;
    float mean = state == EXPOSED ? p->latent_days : p->infectious_days;
    float ticks = pop_min(pop_gamma(length, shape, mean / shape) * 86400 / p->tick_seconds, 2e9f);
    return (int32_t)ticks + pop_chance(rounding, ticks - pop_floor(ticks));
}

POP_KERNEL(fall_ill, person, DRAWS(length, rounding), WHERE(IS_ILL &&me.infected_at < 0)) {
    me.infected_at = g->now;
    me.ticks_left = stay(p, me.state, draw.length, draw.rounding);
    pop_emit(infection, slot, me.infector, me.group);
}

POP_KERNEL(count_down, person, WHERE(me.ticks_left > 0)) {
    me.ticks_left--;
}

POP_KERNEL(progress, person, DRAWS(length, rounding, comply), WHERE(IS_ILL &&me.ticks_left <= 0)) {
    if (me.state == EXPOSED) {
        bool isolates = g->isolating && IS_TARGET && pop_chance(draw.comply, p->isolation_coverage);
        me.state = isolates ? ISOLATED : INFECTIOUS;
        me.ticks_left = stay(p, me.state, draw.length, draw.rounding);
        pop_emit(change, slot, me.group, me.state);
    }
    if (me.ticks_left <= 0) {
        me.state = RECOVERED;
        pop_emit(change, slot, me.group, me.state);
    }
}

POP_KERNEL(inject, person, DRAWS(protect), WHERE(me.state == SUSCEPTIBLE && IS_TARGET)) {
    if (pop_chance(draw.protect, p->vaccine_coverage * p->vaccine_efficacy)) {
        me.state = VACCINATED;
        pop_emit(change, slot, me.group, me.state);
    }
}

POP_KERNEL(send_home, person, DRAWS(comply), WHERE(me.state == INFECTIOUS && IS_TARGET)) {
    if (pop_chance(draw.comply, p->isolation_coverage)) {
        me.state = ISOLATED;
        pop_emit(change, slot, me.group, me.state);
    }
}

/* Generated groups are districts, from west to east. */
POP_KERNEL(settle, person, DRAWS(x, y)) {
    float east = pop_uniform(draw.x);
    me.x = 1000 * east;
    me.y = 1000 * pop_uniform(draw.y);
    me.group = (int32_t)(east * (float)p->groups);
}

POP_KERNEL(weigh, contacts, DRAWS(weight)) {
    me.weight = pop_exponential(draw.weight, 1);
}

POP_KERNEL(shade, contacts) {
    bool passed = pop_of(person_infector, me.target) == pop_ref(person, me.source) ||
                  pop_of(person_infector, me.source) == pop_ref(person, me.target);
    me.passage = passed ? TRANSMISSION : CONTACT;
}

#ifdef POP_HOST
static void infect_index_cases(pop_sim *sim, const pop_params *p) {
    for (int32_t i = 0; i < (p->index_case < 0 ? p->index_cases : 1); i++) {
        uint32_t who = POP_NONE;
        if (p->index_case < 0)
            pop_pick_some_where(sim, person_state, SUSCEPTIBLE, 1, &who,
                                pop_stream_named(sim, "index cases"));
        else
            who = pop_find_agent(sim, person, p->index_case);
        if (who == POP_NONE && p->index_case >= 0)
            pop_fail(sim, "index_case is %d, and nobody has that id", p->index_case);
        if (who == POP_NONE || pop_get(sim, person_state, who) != SUSCEPTIBLE)
            break;
        pop_set(sim, person_state, who, INFECTIOUS);
    }
}

POP_INIT {
    uint32_t people = pop_size(sim, person);
    float others = (float)(people - 1);
    if (!pop_graph_given(sim, contacts)) {
        if (p->network == 0 && (pop_lane_given(sim, person_x) || pop_lane_given(sim, person_y)))
            pop_fail(sim, "with given positions, give a network too, or set network=Random");
        pop_run(sim, settle);
        if (p->network == 0)
            pop_graph_geometric(sim, contacts, person_x, person_y,
                                pop_geometric_radius(1000, 1000, people, p->mean_degree));
        else
            pop_graph_random_pairs(sim, contacts,
                                   p->mean_degree < others ? p->mean_degree / others : 1);
        pop_run(sim, weigh);
    }
    if (!pop_lane_given(sim, person_state))
        infect_index_cases(sim, p);
    else if (p->index_case >= 0)
        pop_fail(sim, "the states are given, so leave index_case out, or set it later and act "
                      "with introduce");
    pop_run(sim, fall_ill);
}

POP_STEP {
    g->now++;
    const pop_transmission spread = {.graph = contacts,
                                     .state = person_state,
                                     .from = INFECTIOUS,
                                     .to = SUSCEPTIBLE,
                                     .becomes = EXPOSED,
                                     .rate = p->transmission_rate * (p->tick_seconds / 86400),
                                     .weights = &contacts_weight,
                                     .groups = &person_group,
                                     .between_groups = p->between_groups,
                                     .infectors = &person_infector};
    pop_transmit(sim, &spread, pop_stream_named(sim, "spread"));
    pop_run(sim, count_down);
    pop_run(sim, fall_ill);
    pop_run(sim, progress);
}

POP_ACTION(vaccinate, "Vaccinate") {
    pop_run(sim, inject);
}

POP_ACTION(isolate, "Isolate cases from now on") {
    g->isolating = true;
    pop_run(sim, send_home);
}

POP_ACTION(relax, "Stop isolating new cases") {
    g->isolating = false;
}

POP_ACTION(introduce, "Introduce index cases") {
    infect_index_cases(sim, p);
    pop_run(sim, fall_ill);
}

POP_PREPARE_VIEW {
    pop_run(sim, shade);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(exposed, "Exposed"),
          SCALAR(infectious, "Infectious"), SCALAR(isolated, "Isolated"),
          SCALAR(recovered, "Recovered"), SCALAR(vaccinated, "Protected by the vaccine"),
          SCALAR(incidence, "Infected in this tick"), SCALAR(cases, "Infected so far")) {
    out->susceptible = pop_count(sim, person_state, SUSCEPTIBLE);
    out->exposed = pop_count(sim, person_state, EXPOSED);
    out->infectious = pop_count(sim, person_state, INFECTIOUS);
    out->isolated = pop_count(sim, person_state, ISOLATED);
    out->recovered = pop_count(sim, person_state, RECOVERED);
    out->vaccinated = pop_count(sim, person_state, VACCINATED);
    out->incidence = pop_count(sim, person_infected_at, g->now);
    out->cases = pop_size(sim, person) - pop_count(sim, person_infected_at, -1);
}
#endif
