/* What a rule says becomes of a cell. */
#ifndef POPULACE_KERNEL_FATE_H
#define POPULACE_KERNEL_FATE_H

#include <populace/kernel/draw.h>

typedef struct {
    float chance;
    int32_t then, otherwise;
} pop_fate;

/** The state `then` with this chance, and `otherwise` if not. */
POP_INLINE pop_fate pop_become_by_chance(float chance, int32_t then, int32_t otherwise) {
    pop_fate fate = {chance, then, otherwise};
    return fate;
}

/** This state, for certain. */
POP_INLINE pop_fate pop_become(int32_t state) {
    return pop_become_by_chance(1.0f, state, state);
}

/** The state that a draw makes of a fate. */
POP_INLINE int32_t pop_fate_settle(pop_fate fate, pop_draw draw) {
    return pop_chance(draw, fate.chance) ? fate.then : fate.otherwise;
}

#endif
