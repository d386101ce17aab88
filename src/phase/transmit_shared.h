/* Transmission is a race. Each edge waits an exponential time with its hazard as the rate, and the
 * first to reach a node within the tick infects it. A minimum needs no order, so edges can be taken
 * from their sources, by any thread. */
#ifndef POP_PHASE_TRANSMIT_SHARED_H
#define POP_PHASE_TRANSMIT_SHARED_H

#include "device/group_shared.h"

#include <populace/kernel/distributions.h>
#include <populace/kernel/references.h>

/** The address of a lane that was not given is 0. */
typedef struct {
    pop_address spans, neighbors, halves, states, keys, ids;
    pop_address weights, infectivity, susceptibility, groups, infectors;
    pop_words key;
    float rate, between_groups;
    uint32_t group_size, from, to, becomes;
} pop_race;

#define POP_RACE(type, array) ((POP_GLOBAL type *)pop__at(heap, race->array))

/** Results other than a time. The bits of times within the tick are below both, and in order. */
enum { POP_RACE_TOO_LATE = 0x3F800000, POP_RACE_INVALID };

POP_INLINE pop_words pop_race_source_key(POP_GLOBAL uint8_t *heap, const pop_race *race,
                                         uint32_t source) {
    return pop_threefry20(pop_words_from(race->keys ? POP_RACE(uint64_t, keys)[source] : source),
                          race->key);
}

POP_INLINE bool pop_race_same_group(POP_GLOBAL uint8_t *heap, const pop_race *race, uint32_t a,
                                    uint32_t b) {
    uint32_t size = race->group_size;
    return size == 1   ? POP_RACE(uint8_t, groups)[a] == POP_RACE(uint8_t, groups)[b]
           : size == 2 ? POP_RACE(uint16_t, groups)[a] == POP_RACE(uint16_t, groups)[b]
           : size == 4 ? POP_RACE(uint32_t, groups)[a] == POP_RACE(uint32_t, groups)[b]
                       : POP_RACE(uint64_t, groups)[a] == POP_RACE(uint64_t, groups)[b];
}

/** The draw of the `nth` edge in a source's row. */
POP_INLINE pop_words pop_race_bits(pop_words source_key, uint32_t nth) {
    pop_words counter = {nth, 0};
    return pop_threefry13(counter, source_key);
}

/** The bits of the time at which an edge transmits. */
POP_INLINE uint32_t pop_race_time(POP_GLOBAL uint8_t *heap, const pop_race *race, uint32_t source,
                                  uint32_t target, uint32_t edge, pop_words bits) {
    float hazard = race->rate;
    if (race->weights)
        hazard *= POP_RACE(float, weights)[edge];
    if (race->infectivity)
        hazard *= POP_RACE(float, infectivity)[source];
    if (race->susceptibility)
        hazard *= POP_RACE(float, susceptibility)[target];
    if (race->groups)
        hazard *= pop__select(pop_race_same_group(heap, race, source, target), 1.0f,
                              race->between_groups);
    if (!(hazard >= 0.0f && hazard <= POP__LARGEST))
        return POP_RACE_INVALID;
    /* A wait is longer than the uniform number behind it, which spares most edges a logarithm. */
    if ((float)(int32_t)(bits.high >> 8) * 0x1p-24f >= hazard)
        return POP_RACE_TOO_LATE;
    pop_draw draw = {bits, bits, bits, 0, 0, POP__DRAW_READY, 0};
    float wait = pop__standard_exponential(draw);
    return wait < hazard ? pop_float_to_bits(pop__size(wait / hazard)) : POP_RACE_TOO_LATE;
}

POP_INLINE void pop_race_infect(POP_GLOBAL uint8_t *heap, const pop_race *race, uint32_t target,
                                uint32_t source) {
    POP_RACE(uint8_t, states)[target] = (uint8_t)race->becomes;
    POP_GLOBAL int64_t *infectors = POP_RACE(int64_t, infectors);
    if (race->infectors)
        infectors[target] =
            pop__ref_of(race->ids ? POP_RACE(uint64_t, ids)[source] : source, source);
}

#endif
