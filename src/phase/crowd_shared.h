/* The draws of the primitives on crowds, on the host and on a device. */
#ifndef POP_PHASE_CROWD_SHARED_H
#define POP_PHASE_CROWD_SHARED_H

#include <populace/kernel/draw.h>

/** An agent's draw in the call that `key` stands for. */
POP_INLINE pop_draw pop_keyed_draw(pop_words key, uint64_t agent, pop_ledger *ledger) {
    pop_draw draw = {key, key, pop_words_from(agent), 0, 0, POP__DRAW_INDEXED, ledger};
    return draw;
}

/** A winner is the highest in order of priority and then slot, and a claim pairs off the two crowds
 *  from the lowest. Two agents tie once in 2^32. */
POP_INLINE uint32_t pop_priority(pop_words key, uint64_t agent) {
    return pop_threefry13(pop_words_from(agent), key).high;
}

/** One of `count` rising slots, leaving out `self` unless that is POP_NONE. */
POP_INLINE uint32_t pop_pick_mate(pop_words key, uint64_t agent, POP_GLOBAL const uint32_t *slots,
                                  uint32_t count, uint32_t self) {
    pop_ledger ledger = {0};
    count -= count && self != POP_NONE;
    if (!count)
        return POP_NONE;
    uint32_t nth = pop_below(pop_keyed_draw(key, agent, &ledger), count);
    return slots[nth + (slots[nth] >= self)];
}

#endif
