/* The types of lanes: u8, u16, u32, i8, i16, i32, i64, f32, and each set of named states.
 *
 *   POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"));
 *
 * A kernel works on narrow lanes as int32_t, so a value that would wrap is seen, and is an error.
 */
#ifndef POPULACE_KERNEL_LANE_TYPES_H
#define POPULACE_KERNEL_LANE_TYPES_H

#include <populace/kernel/each.h>
#include <populace/kernel/frame.h>

#ifdef POP_HOST
#include <populace/descriptor.h>
#define POP__HOST_ONLY(...) __VA_ARGS__
#define POP__DEVICE_ONLY(...)
#else
#define POP__HOST_ONLY(...)
#define POP__DEVICE_ONLY(...) __VA_ARGS__
typedef int4 pop__four_int32_t;
typedef uint4 pop__four_uint32_t;
typedef long4 pop__four_int64_t;
typedef float4 pop__four_float;
#endif

#define POP__LANE_TYPE(name, stored, wide, code, state_count, read, fits, same)                \
    typedef stored pop__stored_##name;                                                         \
    typedef wide pop__wide_##name;                                                             \
    POP__DEVICE_ONLY(typedef pop__four_##wide pop__quad_##name;)                               \
    POP__HOST_ONLY(enum {pop__type_##name = (code), pop__state_count_##name = (state_count)};) \
    POP_INLINE bool pop__fits_##name(POP_UNUSED wide value) {                                  \
        return fits;                                                                           \
    }                                                                                          \
    POP_INLINE wide pop__read_##name(stored value) {                                           \
        return read;                                                                           \
    }                                                                                          \
    POP_INLINE bool pop__same_##name(wide a, wide b) {                                         \
        return same;                                                                           \
    }

#define POP__NUMBER_TYPE(name, stored, wide, code, fits, same)     \
    POP__LANE_TYPE(name, stored, wide, code, 0, value, fits, same) \
    POP__HOST_ONLY(POP_UNUSED static const pop_state_def pop__states_##name[1] = {{0}};)

// clang-format off
POP__NUMBER_TYPE(u8, uint8_t, int32_t, POP_U8, (uint32_t)value < 0x100u, a == b)
POP__NUMBER_TYPE(u16, uint16_t, int32_t, POP_U16, (uint32_t)value < 0x10000u, a == b)
POP__NUMBER_TYPE(u32, uint32_t, uint32_t, POP_U32, true, a == b)
POP__NUMBER_TYPE(i8, int8_t, int32_t, POP_I8, (uint32_t)value + 0x80u < 0x100u, a == b)
POP__NUMBER_TYPE(i16, int16_t, int32_t, POP_I16, (uint32_t)value + 0x8000u < 0x10000u, a == b)
POP__NUMBER_TYPE(i32, int32_t, int32_t, POP_I32, true, a == b)
POP__NUMBER_TYPE(i64, int64_t, int64_t, POP_I64, true, a == b)
/* Processors differ in the bits of a NaN, so a lane never holds one. */
POP__NUMBER_TYPE(f32, float, float, POP_F32, value == value,
                 pop_float_to_bits(a) == pop_float_to_bits(b))
// clang-format on

/** The type of a reference to an agent of `population`, in a kernel. On the host it is a pointer in
 *  name only, so that the compiler refuses a slot, or a reference to another population. */
#ifdef POP_HOST
#define POP_REF(population) struct pop__reference_to_##population *
typedef const void *pop__any_reference;
_Static_assert(sizeof(pop__any_reference) == sizeof(int64_t), "a reference takes 64 bits");
#else
#define POP_REF(population) int64_t
typedef int64_t pop__any_reference;
#endif

POP_INLINE bool pop__fits_reference(POP_UNUSED pop__any_reference value) {
    return true;
}

POP_INLINE bool pop__same_reference(pop__any_reference a, pop__any_reference b) {
    return a == b;
}

#define pop__stored_REF(population) POP_REF(population)
#define pop__wide_REF(population) POP_REF(population)
#define pop__quad_REF(population) pop__quad_i64
#define pop__read_REF(population)
#define pop__fits_REF(population) pop__fits_reference
#define pop__same_REF(population) pop__same_reference
#define pop__type_REF(population) pop__type_i64
#define pop__states_REF(population) pop__states_i64
#define pop__state_count_REF(population) 0

#ifdef POP_HOST
typedef double pop__stored_f64;
enum { pop__type_f64 = POP_F64 };
#else
typedef struct {
    uint64_t not_for_kernels;
} pop__stored_f64;
#endif

/* A lane holds nothing but its states. A compiler that knows it drops the check before a store. */
POP_INLINE uint8_t pop__known_state(uint8_t state, uint8_t last) {
    return state < last ? state : last;
}

#define POP__STATE_NAME(name, color) name,
#define POP__STATE_DEF(name, color) {#name, color},
#define POP__STATE(macro, state) macro state

#define POP_STATES(name, ...)                                                     \
    enum name { POP__EACH(POP__STATE, POP__STATE_NAME, __VA_ARGS__) };            \
    POP__LANE_TYPE(name, uint8_t, int32_t, POP_U8, POP__COUNT(__VA_ARGS__),       \
                   pop__known_state(value, POP__COUNT(__VA_ARGS__) - 1),          \
                   (uint32_t)value < POP__COUNT(__VA_ARGS__), a == b)             \
    POP__HOST_ONLY(POP_UNUSED static const pop_state_def pop__states_##name[] = { \
                       POP__EACH(POP__STATE, POP__STATE_DEF, __VA_ARGS__)};)      \
    struct pop__end

#endif
