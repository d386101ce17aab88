#include <populace/model.h>

enum { MOST_MEMBERS = 8, LONG_SERVICE = 20000 };

// clang-format off
POP_MODEL(team_assembly, "Team Assembly",
    "Teams of newcomers and incumbents form, and leave a network of collaborators behind. "
    "After Guimera, Uzzi, Spiro and Amaral (2005).",
    AGENTS(person, 4),
    WORLD(100, 100),
    INT(team_size, "Team size", 4, 3, MOST_MEMBERS),
    INT(max_downtime, "Max downtime", 40, 7, 1000000),
    CHANCE(p, "Incumbent chance", 0.4, .step = 0.01),
    CHANCE(q, "Collaborator chance", 0.65, .step = 0.01),
    GLOBAL(u32, next_due),
    GLOBAL(u32, corners), GLOBALS(f32, corner_x, MOST_MEMBERS), GLOBALS(f32, corner_y, MOST_MEMBERS));

POP_STATES(part, (NEWCOMER, "#007AF5"), (INCUMBENT, "#F5D02E"), (IDLE, "#8C8C8C"));
POP_STATES(history, (INCUMBENTS, "#EDD531C0"), (MIXED, "#2DC79AC0"), (NEWCOMERS, "#3B82F6C0"),
                    (REPEAT, "#E43748C0"));
// clang-format on
POP_POPULATION(person, PLAIN(u32, born), PLAIN(u32, last), VIEW(part, role), VIEW(f32, x),
               VIEW(f32, y));
POP_GRAPH(ties, person, PLAIN(history, kind));
/* Everyone who joined a team, oldest first, so that finding who is due takes no scan. */
POP_LIST(service, PLAIN(u32, who), PLAIN(u32, when));

POP_KERNEL(show_roles, person) {
    me.role = me.last != tick ? IDLE : me.born == me.last ? NEWCOMER : INCUMBENT;
}

#ifdef POP_HOST
POP_LAYOUT(ties, .spring = 0.18f, .length = 0, .saturation = 5);

/* Puts a team's newcomers, a bit for each, on the corners of a polygon. It is only for show. */
static void place(pop_sim *sim, const pop_params *p, pop_globals *g, const uint32_t *team,
                  uint32_t newcomers, uint32_t size, float x, float y) {
    for (uint32_t i = 0; g->corners != size && i < size; i++) {
        g->corner_x[i] = pop_sin(2 * POP_PI * (float)i / (float)size);
        g->corner_y[i] = -pop_cos(2 * POP_PI * (float)i / (float)size);
    }
    g->corners = size;
    float width = p->world_width, height = p->world_height;
    float radius = pop_min(1.75f / 101 * pop_min(width, height),
                           pop_sqrt(width * height / (float)pop_size(sim, person)) / 2);
    for (; newcomers; newcomers &= newcomers - 1) {
        int i = __builtin_ctz(newcomers);
        pop_set_real(sim, person_x, team[i], pop_clamp(x + radius * g->corner_x[i], 0, width));
        pop_set_real(sim, person_y, team[i], pop_clamp(y + radius * g->corner_y[i], 0, height));
    }
}

POP_INLINE void enlist(pop_sim *sim, uint32_t who, int64_t when) {
    uint32_t entry = pop_list_push(sim, service);
    pop_set(sim, service_who, entry, who);
    pop_set(sim, service_when, entry, when);
}

POP_INIT {
    uint32_t count = pop_size(sim, person), size = (uint32_t)p->team_size;
    uint32_t groups = (count + size - 1) / size, columns = 1;
    while (columns * columns < groups)
        columns++;
    uint32_t rows = (groups + columns - 1) / columns;
    for (uint32_t group = 0; group < groups && !pop_failed(sim); group++) {
        uint32_t team[MOST_MEMBERS], members = 0, row = group / columns, column = group % columns;
        for (; members < size && group * size + members < count; members++)
            team[members] = group * size + members;
        if (!pop_graph_given(sim, ties))
            pop_graph_join_group(sim, ties, team, members, NULL);
        place(sim, p, g, team, (1u << members) - 1, members,
              ((float)column + 0.5f) * p->world_width / (float)columns,
              ((float)row + 0.5f) * p->world_height / (float)rows);
    }
}

/* The person of an entry, unless they have been on a team since. */
POP_INLINE uint32_t idle_since(pop_sim *sim, uint32_t entry, int64_t when) {
    uint32_t who = (uint32_t)pop_get(sim, service_who, entry);
    return pop_get(sim, person_last, who) == when ? who : POP_NONE;
}

/* A long list's people are out of the cache. This changes no result. */
static void look_ahead(pop_sim *sim, uint32_t entry) {
    pop_prefetch_value(sim, person_last, (uint32_t)pop_get(sim, service_who, entry + 8));
    pop_prefetch(sim, person, idle_since(sim, entry, pop_get(sim, service_when, entry)));
}

static void retire_idle(pop_sim *sim, const pop_params *p, pop_globals *g, int64_t now) {
    const uint32_t length = pop_list_length(sim, service);
    const int64_t cutoff = now - p->max_downtime;
    uint32_t due = g->next_due;
    for (; cutoff > 1 && due < length; due++) {
        int64_t when = pop_get(sim, service_when, due);
        if (when >= cutoff)
            break;
        if (length - due > LONG_SERVICE)
            look_ahead(sim, due + 2 * POP_PREFETCH_LEAD);
        uint32_t who = idle_since(sim, due, when);
        if (who != POP_NONE)
            pop_retire(sim, person, who);
    }
    g->next_due = due > length / 2 ? 0 : due;
    pop_list_remove(sim, service, 0, due - g->next_due);
}

POP_STEP {
    int64_t now = (int64_t)pop_tick(sim) + 1;
    for (uint32_t who = 0; now == 1 && who < pop_slots(sim, person); who++)
        if (pop_alive(sim, person, who))
            enlist(sim, who, 0);

    pop_stream *stream = pop_stream_named(sim, "team");
    uint32_t team[MOST_MEMBERS], size = (uint32_t)p->team_size, host = POP_NONE;
    uint32_t newcomers = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t who = POP_NONE;
        if (pop_chance(pop_next(stream), p->p)) {
            if (pop_chance(pop_next(stream), p->q))
                who = pop_graph_pick_neighbor(sim, ties, team, i, stream);
            if (who == POP_NONE)
                who = pop_pick_other(sim, person, team, i, stream);
        }
        host = host == POP_NONE ? who : host;
        if (who == POP_NONE) {
            newcomers |= 1u << i;
            who = pop_spawn(sim, person);
            pop_set(sim, person_born, who, now);
        }
        pop_set(sim, person_last, who, now);
        enlist(sim, who, now);
        team[i] = who;
    }

    float x = host == POP_NONE ? p->world_width / 2 : pop_get_real(sim, person_x, host);
    float y = host == POP_NONE ? p->world_height / 2 : pop_get_real(sim, person_y, host);
    place(sim, p, g, team, newcomers, size, x, y);
    uint32_t links[MOST_MEMBERS * MOST_MEMBERS / 2], *link = links,
                                                     older = pop_graph_edge_count(sim, ties);
    pop_graph_join_group(sim, ties, team, size, links);
    for (uint32_t i = 1; i < size; i++)
        for (uint32_t j = 0; j < i; j++, link++) {
            uint32_t kind = INCUMBENTS + (newcomers >> i & 1) + (newcomers >> j & 1);
            pop_set(sim, ties_kind, *link, *link < older ? REPEAT : kind);
        }
    retire_idle(sim, p, g, now);
}

POP_PREPARE_VIEW {
    pop_run(sim, show_roles);
}

POP_STATS(SCALAR(newcomer_newcomer_links, "Newcomer-Newcomer Links"),
          SCALAR(newcomer_incumbent_links, "Newcomer-Incumbent Links"),
          SCALAR(incumbent_incumbent_links, "Incumbent-Incumbent Links"),
          SCALAR(previous_collaborator_links, "Previous Collaborator Links"),
          SCALAR(giant_component_share, "Giant Component Share"),
          SCALAR(mean_component_size, "Mean Component Size")) {
    pop_components components = pop_graph_components(sim, ties);
    double living = pop_size(sim, person);
    out->newcomer_newcomer_links = pop_count(sim, ties_kind, NEWCOMERS);
    out->newcomer_incumbent_links = pop_count(sim, ties_kind, MIXED);
    out->incumbent_incumbent_links = pop_count(sim, ties_kind, INCUMBENTS);
    out->previous_collaborator_links = pop_count(sim, ties_kind, REPEAT);
    out->giant_component_share = components.count ? components.largest / living : 0;
    out->mean_component_size = components.count ? living / components.count : 0;
}
#endif
