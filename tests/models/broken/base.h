/* A small sound model without its step. Each file beside this one adds a step with one flaw. */
#include <populace/model.h>

POP_MODEL(walk, "Walk", "Walkers take steps by chance.", AGENTS(walker, 50),
          CHANCE(pace, "Pace", 0.5), INT(stride, "Stride", 2, 0, 5), GLOBAL(i64, total));
POP_POPULATION(walker, PLAIN(u32, place), PLAIN(u8, age), VIEW(f32, x));

POP_KERNEL(move, walker, DRAWS(go)) {
    if (pop_chance(draw.go, p->pace))
        me.place += 1;
}
