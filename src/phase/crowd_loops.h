#ifndef POP_PHASE_CROWD_LOOPS_H
#define POP_PHASE_CROWD_LOOPS_H

#include "base/isa.h"

#include <populace/kernel/threefry.h>

typedef struct {
    /** pop_priority for the `count` rows from `first` on. `keys` is NULL if they are the slots. */
    void (*priorities)(pop_words key, const uint64_t *keys, uint32_t first, uint32_t count,
                       uint32_t *priorities);
    /** Copies the listed rows' places, and returns the greatest of them plus 1, which is 0 if all
     *  are nowhere. `anywhere` tells whether none is. */
    uint32_t (*gather)(const uint32_t *lane, const uint32_t *slots, uint32_t count,
                       uint32_t *places, bool *anywhere);
    /** Copies the pairs whose place is in [low, low + width), and returns how many. The copies may
     *  be the originals, and otherwise need room for `count`. */
    uint32_t (*keep_range)(const uint32_t *places, const uint32_t *slots, uint32_t count,
                           uint32_t low, uint32_t width, uint32_t *kept_places,
                           uint32_t *kept_slots);
    /** Closes up a block's pairs to those whose place has its bit set, and returns how many. */
    uint32_t (*keep_marked)(uint32_t *places, uint32_t *slots, uint32_t count,
                            const uint64_t *bits);
} pop_crowd_loops;

POP_DECLARE_VARIANTS(pop_crowd_loops, pop_crowd_loops);

#endif
