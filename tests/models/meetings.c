/* Uses every primitive on masks, crowds and doses, and serial code on what they leave. */
#include <populace/model.h>

POP_MODEL(meetings, "Meetings", "For comparing a device with the CPU.", GRID(23, 17),
          AGENTS(ant, 3001), SIZE(grub, grubs, "Grubs", 0), SIZE(nest, nests, "Nests", 700),
          INT(fault, "Fault", 0, 0, 2), GLOBAL(i64, seen));
POP_GRID(soil, POP_WRAP_X, PLAIN(u32, ants), PLAIN(u32, chief), PLAIN(i8, wet));
POP_POPULATION(nest, PLAIN(i16, mood), PLAIN(f32, dose), PLAIN(f32, echo), PLAIN(u32, source),
               PLAIN(u32, visitors));
POP_GRAPH(tunnels, nest, PLAIN(f32, width));
POP_POPULATION(ant, PLACE(soil, cell), PLACE(nest, home), PLAIN(u8, keen), PLAIN(u8, won),
               PLAIN(f32, risk), PLAIN(u8, doomed), PLAIN(u16, litter), PLAIN(u32, eggs),
               PLAIN(u32, mates), PLAIN(u32, friend), PLAIN(u32, prey), DUAL(i64, past));
POP_POPULATION(grub, PLACE(soil, cell), PLAIN(u8, eaten), PLAIN(i64, past),
               PLAIN(u16, age, .initial = 9));

POP_KERNEL(dig, tunnels, DRAWS(width)) {
    me.width = pop_uniform(draw.width);
}

POP_KERNEL(brood, nest, DRAWS(mood)) {
    me.mood = (int32_t)pop_below(draw.mood, 4) - 1;
}

POP_KERNEL(rain, soil, DRAWS(wet)) {
    me.wet = -pop_chance(draw.wet, 0.7f);
}

POP_KERNEL(roam, ant, DRAWS(lost, cell, home, risk, litter, eggs)) {
    uint32_t cells = (uint32_t)(pop_width() * pop_height());
    me.cell = pop_chance(draw.lost, 0.05f) ? POP_NONE : pop_below(draw.cell, cells);
    me.cell = p->fault == 1 && slot > 40 ? cells : me.cell;
    me.home = pop_random_out_neighbor(tunnels, draw.home, tick ? me.home : slot % p->nests);
    me.risk = pop_uniform(draw.risk) * (tick == 7 ? 9.0f : 0.3f);
    me.litter = pop_chance(draw.litter, 0.1f) ? 1 + (int32_t)(slot % 4) : slot == 77 ? 300 : 0;
    me.eggs = p->fault == 2 ? 4000000000u : pop_chance(draw.eggs, 0.2f);
    me.past = me.past / 2 + me.mates + me.friend + me.prey + me.won;
}

#ifdef POP_HOST
POP_INIT {
    pop_graph_random(sim, tunnels, 2 * (uint64_t)p->nests);
    pop_run(sim, dig);
}

POP_STEP {
    pop_stream *luck = pop_stream_named(sim, "luck");
    pop_crowd all = pop_all_at(ant_cell), keen = pop_those_at(ant_cell, ant_keen, 1);
    pop_run(sim, brood);
    pop_run(sim, rain);
    pop_run(sim, roam);
    pop_mark(sim, ant_keen, 0.4f, luck);
    pop_mark_each(sim, ant_doomed, ant_risk, luck);
    pop_count_per_place(sim, keen, soil_ants);
    pop_count_per_place(sim, pop_all_at(ant_home), nest_visitors);
    pop_count_mates(sim, pop_standing_on(keen, soil_wet, -1), ant_cell, ant_mates);
    pop_pick_mates(sim, keen, pop_those_at(ant_cell, ant_doomed, 0), ant_friend, luck);
    pop_pick_winners(sim, keen, soil_chief, luck);
    pop_mark_winners(sim, pop_standing_on(all, soil_wet, 0), ant_won, luck);
    pop_claim(sim, keen, pop_all_at(grub_cell), ant_prey, grub_eaten, luck);
    pop_doses gloom = pop_weighted_by(pop_from_those(tunnels, nest_mood, -1), tunnels_width);
    pop_sum_neighbors(sim, pop_weighted_by(pop_from_amounts(tunnels, nest_mood), tunnels_width),
                      nest_dose);
    pop_sum_neighbors(sim, pop_from_amounts(tunnels, nest_dose), nest_echo);
    pop_pick_sources(sim, gloom, nest_mood, 2, nest_source, luck);
    pop_retire_where(sim, grub_eaten, 1);
    pop_retire_where(sim, ant_doomed, 1);
    pop_spawn_where(sim, ant_eggs, grub, POP_LIKE_PARENT);
    pop_spawn_where(sim, ant_litter, ant, POP_BORN_WITH({ant_won, 5}, {ant_risk, 0.5}));
}

POP_ACTION(look, "Ask who is alive") {
    for (uint32_t slot = 0; slot < pop_slots(sim, ant); slot++)
        g->seen += pop_alive(sim, ant, slot) ? slot : 0;
    g->seen += pop_pick(sim, grub, pop_stream_named(sim, "pick"));
}

POP_ACTION(meddle, "Replace an ant by hand") {
    pop_stream *stream = pop_stream_named(sim, "pick");
    g->seen += (int64_t)pop_id(sim, ant, pop_pick(sim, ant, stream));
    pop_spawn_child(sim, ant, pop_pick(sim, ant, stream));
    pop_retire(sim, ant, pop_pick(sim, ant, stream));
    g->seen += pop_pick_occupant(pop_sort_by_place(sim, pop_all_at(grub_cell)), 0, stream);
}

POP_STATS(SCALAR(ants, "Ants"), SCALAR(keen, "Keen"), SCALAR(past, "Grubs' past")) {
    out->ants = pop_size(sim, ant);
    out->keen = pop_count(sim, ant_keen, 1);
    out->past = pop_sum(sim, grub_past);
}
#endif
