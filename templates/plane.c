/* Walkers who infect those near them. "populace run FILE --params" lists what can be set,
 * "populace run FILE --picture out.png" draws them, and "populace check FILE" tests the model. */
#include <populace/model.h>

/* Code reads a parameter as p->id. */
// clang-format off
POP_MODEL(my_model, "my_model", "An illness spreads among walkers who come close.",
    AGENTS(walker, 2000),
    WORLD(300, 200),
    REAL(speed, "Distance walked, per tick", 1, 0, 50),
    REAL(reach, "Distance over which it spreads", 4, 0, 100),
    CHANCE(infection_chance, "Chance of infecting a neighbour, per tick", 0.1),
    CHANCE(recovery_chance, "Chance of recovering, per tick", 0.03));
// clang-format on

/* Walkers bounce off the edges. POP_TORUS would wrap them round, and POP_BOUNDED stop them. */
POP_PLANE(POP_REFLECTING);

/* The lanes x and y put a population on the plane. Every lane starts at 0, the first state. */
POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (RECOVERED, "#808080"));
POP_POPULATION(walker, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, heading), PLAIN(health, state));

/* A kernel is what one agent, `me`, does. DRAWS names its random draws. */
POP_KERNEL(place, walker, DRAWS(x, y, heading)) {
    pop_move(p->world_width * pop_uniform(draw.x), p->world_height * pop_uniform(draw.y));
    me.heading = 2 * POP_PI * pop_uniform(draw.heading);
}

POP_KERNEL(walk, walker, DRAWS(turn, recover)) {
    me.heading += pop_between(draw.turn, -0.3f, 0.3f);
    pop_forward(me.heading, p->speed);
    if (me.state == INFECTED && pop_chance(draw.recover, p->recovery_chance))
        me.state = RECOVERED;
}

/* A pair kernel runs for each `other` within a radius of `me`, and also sees dx, dy and squared.
 * WHERE and AMONG say who takes part on each side. Each pair has draws of its own. */
POP_PAIR_KERNEL(catch_it, walker, walker, p->reach, DRAWS(infect), WHERE(me.state == SUSCEPTIBLE),
                AMONG(other.state == INFECTED)) {
    if (pop_chance(draw.infect, p->infection_chance))
        me.state = INFECTED;
}

/* The rest is ordinary C, which sees the whole simulation as `sim`. */
#ifdef POP_HOST
POP_INIT {
    pop_run(sim, place);
    pop_nearby first =
        pop_nearest_to_point(sim, p->world_width / 2, p->world_height / 2, walker, 10);
    for (size_t i = 0; i < first.count; i++)
        pop_set(sim, walker_state, first.items[i].slot, INFECTED);
}

POP_STEP {
    pop_run(sim, walk);
    pop_run(sim, catch_it);
}

POP_STATS(SCALAR(susceptible, "Susceptible"), SCALAR(infected, "Infected"),
          SCALAR(recovered, "Recovered")) {
    out->susceptible = pop_count(sim, walker_state, SUSCEPTIBLE);
    out->infected = pop_count(sim, walker_state, INFECTED);
    out->recovered = pop_count(sim, walker_state, RECOVERED);
}
#endif
