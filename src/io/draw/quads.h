/* Four floats at once, which every processor has. */
#ifndef POP_IO_QUADS_H
#define POP_IO_QUADS_H

#include <math.h>
#include <stdint.h>

typedef float pop_quad __attribute__((vector_size(16)));
typedef int32_t pop_whole_quad __attribute__((vector_size(16)));

static inline pop_quad pop_quad_of(float value) {
    return (pop_quad){value, value, value, value};
}

/** `first` and the three numbers after it. */
static inline pop_quad pop_quad_from(uint32_t first) {
    return (float)first + (pop_quad){0, 1, 2, 3};
}

static inline pop_quad pop_quad_where(pop_whole_quad mask, pop_quad values) {
    return (pop_quad)(mask & (pop_whole_quad)values);
}

/** Gives `most` for NaN. */
static inline pop_quad pop_quad_at_most(pop_quad values, pop_quad most) {
    pop_whole_quad below = values < most;
    return (pop_quad)((below & (pop_whole_quad)values) | (~below & (pop_whole_quad)most));
}

/** From 0 to `most`. NaN becomes 0, so a point at infinity is merely cut off. */
static inline pop_quad pop_quad_confine(pop_quad values, float most) {
    return pop_quad_at_most(pop_quad_where(values > 0, values), pop_quad_of(most));
}

static inline pop_quad pop_quad_root(pop_quad values) {
    for (int i = 0; i < 4; i++)
        values[i] = sqrtf(values[i]);
    return values;
}

static inline pop_whole_quad pop_quad_truncate(pop_quad values) {
    return __builtin_convertvector(values, pop_whole_quad);
}

/** Exchanges the rows and columns of four. */
static inline void pop_quads_transpose(pop_quad *rows) {
    const pop_quad halves[] = {__builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5),
                               __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5),
                               __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7),
                               __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7)};
    for (int i = 0; i < 4; i += 2) {
        rows[i] = __builtin_shufflevector(halves[i], halves[i + 1], 0, 1, 4, 5);
        rows[i + 1] = __builtin_shufflevector(halves[i], halves[i + 1], 2, 3, 6, 7);
    }
}

#endif
