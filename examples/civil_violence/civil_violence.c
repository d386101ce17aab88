/* Epstein's civil violence (2002), model I: citizens rebel, and the police arrest them.
 *
 *   populace run civil_violence.c --steps 300 --chart
 *   populace run civil_violence.c --steps 1000 --stop 'active > 150' --picture outburst.png
 *
 * As in most replications, the ratio of police to rebels is rounded down, without which there are
 * no outbursts. A prisoner leaves the grid, and returns near the place of the arrest. */
#include <populace/model.h>

// clang-format off
POP_MODEL(civil_violence, "Civil Violence",
    "Citizens rebel when their grievance outweighs the risk of arrest that they see around them.",
    GRID(40, 40),
    AGENTS(person, 1184),
    CHANCE(police, "Share who are police", 0.054, .reload = true),
    CHANCE(legitimacy, "Legitimacy of the regime", 0.82),
    REAL(threshold, "Net grievance at which a citizen rebels", 0.1, 0, 1),
    INT(vision, "Cells seen in each direction", 7, 1, 20),
    INT(longest_term, "Longest jail term", 30, 0, 1000));
// clang-format on

POP_STATES(role, (NOBODY, "#20242C"), (QUIET, "#3D7EC9"), (ACTIVE, "#E43748"), (COP, "#F2F2F2"),
           (JAILED, "#808080"));
POP_GRID(town, POP_TORUS, PLAIN(role, holds), PLAIN(u32, occupant));
POP_POPULATION(person, PLAIN(role, role), PLACE(town, cell), PLAIN(f32, hardship),
               PLAIN(f32, caution), PLAIN(u16, term));

POP_KERNEL(enrol, person, DRAWS(cop, hardship, caution)) {
    me.role = pop_chance(draw.cop, p->police) ? COP : QUIET;
    me.hardship = pop_uniform(draw.hardship);
    me.caution = pop_uniform(draw.caution);
}

#ifdef POP_HOST
static void stand(pop_sim *sim, uint32_t who, int64_t role, uint32_t cell) {
    pop_set(sim, person_role, who, role);
    pop_set(sim, person_cell, who, cell);
    pop_set(sim, town_holds, cell, role);
    pop_set(sim, town_occupant, cell, who);
}

static bool rebels(pop_sim *sim, const pop_params *p, uint32_t who, uint32_t cell) {
    float grievance = pop_get_real(sim, person_hardship, who) * (1 - p->legitimacy);
    if (grievance <= p->threshold)
        return false;
    uint32_t cops = pop_grid_count_near(sim, town_holds, COP, cell, POP_MOORE, p->vision);
    uint32_t actives = pop_grid_count_near(sim, town_holds, ACTIVE, cell, POP_MOORE, p->vision);
    uint32_t ratio = cops / (actives + 1);
    float risk = 1 - pop_exp(-2.3f * (float)ratio);
    return grievance - pop_get_real(sim, person_caution, who) * risk > p->threshold;
}

static void arrest(pop_sim *sim, uint32_t cell, int32_t term) {
    uint32_t suspect = pop_get(sim, town_occupant, cell);
    pop_set(sim, person_role, suspect, JAILED);
    pop_set(sim, person_term, suspect, term);
    pop_set(sim, town_holds, cell, NOBODY);
}

POP_INIT {
    pop_run(sim, enrol);
    pop_place_apart(sim, person_cell, pop_stream_named(sim, "places"));
    for (uint32_t who = 0; who < pop_size(sim, person); who++)
        stand(sim, who, pop_get(sim, person_role, who), pop_get(sim, person_cell, who));
}

POP_STEP {
    POP_FOR_TURNS (sim, person, who, DRAWS(move, suspect, term)) {
        int64_t role = pop_get(sim, person_role, who);
        if (role == JAILED && pop_get(sim, person_term, who) > 0) {
            pop_add(sim, person_term, who, -1);
            continue;
        }
        uint32_t from = pop_get(sim, person_cell, who);
        uint32_t to =
            pop_grid_pick_near(sim, town_holds, NOBODY, from, POP_MOORE, p->vision, draw.move);
        if (role != JAILED)
            pop_set(sim, town_holds, from, NOBODY);
        else if (to == POP_NONE)
            continue;
        to = to == POP_NONE ? from : to;
        if (role == COP) {
            uint32_t seen =
                pop_grid_pick_near(sim, town_holds, ACTIVE, to, POP_MOORE, p->vision, draw.suspect);
            if (seen != POP_NONE)
                arrest(sim, seen, pop_integer(draw.term, 0, p->longest_term));
        } else {
            role = rebels(sim, p, who, to) ? ACTIVE : QUIET;
        }
        stand(sim, who, role, to);
    }
}

POP_STATS(SCALAR(active, "Rebels"), SCALAR(jailed, "Prisoners")) {
    out->active = pop_count(sim, person_role, ACTIVE);
    out->jailed = pop_count(sim, person_role, JAILED);
}
#endif
