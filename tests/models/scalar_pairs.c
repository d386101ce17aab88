#include <populace/model.h>

POP_MODEL(scalar_pairs, "Scalar pairs", "Loops for as long as it likes.", WORLD(10, 10));
POP_PLANE(POP_TORUS);
POP_POPULATION(dot, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, size));

/* The test names the next line. */
POP_PAIR_KERNEL(halve, dot, dot, 1) {
    while (me.size > squared + 1)
        me.size /= 2;
}

#ifdef POP_HOST
POP_STEP {
    pop_run(sim, halve);
}
#endif
