/* Draws and inputs made without an engine. Also compiles as OpenCL C. */
#ifndef POP_TESTS_DRAWS_H
#define POP_TESTS_DRAWS_H

#include <populace/kernel/draw.h>

POP_INLINE pop_words random_words(uint32_t seed, uint32_t index) {
    pop_words counter = {index, 0}, key = {seed, 0x7E57u};
    return pop_threefry20(counter, key);
}

/** A named draw to be handed to agents with draw_for. */
POP_INLINE pop_draw draw_named(uint32_t seed) {
    pop_draw draw = {
        random_words(seed, 0), random_words(seed, 1), {0, 0}, 0, 1, POP__DRAW_NAMED, 0};
    return draw;
}

/** The `index`th of a series of independent draws in one mode. Clears the ledger. */
POP_INLINE pop_draw draw_for(pop_draw named, int32_t mode, uint32_t index, pop_ledger *ledger) {
    ledger->fault = POP_FAULT_NONE;
    ledger->spent = 0;
    ledger->is_void = 0;
    named.ledger = ledger;
    if (mode == POP__DRAW_INDEXED)
        return pop_nth(named, index);
    named.mode = mode;
    named.agent.low = index;
    if (mode == POP__DRAW_READY || mode == POP__DRAW_MADE)
        named.agent = pop_threefry20(named.agent, named.key);
    if (mode >= POP__DRAW_LED)
        named.lead = pop__lead(named.agent, named.lead_key);
    return named;
}

#endif
