/* Vectors of doubles and their logarithm, for *_simd.c files. System libraries differ in the last
 * bit, so this is plain arithmetic, with the same result at every width. */
#ifndef POP_BASE_REALS_H
#define POP_BASE_REALS_H

#include "base/isa.h"

#include <math.h>
#include <stdint.h>

enum { POP_REALS = POP_VECTOR_BYTES / 8 };
typedef uint64_t pop_longs __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef double pop_reals __attribute__((vector_size(POP_VECTOR_BYTES)));

#define POP_BITS_OF_ONE 0x3FF0000000000000u
#define POP_BITS_OF_ROOT_HALF 0x3FE6A09E667F3BCDu
#define POP_BITS_OF_TWO_TO_52 0x4330000000000000u

/* atanh(s) / s = 1 + s^2 ODD(s^4) + s^4 EVEN(s^4), to the last bit while s^2 < 0.03. */
#define POP_ATANH_ODD(s4) \
    (1.0 / 3 + (s4) * (1.0 / 7 + (s4) * (1.0 / 11 + (s4) * (1.0 / 15 + (s4) * (1.0 / 19)))))
#define POP_ATANH_EVEN(s4) (1.0 / 5 + (s4) * (1.0 / 9 + (s4) * (1.0 / 13 + (s4) * (1.0 / 17))))

/** -ln of normal, positive values. With value = 2^k f, ln f = 2 atanh((f - 1) / (f + 1)). */
static inline pop_reals pop_minus_logs(pop_reals values) {
    pop_longs exponent = ((pop_longs)values + (POP_BITS_OF_ONE - POP_BITS_OF_ROOT_HALF)) >> 52;
    pop_reals k = (pop_reals)(exponent | POP_BITS_OF_TWO_TO_52) - (0x1p52 + 1023);
    pop_reals f = (pop_reals)((pop_longs)values - (exponent << 52) + POP_BITS_OF_ONE);
    pop_reals s = (f - 1) / (f + 1), s2 = s * s, s4 = s2 * s2;
    return k * -M_LN2 - (s + s) * (1 + s4 * POP_ATANH_EVEN(s4) + s2 * POP_ATANH_ODD(s4));
}

static inline double pop_minus_log(double value) {
    return pop_minus_logs((pop_reals){0} + value)[0];
}

#endif
