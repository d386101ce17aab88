#include <populace/model.h>

// clang-format off
POP_MODEL(plane_jobs, "Plane Jobs", "Each step is one job on agents that jostle in the plane.",
    AGENTS(dot, 1000),
    WORLD(1000, 1000),
    REAL(patch, "Side of the corner that they start in", 1000, 0, 1e9, .reload = true),
    CHOICE(job, "Job", 0, ("pairs", "near", "nearest", "list")));
// clang-format on

POP_PLANE(POP_TORUS);
POP_POPULATION(dot, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, found));

POP_KERNEL(place, dot, DRAWS(x, y)) {
    pop_move(pop_min(p->patch, p->world_width) * pop_uniform(draw.x),
             pop_min(p->patch, p->world_height) * pop_uniform(draw.y));
}

POP_KERNEL(jostle, dot, DRAWS(x)) {
    pop_move(0.01f * pop_uniform(draw.x), 0);
}

POP_PAIR_KERNEL(meet, dot, dot, 1, SUMS(others)) {
    sum->others += 1;
}

POP_AFTER_PAIRS(meet) {
    me.found = sum->others;
}

#ifdef POP_HOST
enum { PAIRS, NEAR, NEAREST, LIST };

POP_INIT {
    pop_run(sim, place);
}

POP_STEP {
    pop_run(sim, jostle);
    if (p->job == PAIRS)
        pop_run(sim, meet);
    else if (p->job == LIST)
        pop_set_real(sim, dot_found, 0, (float)pop_pairs_within(sim, dot, dot, 1).count);
    else
        for (uint32_t who = 0; who < pop_slots(sim, dot); who++) {
            pop_nearby found = p->job == NEAR ? pop_near_agent(sim, dot, who, dot, 1)
                                              : pop_nearest_to_agent(sim, dot, who, dot, 3);
            pop_set_real(sim, dot_found, who, (float)found.count);
        }
}
#endif
