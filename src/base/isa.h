/* A file named *_simd.c is built once for each instruction set. It defines one table of functions,
 * named by POP_VARIANT, and callers choose a table with POP_CHOOSE_VARIANT. */
#ifndef POP_BASE_ISA_H
#define POP_BASE_ISA_H

#include <populace/kernel/each.h>
#include <populace/machine.h>

#define POP_VARIANT(name) POP__JOIN(name##_, POP_ISA)

#ifdef __x86_64__
#define POP_DECLARE_VARIANTS(type, name) \
    extern const type name##_baseline, name##_avx2, name##_avx512
#define POP_CHOOSE_VARIANT(name, isa)         \
    ((isa) == POP_ISA_AVX512 ? &name##_avx512 \
     : (isa) == POP_ISA_AVX2 ? &name##_avx2   \
                             : &name##_baseline)
#else
#define POP_DECLARE_VARIANTS(type, name) extern const type name##_baseline
#define POP_CHOOSE_VARIANT(name, isa) ((void)(isa), &name##_baseline)
#endif

#if defined(__AVX512F__)
#define POP_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define POP_VECTOR_BYTES 32
#else
#define POP_VECTOR_BYTES 16
#endif

#endif
