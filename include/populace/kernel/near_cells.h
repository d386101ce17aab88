/* POP_FOR_NEAR_CELLS: a kernel's loop over the neighbours of a cell.
 *
 * A radius of 1, written as a constant, is unrolled. In the vector loop of a kernel on the grid,
 * pop_of then finds each neighbour in the turn's rings (rings.h). */
#ifndef POPULACE_KERNEL_NEAR_CELLS_H
#define POPULACE_KERNEL_NEAR_CELLS_H

#include <populace/kernel/each.h>
#include <populace/kernel/rings.h>

POP_INLINE uint32_t pop__wrapping_edges(uint32_t form) {
    return ((form & POP_WRAP_X) ? POP__AT_LEFT | POP__AT_RIGHT : 0) |
           ((form & POP_WRAP_Y) ? POP__AT_TOP | POP__AT_BOTTOM : 0);
}

typedef struct {
    pop__walk walk;
    uint32_t grid, center;
    uint8_t situation;
    bool is_unrolled, is_swept;
    uint32_t cell, direction; /* of the neighbour, if unrolled */
} pop__visit;

/* What pop_of finds outside the loop, which hides it with a pointer to its visit. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wnon-literal-null-conversion"
#endif
enum { pop__visiting = 0 };

POP_INLINE pop__visit pop__visit_from(pop__scope in, uint32_t grid, uint32_t form, uint32_t cell,
                                      pop_neighborhood shape, int32_t radius, bool is_unrolled) {
    const pop__walk walk = pop__walk_from(in.extent, form, cell, shape, radius);
    const bool is_swept = is_unrolled && in.sweep.table == grid + 1;
    const uint8_t situation = is_swept
                                  ? in.sweep.situation
                                  : pop__situation(in.extent, (uint32_t)walk.x, (uint32_t)walk.y);
    pop__visit visit = {walk, grid, cell, situation, is_unrolled, is_swept, 0, 0};
    return visit;
}

/* Whether the vector loop must give up this turn. */
POP_INLINE bool pop__visit_defers(pop__scope in, const pop__visit *visit, pop_ledger *ledger) {
    const bool defers = visit->is_swept && visit->center != in.sweep.slot;
    pop__defer_if(ledger, POP__DRAW_STAGED, defers);
    return defers;
}

/* Whether there is a neighbour in direction `nth` or, if the loop is not unrolled, another at all.
 */
POP_INLINE bool pop__visit_on(pop__scope in, pop__visit *visit, uint32_t nth, uint32_t *cell) {
    pop__walk *walk = &visit->walk;
    if (!visit->is_unrolled)
        return (*cell = pop__walk_on(in.extent, walk)) != POP_NONE;
    const bool on_hexagons = walk->form & POP_HEXAGONS;
    int32_t dx = pop_direction_dx(nth);
    const int32_t dy = pop_direction_dy(nth);
    if (dy && (on_hexagons ? dx > 0 : dx && walk->shape != POP_MOORE))
        return false;
    dx += on_hexagons && dy ? (visit->situation & POP__SHIFTED) != 0 : 0;
    walk->dx = dx;
    walk->dy = dy;
    const uint8_t edges = visit->situation & pop__edges_ahead(dx, dy);
    const uint32_t laps = edges & pop__wrapping_edges(walk->form), width = in.extent.width;
    const uint32_t back =
        pop__select_bits(laps & (POP__AT_LEFT | POP__AT_RIGHT), (uint32_t)dx * width, 0) +
        pop__select_bits(laps & (POP__AT_TOP | POP__AT_BOTTOM),
                         (uint32_t)dy * width * in.extent.height, 0);
    *cell = visit->cell = visit->center + (uint32_t)dy * width + (uint32_t)dx - back;
    visit->direction = nth;
    return (visit->is_swept | (walk->radius > 0)) &
           !(uint8_t)(edges & ~pop__wrapping_edges(walk->form));
}

/** Loops with `other` as each neighbour of `cell`, in reading order. It visits every offset that
 *  lands on the grid, so on a torus narrower than the neighbourhood a cell comes up more than once,
 *  and `cell` itself may. POP_NONE has no neighbours. */
#define POP_FOR_NEAR_CELLS(grid, cell, shape, radius, other) \
    POP__FOR_NEAR_CELLS(grid, cell, shape, radius, other, POP__JOIN(other##__done, __LINE__))

/* The outer `for` only declares. It is left by a goto, since gcc may keep a loop that runs once. */
// clang-format off
#define POP__FOR_NEAR_CELLS(grid, cell, shape, radius, other, done)                                \
    for (pop__visit other##__visit =                                                               \
             pop__visit_from(pop__in, grid##__part, grid##__form, cell, shape, radius,             \
                             __builtin_constant_p(radius) && (radius) == 1),                       \
         *const pop__visiting = &other##__visit;; ({ goto done; }))                                \
        if (0) {                                                                                   \
            done: break;                                                                           \
        } else if (pop__visit_defers(pop__in, pop__visiting, pop__ledger)) {                       \
            return;                                                                                \
        } else                                                                                     \
            _Pragma("GCC unroll 8")                                                                \
            for (uint32_t other = 0, other##__nth = 0;                                             \
                 other##__nth < 8u - 9u * !other##__visit.is_unrolled; other##__nth++)             \
                if (!pop__visit_on(pop__in, pop__visiting, other##__nth, &other)) {                \
                    if (!other##__visit.is_unrolled)                                               \
                        break;                                                                     \
                } else
// clang-format on

/** Inside such a loop, the offset that led to `other`. */
#define pop_near_dx(other) (other##__visit.walk.dx + 0)
#define pop_near_dy(other) (other##__visit.walk.dy + 0)

#endif
