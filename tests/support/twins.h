/* One simulation on the CPU and the same on an OpenCL device, which must never differ. */
#ifndef POP_TESTS_TWINS_H
#define POP_TESTS_TWINS_H

#include "support/sims.h"

typedef struct {
    pop_model *model;
    pop_sim *cpu, *device;
} twins;

/** `name` is a shipped id, or a file under tests/models. */
twins twins_open(const char *name, const char *settings);

/** First has each resume from the other's checkpoint, unless they have failed or parted. */
void twins_close(twins pair);

/** Steps both, with nothing brought home on the way, and then compares statistics and hashes. */
void twins_step(twins pair, uint64_t ticks);
void twins_set(twins pair, const char *id, const char *value);
void twins_act(twins pair, const char *id);

#endif
