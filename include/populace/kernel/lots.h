/* Several small decisions from one draw. */
#ifndef POPULACE_KERNEL_LOTS_H
#define POPULACE_KERNEL_LOTS_H

#include <populace/kernel/sampling.h>

/** Opaque. `point` is uniform on [0, range), whatever has been decided so far. */
typedef struct {
    float point, range, ways;
    pop_ledger *ledger;
} pop_lots;

/** Spends a draw, for pop_one_in to share out. */
POP_INLINE pop_lots pop_lots_from(pop_draw draw) {
    pop_lots lots = {pop_uniform(draw), 1.0f, 1.0f, draw.ledger};
    return lots;
}

/** True with chance 1 / count, independently of the earlier decisions; every run of decisions has
 *  its chance to within 2e-7. A draw has only so many digits, so the counts given to one pop_lots
 *  must multiply to 2^20 at most. More, or a count below 1, is an error. */
POP_INLINE bool pop_one_in(pop_lots *lots, int32_t count) {
    float point = lots->point * (float)count;
    bool chosen = (point < lots->range) | (count == 1);
    lots->point = chosen ? point : point - lots->range;
    lots->range = chosen ? lots->range : lots->range * ((float)count - 1.0f);
    lots->ways *= (float)count;
    lots->ledger->fault = pop__select_bits((count < 1) | (lots->ways > 0x1p20f), POP_FAULT_ARGUMENT,
                                           lots->ledger->fault);
    return chosen;
}

#endif
