/* A herd whose members are born, age and die. "populace run FILE --params" lists what can be set,
 * and "populace check FILE" tests the model after a change. */
#include <populace/model.h>

/* Code reads a parameter as p->id, and a global, which the model keeps for itself, as g->id. */
// clang-format off
POP_MODEL(my_model, "my_model", "A herd grows until crowding balances its births.",
    AGENTS(animal, 200),
    INT(capacity, "Herd size at which births stop", 5000, 1, 10000000),
    CHANCE(birth_chance, "Chance of giving birth, per tick", 0.15),
    CHANCE(death_chance, "Chance of dying, per tick", 0.03),
    GLOBAL(f32, room));
// clang-format on

/* Each agent has one value in each lane. It starts at 0, which is the first state. */
POP_STATES(outcome, (GRAZING, "#2DC79A"), (CALVING, "#F5D02E"), (DYING, "#E43748"));
POP_POPULATION(animal, PLAIN(outcome, fate), PLAIN(u32, age));

/* A kernel is what one agent, `me`, does. DRAWS names its random draws, each good for one use in a
 * turn. It changes only `me`, so births and deaths are left to the step. */
POP_KERNEL(live, animal, DRAWS(die, breed)) {
    me.age += 1;
    if (pop_chance(draw.die, p->death_chance))
        me.fate = DYING;
    else
        me.fate = pop_chance(draw.breed, p->birth_chance * g->room) ? CALVING : GRAZING;
}

/* The rest is ordinary C, which sees the whole simulation as `sim`. */
#ifdef POP_HOST
POP_STEP {
    g->room = pop_max(0, 1 - (float)pop_size(sim, animal) / (float)p->capacity);
    pop_run(sim, live);
    for (uint32_t slot = 0; slot < pop_slots(sim, animal); slot++) {
        if (!pop_alive(sim, animal, slot))
            continue;
        int64_t fate = pop_get(sim, animal_fate, slot);
        if (fate == CALVING)
            pop_spawn_child(sim, animal, slot);
        else if (fate == DYING)
            pop_retire(sim, animal, slot);
    }
}

/* --act cull@50 runs this at tick 50. */
POP_ACTION(cull, "Remove half of the herd") {
    pop_stream *stream = pop_stream_named(sim, "cull");
    for (uint32_t left = pop_size(sim, animal) / 2; left > 0; left--)
        pop_retire(sim, animal, pop_pick(sim, animal, stream));
}

POP_STATS(SCALAR(herd, "Herd"), SCALAR(births, "Births"), SCALAR(mean_age, "Mean age")) {
    out->herd = pop_size(sim, animal);
    out->births = pop_count(sim, animal_fate, CALVING);
    out->mean_age = pop_mean(sim, animal_age);
}
#endif
