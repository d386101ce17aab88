/* The doses that reach a node, on the host and on a device. They are added in the order of the
 * node's row, which is part of the state. */
#ifndef POP_PHASE_DOSES_SHARED_H
#define POP_PHASE_DOSES_SHARED_H

#include "phase/crowd_shared.h"

#include <populace/kernel/frame.h>

typedef struct {
    POP_GLOBAL const pop__span *spans;
    POP_GLOBAL const uint32_t *neighbors, *halves;
    POP_GLOBAL const float *amounts; /**< by node */
    POP_GLOBAL const float *weights; /**< by edge */
    bool weighted;
} pop_dose_rows;

POP_INLINE float pop_dose_at(pop_dose_rows rows, uint32_t at) {
    float amount = rows.amounts[rows.neighbors[at]];
    return rows.weighted && amount != 0.0f ? amount * rows.weights[rows.halves[at] / 2] : amount;
}

POP_INLINE float pop_dose_total(pop_dose_rows rows, uint32_t node) {
    pop__span span = rows.spans[node];
    float total = 0.0f;
    for (uint32_t at = span.start; at < span.start + span.count; at++)
        total += pop_dose_at(rows, at);
    return total;
}

/** `valid` becomes false if a dose is negative, or their total is not finite. */
POP_INLINE uint32_t pop_dose_source(pop_dose_rows rows, uint32_t node, pop_words key,
                                    uint64_t agent, bool *valid) {
    pop_ledger ledger = {0};
    pop__span span = rows.spans[node];
    float total = pop_dose_total(rows, node), before = 0.0f;
    float target = pop_uniform(pop_keyed_draw(key, agent, &ledger)) * total;
    uint32_t source = POP_NONE;
    *valid = total - total == 0.0f;
    for (uint32_t at = span.start; at < span.start + span.count; at++) {
        float dose = pop_dose_at(rows, at);
        *valid = *valid && dose >= 0.0f;
        source = before <= target && dose > 0.0f ? rows.neighbors[at] : source;
        before += dose;
    }
    return source;
}

/** The bits of a source if `picking`, and otherwise of a total, which is valid unless it is NaN. */
POP_INLINE uint32_t pop_dose_result(pop_dose_rows rows, uint32_t node, bool picking, pop_words key,
                                    uint64_t agent, bool *valid) {
    if (picking)
        return pop_dose_source(rows, node, key, agent, valid);
    float total = pop_dose_total(rows, node);
    *valid = total == total;
    return *valid ? pop_float_to_bits(total) : 0;
}

#endif
