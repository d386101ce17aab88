#include <populace/model.h>

POP_MODEL(dots, "Dots", "Only the picture depends on the seed.", AGENTS(dot, 20));
POP_POPULATION(dot, VIEW(f32, x));

POP_KERNEL(scatter, dot, DRAWS(x)) {
    me.x = pop_uniform(draw.x);
}

POP_STEP {
    pop_run(sim, scatter);
}
