/* Compilers leave the first two kernels scalar. The test names their lines. */
#include <populace/model.h>

POP_MODEL(switched, "Switched", "A switch and a loop.", AGENTS(person, 100),
          CHANCE(rate, "Chance of moving on", 0.1));
POP_STATES(health, (WELL, "#007AF5"), (EXPOSED, "#FFB13B"), (ILL, "#E43748"), (IMMUNE, "#888888"),
           (WANING, "#AAAAAA"), (DEAD, "#000000"));
POP_POPULATION(person, PLAIN(health, state), PLAIN(u32, days));

POP_KERNEL(progress, person, DRAWS(catch_it, recover)) {
    switch (me.state) {
    case WELL:
        if (pop_chance(draw.catch_it, p->rate))
            me.state = EXPOSED;
        break;
    case EXPOSED:
        me.state = ++me.days > 3 ? ILL : EXPOSED;
        break;
    case ILL:
        if (pop_chance(draw.recover, p->rate))
            me.state = IMMUNE;
        break;
    default:
        me.days = 0;
    }
}

POP_KERNEL(shrink, person) {
    while (me.days % 7 > 1)
        me.days = me.days / 3 + me.days % 2;
}

POP_KERNEL(chain, person) {
    if (me.state == WELL)
        me.days = 0;
    else if (me.state == EXPOSED)
        me.days += 2;
    else if (me.state == ILL)
        me.days /= 2;
    else if (me.state == IMMUNE)
        me.state = WANING;
    else if (me.state == WANING)
        me.days *= 3;
    else if (me.state == DEAD)
        me.state = WELL;
}

POP_KERNEL(any_of, person) {
    if (me.state == WELL || me.state == ILL || me.state == DEAD)
        me.days++;
}

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, progress);
    pop_run(sim, shrink);
    pop_run(sim, chain);
    pop_run(sim, any_of);
}
#endif
