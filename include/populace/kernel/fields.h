/* What the primitives of host/fields.h do to one cell or one amount, which fixes their bits. */
#ifndef POPULACE_KERNEL_FIELDS_H
#define POPULACE_KERNEL_FIELDS_H

#include <populace/kernel/arithmetic.h>
#include <populace/kernel/cells.h>

POP_INLINE uint32_t pop__cell_along(float at, float length, uint32_t cells) {
    float scaled = at * ((float)cells / length);
    uint32_t cell = (uint32_t)(int32_t)pop__cap(pop__size(scaled), 0x1.fffffep30f);
    return cell < cells ? cell : cells - 1;
}

POP_INLINE uint32_t pop__cell_under(pop_extent extent, float width, float height, float x,
                                    float y) {
    uint32_t cell = pop__cell_along(y, height, extent.height) * extent.width +
                    pop__cell_along(x, width, extent.width);
    return ((x >= 0.0f) & (x <= width) & (y >= 0.0f) & (y <= height)) ? cell : POP_NONE;
}

/** In a kernel of a model with WORLD: the square cell under a position, or POP_NONE outside the
 *  world. */
#define pop_cell_under(x, y) pop__cell_under(pop__in.extent, p->world_width, p->world_height, x, y)

POP_INLINE float pop__decayed(float value, float kept, float least) {
    float result = value * kept;
    return pop__size(result) >= least ? result : 0.0f;
}

/* `gaps` are the eight neighbours less the cell, or 0 where nothing flows. What one cell gains its
 * neighbour loses, and a sum in pairs of eight equal gaps is exact, so no cell overdraws. */
POP_INLINE float pop__diffused(float value, float part, const float *gaps) {
    return value + part * (((gaps[0] + gaps[1]) + (gaps[2] + gaps[3])) +
                           ((gaps[4] + gaps[5]) + (gaps[6] + gaps[7])));
}

/* Sums of deposits. `top` is the highest exponent among a cell's amounts, and one unit is 2^-spare
 * of the last digit of a float with that exponent. */
POP_INLINE uint32_t pop__amount_exponent(float amount) {
    uint32_t exponent = pop_float_to_bits(amount) >> 23 & 0xFFu;
    return exponent ? exponent : 1;
}

POP_INLINE int64_t pop__amount_units(float amount, uint32_t top, uint32_t spare) {
    uint32_t bits = pop_float_to_bits(amount), drop = top - pop__amount_exponent(amount);
    uint64_t digits = (bits & 0x7FFFFFu) | ((bits & 0x7F800000u) ? 0x800000u : 0);
    int64_t units = (int64_t)(((digits << (spare + 1) >> (drop < 63 ? drop : 63)) + 1) >> 1);
    return bits & POP__SIGN ? -units : units;
}

POP_INLINE float pop__units_amount(int64_t units, uint32_t top, uint32_t spare) {
    int32_t power = (int32_t)top - 150 - (int32_t)spare, first = power / 2;
    return (float)units * pop_float_from_bits((uint32_t)(127 + first) << 23) *
           pop_float_from_bits((uint32_t)(127 + power - first) << 23);
}

#endif
