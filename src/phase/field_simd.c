#include "phase/field.h"

#include <string.h>

/* Cells are looked at in runs of this many, and an empty run is not written. */
enum { RUN = 128 };

POP_INLINE bool any_in_run(const float *values, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= pop_float_to_bits(values[i]);
    return bits != 0;
}

static bool any(const float *values, uint32_t count) {
    for (; count >= RUN; count -= RUN, values += RUN)
        if (any_in_run(values, RUN))
            return true;
    return any_in_run(values, count);
}

static uint32_t flags_from(uint32_t differences, uint32_t bits) {
    return (differences ? POP_CELLS_CHANGED : 0) | (bits ? POP_CELLS_FILLED : 0);
}

POP_INLINE uint32_t decay_run(float *values, size_t count, float kept, float least) {
    if (!any_in_run(values, count))
        return 0;
    uint32_t differences = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        float result = pop__decayed(values[i], kept, least);
        differences |= pop_float_to_bits(result) ^ pop_float_to_bits(values[i]);
        bits |= pop_float_to_bits(result);
        values[i] = result;
    }
    return flags_from(differences, bits);
}

static uint32_t decay(float *values, uint32_t count, float kept, float least) {
    uint32_t found = 0;
    for (; count >= RUN; count -= RUN, values += RUN)
        found |= decay_run(values, RUN, kept, least);
    return found | decay_run(values, count, kept, least);
}

static uint32_t replace(float *restrict values, const float *restrict with, uint32_t count) {
    uint32_t differences = 0, largest = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t now = pop_float_to_bits(with[i]), size = now & ~POP__SIGN;
        differences |= now ^ pop_float_to_bits(values[i]);
        bits |= now;
        largest = size > largest ? size : largest;
    }
    if (largest >= pop_float_to_bits(POP_INFINITY))
        return POP_CELLS_NOT_FINITE | POP_CELLS_FILLED;
    if (differences)
        memcpy(values, with, count * sizeof *values);
    return flags_from(differences, bits);
}

static void cells_under(pop_extent extent, float width, float height, const float *x,
                        const float *y, uint32_t count, uint32_t *restrict cells) {
    for (size_t i = 0; i < count; i++)
        cells[i] = pop__cell_under(extent, width, height, x[i], y[i]);
}

static uint32_t highest(const uint32_t *cells, uint32_t count) {
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = cells[i] > most ? cells[i] : most;
    return most;
}

const pop_field_loops POP_VARIANT(pop_field_loops) = {any, decay, replace, cells_under, highest};
