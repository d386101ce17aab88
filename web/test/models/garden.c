/* Has every kind of parameter and statistic, a picture that is known at each tick, markup in its
 * labels, and buttons that go wrong. */
#include <populace/model.h>

// clang-format off
POP_MODEL(garden, "Garden <b>bold</b>", "Snails <img src=x onerror=alert(1)> in the beds.",
    AGENTS(snail, 2),
    GRID(8, 6),
    REAL(pace, "Pace", 0.25, 0, 1, .step = 0.05),
    CHANCE(rain, "Rain", 0.125),
    INT(level, "<i>Level</i>", 3, 1, 9),
    BOOL(shade, "Shade", false),
    CHOICE(soil, "Soil", 0, ("Sand", "<u>Clay</u>")),
    TABLE(mix, "Mix", 2, 2, 0, 100, (1, 2, 3, 4)));
// clang-format on

POP_STATES(growth, (BARE, "#403020"), (SOWN, "#20C040"));
POP_STATES(shell, (YOUNG, "#FFD000"), (OLD, "#E02080"));
POP_GRID(bed, POP_BOUNDED, PLAIN(growth, growth), PLAIN(u32, showers));
POP_POPULATION(snail, PLAIN(shell, shell), PLAIN(f32, x), PLAIN(f32, y));

POP_KERNEL(place, snail) {
    me.shell = slot == 0 ? YOUNG : OLD;
    me.x = 2.5f;
    me.y = 1.5f + 3.0f * (float)(slot % 2);
}

POP_KERNEL(creep, snail) {
    me.x = me.x + p->pace < 8 ? me.x + p->pace : 0.0f;
}

POP_KERNEL(water, bed, DRAWS(rain)) {
    me.showers += pop_chance(draw.rain, p->rain);
}

#ifdef POP_HOST
#include <signal.h>
#include <unistd.h>

POP_INIT {
    pop_run(sim, place);
}

POP_STEP {
    pop_run(sim, creep);
    pop_run(sim, water);
    pop_set(sim, bed_growth, (uint32_t)(pop_tick(sim) % 8), SOWN);
}

POP_ACTION(sow, "Sow <s>all</s>") {
    pop_fill(sim, bed_growth, SOWN);
}

POP_ACTION(cull, "Cull") {
    pop_retire(sim, snail, 0);
}

POP_ACTION(fail, "Fail") {
    pop_fail(sim, "the <b>hose</b> burst");
}

POP_ACTION(crash, "Crash") {
    (void)raise(SIGSEGV);
}

POP_ACTION(hang, "Hang") {
    for (;;)
        pause();
}

POP_STATS(SCALAR(sown, "Sown <em>beds</em>"), SCALAR(spike, "Spike"), SCALAR(dials, "Dials"),
          VECTOR(wind, "Wind"), HISTOGRAM(places, "Places", 4, 0, 8)) {
    out->sown = pop_count(sim, bed_growth, SOWN);
    out->spike = pop_tick(sim) == 4321 ? 1000 : 0;
    out->dials =
        1000 * p->level + 100 * p->shade + 10 * p->soil + (double)pop_table_cell(sim, p->mix, 1, 0);
    out->wind.x = 3;
    out->wind.y = -4;
    pop_histogram(sim, snail_x, out->places);
}
#endif
