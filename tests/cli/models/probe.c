/* Every kind of parameter, statistic and lane, with known values, and ways to go wrong. */
#include <populace/model.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
POP_MODEL(probe, "Probe", "For the tests of the command line.",
    AGENTS(wolf, 2),
    SIZE(sheep, flock, "Flock", 3),
    REAL(level, "Level", 0.1, -10, 10, .step = 0.5),
    TABLE(mixing, "Mixing", 2, 2, 0, 100, (1, 2, 3, 4)),
    CHOICE(trouble, "Trouble", 0, ("none", "fail", "hang", "crash", "hang_in_init")),
    GLOBAL(u32, pokes));
// clang-format on

POP_STATES(mood, (CALM, "#007AF5"), (HUNGRY, "#E43748"));
POP_POPULATION(wolf, PLAIN(mood, mood), PLAIN(f32, weight, .initial = 0.1));
POP_POPULATION(sheep, PLAIN(f32, weight, .initial = 2.5), PLAIN(i64, id));
POP_GRAPH(pack, wolf);
POP_GRAPH(herd, sheep);

#ifdef POP_HOST
enum { NONE, FAIL, HANG, CRASH, HANG_IN_INIT };

static void hang(void) {
    fputs("hanging\n", stderr);
    for (;;)
        pause();
}

POP_INIT {
    if (p->trouble == HANG_IN_INIT)
        hang();
    pop_set(sim, wolf_mood, 1, HUNGRY);
    pop_set(sim, sheep_id, 2, INT64_MIN);
}

POP_STEP {
    if (p->trouble == FAIL)
        pop_fail(sim, "the wolves got out");
    if (p->trouble == HANG)
        hang();
    if (p->trouble == CRASH)
        abort();
}

POP_ACTION(poke, "Poke") {
    g->pokes++;
}

POP_ACTION(replace, "Replace the first sheep") {
    pop_retire(sim, sheep, 0);
    pop_spawn(sim, sheep);
}

POP_STATS(SCALAR(pokes, "Pokes"), SCALAR(level, "Level"), SCALAR(third, "Third"),
          SCALAR(corner, "Corner"), SCALAR(spike, "Spike"), VECTOR(wind, "Wind"),
          HISTOGRAM(weights, "Weights", 2, 0, 4)) {
    out->pokes = g->pokes;
    out->level = p->level;
    out->third = pop_tick(sim) % 2 ? (double)pop_tick(sim) / 3 : NAN;
    out->corner = pop_table_cell(sim, p->mixing, 1, 0);
    out->spike = pop_tick(sim) == 12345 ? 4e6 : 0;
    out->wind.x = -3;
    out->wind.y = 4;
    pop_histogram(sim, sheep_weight, out->weights);
}
#endif
