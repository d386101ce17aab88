/* Fields: f32 lanes of a grid that agents mark, and that fade and spread (docs/fields.md).
 *
 * Every result has the same bits at any thread count and in any order of the agents. Decay and
 * diffusion pass over the blocks of cells that are all 0 and stay so. */
#ifndef POPULACE_HOST_FIELDS_H
#define POPULACE_HOST_FIELDS_H

#include <populace/descriptor.h>

/** Which agents deposit, and where. The three functions below make one. */
typedef struct {
    pop_lane place, y; /**< a PLACE lane; or x and y */
    bool by_position, filtered;
    pop_lane filter;
    int64_t value;
} pop_depositors;

/** The cell that a PLACE lane holds. */
POP_INLINE pop_depositors pop_at_cell(pop_lane place) {
    return (pop_depositors){.place = place};
}

/** The cell under a position. The grid covers the world, both edges included. */
POP_INLINE pop_depositors pop_at_position(pop_lane x, pop_lane y) {
    return (pop_depositors){.place = x, .y = y, .by_position = true};
}

/** The same, for only those agents whose `lane` holds `value`. */
POP_INLINE pop_depositors pop_only(pop_lane lane, int64_t value, pop_depositors who) {
    who.filtered = true;
    who.filter = lane;
    who.value = value;
    return who;
}

/** Raises each cell to the largest `amount`, an f32 lane, of the living agents there. An agent that
 *  is not on the grid is an error. O(agents). */
POP_API void pop_deposit_max(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who);

/** Adds their amounts, of either sign. Each cell sums in 64-bit fixed point scaled to its own
 *  largest amount, and rounds once. An infinite amount or result is an error. */
POP_API void pop_deposit_sum(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who);

/** Multiplies every cell by `kept`, from 0 to 1. A result smaller in size than `least` becomes 0.
 */
POP_API void pop_decay(pop_sim *sim, pop_lane field, float kept, float least);

/** Each cell offers `share`, from 0 to 1, of its value in equal parts to its 8, 4 or 6 neighbours,
 *  and keeps the parts that would cross a bounded edge. The total changes by rounding alone, and a
 *  field without negative values gets none. A result that is not finite is an error. */
POP_API void pop_diffuse(pop_sim *sim, pop_lane field, float share, pop_neighborhood shape);

/** The same, where cells whose lane `walls` (states, u8 or i8) holds `wall` neither give nor take.
 */
POP_API void pop_diffuse_between(pop_sim *sim, pop_lane field, float share, pop_neighborhood shape,
                                 pop_lane walls, int64_t wall);

#endif
