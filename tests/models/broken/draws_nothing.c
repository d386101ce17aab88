#include <populace/model.h>

POP_MODEL(clock, "Clock", "It is right for every seed to give one run.", GLOBAL(i64, time));

POP_STEP {
    g->time++;
}
