/* The code of a table (declare_tables.h) that pair kernels use. They keep every lane in the type
 * that they work in: in a sorted copy, and in a group. */
#ifndef POPULACE_KERNEL_PAIR_ROWS_H
#define POPULACE_KERNEL_PAIR_ROWS_H

#include <populace/kernel/lane_types.h>
#include <populace/kernel/pair_group.h>

#define POP__LANE_WIDE(table, kind, type, id, ...)           \
    ((pop__wide_##type POP_GLOBAL const *)pop__at(pop__heap, \
                                                  pop__lanes[table##_##id##__index]))[pop__i],
#define POP__LANE_QUAD(table, kind, type, id, ...)       \
    const pop__quad_##type pop__of_##id =                \
        ((__global const pop__quad_##type *)(pop__heap + \
                                             pop__lanes[table##_##id##__index]))[pop__i];
#define POP__LANE_COMPONENT(component, kind, type, id, ...) pop__of_##id.component,
#define POP__MEMBER(table, type, id) \
    ((pop__wide_##type *)&pop__group->lanes[table##_##id##__index])[pop__i]
#define POP__LANE_MEMBER(table, kind, type, id, ...) POP__MEMBER(table, type, id),
#define POP__LANE_STORE_MEMBER(table, kind, type, id, ...) \
    POP__STORE_UNLESS_KEPT(type, POP__MEMBER(table, type, id), pop__old->id, pop__new->id)
#define POP__STORE_UNLESS_KEPT(type, place, old_value, new_value)      \
    {                                                                  \
        const bool pop__same = pop__same_##type(old_value, new_value); \
        if (!(__builtin_constant_p(pop__same) && pop__same))           \
            (place) = (new_value);                                     \
    }

/* A device reads four rows of a sorted copy with one load for each lane. */
#define POP__TABLE_QUAD_CODE(table, ...)                                                          \
    typedef struct {                                                                              \
        struct table rows[4];                                                                     \
    } table##__quad;                                                                              \
    POP_INLINE table##__quad table##__load_quad(__global uint8_t *pop__heap,                      \
                                                const pop_address *pop__lanes, uint32_t pop__i) { \
        POP__LANES(POP__LANE_QUAD, table, __VA_ARGS__)                                            \
        return (table##__quad){{{POP__LANES(POP__LANE_COMPONENT, s0, __VA_ARGS__)},               \
                                {POP__LANES(POP__LANE_COMPONENT, s1, __VA_ARGS__)},               \
                                {POP__LANES(POP__LANE_COMPONENT, s2, __VA_ARGS__)},               \
                                {POP__LANES(POP__LANE_COMPONENT, s3, __VA_ARGS__)}}};             \
    }

#define POP__TABLE_PAIR_CODE(table, ...)                                                          \
    POP_INLINE struct table table##__load_wide(                                                   \
        POP_GLOBAL uint8_t *pop__heap, POP_GLOBAL const pop_address *pop__lanes, size_t pop__i) { \
        return (struct table){POP__LANES(POP__LANE_WIDE, table, __VA_ARGS__)};                    \
    }                                                                                             \
    POP__DEVICE_ONLY(POP__TABLE_QUAD_CODE(table, __VA_ARGS__))                                    \
    POP__HOST_ONLY(POP_INLINE struct table table##__load_member(const pop_pair_group *pop__group, \
                                                                size_t pop__i) {                  \
        return (struct table){POP__LANES(POP__LANE_MEMBER, table, __VA_ARGS__)};                  \
    } POP_INLINE void table##__store_member(pop_pair_group *pop__group, size_t pop__i,            \
                                            const struct table *pop__old,                         \
                                            const struct table *pop__new){                        \
        POP__LANES(POP__LANE_STORE_MEMBER, table, __VA_ARGS__)})

#endif
