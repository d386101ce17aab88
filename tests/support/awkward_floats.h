/* Inputs for tests of float functions. */
#ifndef POP_TESTS_AWKWARD_FLOATS_H
#define POP_TESTS_AWKWARD_FLOATS_H

#include "support/draws.h"

#include <float.h>
#include <math.h>

/** Pair `index` of a series: first every pair of special values, in both signs, and then random
 *  ones of any size and of everyday sizes. */
static inline void awkward_pair(uint32_t index, float *x, float *y) {
    static const float special[] = {
        0,    0x1p-149f, FLT_MIN,   1e-9f,   0.49999997f,    0.5f,          0.99999994f, 1,
        1.5f, 2,         2.5f,      3,       1.0000001f,     1.5707964f,    3.1415927f,  252.89821f,
        4096, 88.72283f, 88.72284f, 103.97f, 8388607.5f,     8388609,       16777215,    16777216,
        3e9f, FLT_MAX,   INFINITY,  NAN,     0x1.47d0fep34f, 0x1.f37c8ap95f};
    const uint32_t count = 2 * (sizeof special / sizeof *special);
    pop_words bits = random_words(1, index);
    float a = (float)(int32_t)bits.low * 0x1p-31f, b = (float)(int32_t)bits.high * 0x1p-31f;
    if (index < count * count) {
        *x = index % 2 ? -special[index % count / 2] : special[index % count / 2];
        *y = index / count % 2 ? -special[index / count / 2] : special[index / count / 2];
    } else if (index % 4 == 0) {
        *x = pop_float_from_bits(bits.low);
        *y = pop_float_from_bits(bits.high);
    } else if (index % 4 == 1) {
        *x = 2 * a;
        *y = 260 * b;
    } else if (index % 4 == 2) {
        *x = 110 * a;
        *y = roundf(20 * b);
    } else {
        *x = 6000 * a * a * a;
        *y = b * b * b;
    }
}

#endif
