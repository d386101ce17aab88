/* What this machine offers. */
#ifndef POPULACE_MACHINE_H
#define POPULACE_MACHINE_H

#include <populace/error.h>

#include <stddef.h>
#include <stdint.h>

/** The release, such as "0.1.0". */
POP_API const char *pop_version(void);

/** The cores that this process may use, by its affinity mask and its cgroup's quota. */
POP_API uint32_t pop_cores_available(void);

/** The bytes that this process could still fill, by the machine, its cgroup and its limits. */
POP_API size_t pop_memory_available(void);

/** The most bytes that this program has had resident. */
POP_API size_t pop_memory_peak(void);

/** Every instruction set gives the same results. On Arm the baseline has NEON. */
typedef enum { POP_ISA_BEST, POP_ISA_BASELINE, POP_ISA_AVX2, POP_ISA_AVX512 } pop_isa;

/** The widest that this processor has. */
POP_API pop_isa pop_isa_best(void);
/** Such as "avx2". */
POP_API const char *pop_isa_name(pop_isa isa);

#endif
