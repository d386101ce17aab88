#ifndef POP_PHASE_REDUCE_SHARED_H
#define POP_PHASE_REDUCE_SHARED_H

#include <populace/kernel/frame.h>

#if defined(POP_HOST) || defined(cl_khr_fp64)
#ifndef POP_HOST
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/** A value outside the range counts in the nearest bin. */
POP_INLINE uint32_t pop_bin_of(double value, double low, double high, uint32_t bins) {
    double bin = (value - low) * bins / (high - low);
    return bin < 1 ? 0 : bin < bins ? (uint32_t)bin : bins - 1;
}
#endif

#endif
