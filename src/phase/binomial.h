/* Binomial draws for 64-bit counts, many at a time. The bits are the same at every vector width.
 * A kernel's pop_binomial shares nothing with them, since a device may have only floats. */
#ifndef POP_PHASE_BINOMIAL_H
#define POP_PHASE_BINOMIAL_H

#include "base/isa.h"

#include <stdint.h>

enum { POP_BINOMIAL_BATCH = 64 };

/** Start it at zero: the entries past `count` are worked on too, and must be numbers. */
typedef struct {
    _Alignas(64) uint64_t keys[POP_BINOMIAL_BATCH];
    int64_t trials[POP_BINOMIAL_BATCH]; /**< none negative */
    double chances[POP_BINOMIAL_BATCH]; /**< from 0 to 1 */
    int64_t successes[POP_BINOMIAL_BATCH];
    uint32_t count;
} pop_binomials;

typedef struct {
    /** Fills `successes`. Each depends on the two words of `key` and on its own entry alone. */
    void (*draw)(const uint64_t *key, pop_binomials *batch);
} pop_binomial_loops;

POP_DECLARE_VARIANTS(pop_binomial_loops, pop_binomial_loops);

#endif
