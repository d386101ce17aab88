/* Goes wrong in a chosen way at one level, and otherwise counts coin tosses. */
#include <populace/model.h>

#include <stdlib.h>
#include <unistd.h>

// clang-format off
POP_MODEL(moody, "Moody", "For the tests of studies.",
    AGENTS(coin, 20),
    INT(level, "Level", 0, 0, 1000000),
    INT(bad_level, "Bad level", 137, 0, 1000000),
    INT(nap, "Microseconds to start", 0, 0, 1000000),
    CHOICE(trouble, "Trouble", 0, ("none", "fail", "crash", "exit", "hang", "dawdle")));
// clang-format on

POP_POPULATION(coin, PLAIN(i32, heads));

POP_KERNEL(toss, coin, DRAWS(side)) {
    if (pop_chance(draw.side, 0.5f))
        me.heads += 1;
}

#ifdef POP_HOST
enum { NONE, FAIL, CRASH, EXIT, HANG, DAWDLE };

POP_INIT {
    if (p->nap)
        usleep(p->nap);
}

POP_STEP {
    int trouble = p->level == p->bad_level && !getenv("MOODY_IS_CALM") ? p->trouble : NONE;
    if (trouble == FAIL)
        pop_fail(sim, "=1+1, said the \"model\"");
    if (trouble == CRASH)
        abort();
    if (trouble == EXIT)
        _exit(7);
    if (trouble == HANG)
        for (;;)
            pause();
    if (trouble == DAWDLE)
        usleep(50000);
    pop_run(sim, toss);
}

POP_STATS(SCALAR(heads, "Heads")) {
    out->heads = pop_sum(sim, coin_heads) + p->level;
}
#endif
