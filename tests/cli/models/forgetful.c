/* Its statistic carries over from one run to the next. */
#include <populace/model.h>

POP_MODEL(forgetful, "Forgetful", "Keeps a count outside its declared state.", AGENTS(dot, 1));
POP_POPULATION(dot, PLAIN(u8, unused));

#ifdef POP_HOST
static int steps_ever;

POP_STEP {
    steps_ever++;
}

POP_STATS(SCALAR(steps, "Steps")) {
    out->steps = steps_ever;
}
#endif
