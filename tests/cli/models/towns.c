/* Person i lives in town i % 4. On the second tick towns die, in the way that `fate` names. */
#include <populace/model.h>

POP_MODEL(towns, "Towns", "Places that die", AGENTS(town, 4), SIZE(person, people, "People", 8),
          INT(fate, "Fate", 0, 0, 9));
POP_POPULATION(town, PLAIN(u32, residents), PLAIN(u8, doomed), PLAIN(u8, young), PLAIN(u8, age));
POP_POPULATION(person, PLACE(town, at), PLAIN(i32, age), PLAIN(u8, lost));

POP_KERNEL(settle, person) {
    me.at = slot % 4;
}

POP_KERNEL(look, person) {
    me.lost = me.at == POP_NONE;
}

#ifdef POP_HOST
enum { LIVE, DIE, REPLACE, DIE_IN_BULK, REPLACE_IN_BULK, MISMATCH, COVERED, ASTRAY };

POP_INIT {
    pop_run(sim, settle);
}

static void meet_fate(pop_sim *sim, int64_t fate) {
    for (uint32_t slot = 1; slot < 4; slot += 2)
        if (fate == DIE_IN_BULK)
            pop_set(sim, town_doomed, slot, 1);
        else if (fate >= DIE && fate <= REPLACE_IN_BULK)
            pop_retire(sim, town, slot);
    if (fate == DIE_IN_BULK)
        pop_retire_where(sim, town_doomed, 1);
    if (fate == REPLACE)
        pop_set(sim, person_at, 0, pop_spawn(sim, town));
    if (fate >= REPLACE_IN_BULK)
        pop_set(sim, town_young, 0, 1);
    if (fate == REPLACE_IN_BULK)
        pop_spawn_where(sim, town_young, town, POP_LIKE_PARENT);
    if (fate == MISMATCH)
        pop_spawn_where(sim, town_young, person, POP_LIKE_PARENT);
    if (fate >= COVERED)
        pop_spawn_where(sim, town_young, person,
                        POP_BORN_WITH({person_age, 5}, {person_at, fate == ASTRAY ? 4 : 3}));
}

POP_STEP {
    if (pop_tick(sim) == 1)
        meet_fate(sim, p->fate);
    pop_run(sim, look);
    pop_count_per_place(sim, pop_all_at(person_at), town_residents);
    pop_record(sim, person_at, 1);
}

POP_STATS(SCALAR(housed, "Housed"), SCALAR(lost, "Lost")) {
    out->housed = pop_sum(sim, town_residents);
    out->lost = pop_count(sim, person_lost, 1);
}
#endif
