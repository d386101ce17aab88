/* The few words that differ between C17 and OpenCL C 1.2. */
#ifndef POPULACE_KERNEL_TYPES_H
#define POPULACE_KERNEL_TYPES_H

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

/* A device buffer cannot hold pointers, so there an address is an offset into one heap. */
typedef ulong pop_address;

/** Marks a pointer into the simulation's memory, which on a device is global. */
#define POP_GLOBAL __global

/** Starts a constant array at file scope that kernels read. */
#define POP_CONSTANT __constant

#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Defined where the serial half of a model is compiled, and not on a device. */
#define POP_HOST 1

typedef void *pop_address;
#define POP_GLOBAL
#define POP_CONSTANT const
#endif

/** Marks a name that need not be used. */
#define POP_UNUSED __attribute__((unused))

/** Starts a helper that kernels call. A call left in a kernel would stop it vectorising. */
#define POP_INLINE static inline __attribute__((always_inline, unused))

/** No slot, row or edge. */
#define POP_NONE 0xFFFFFFFFu

/** A float's bits, as IEEE 754 lays them out. */
POP_INLINE uint32_t pop_float_to_bits(float value) {
#ifdef POP_HOST
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
#else
    return as_uint(value);
#endif
}

/** The float that has these bits. */
POP_INLINE float pop_float_from_bits(uint32_t bits) {
#ifdef POP_HOST
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
#else
    return as_float(bits);
#endif
}

#endif
