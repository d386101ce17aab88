/* POP_FOR_NEAR_CELLS: a kernel's loop over the neighbours of a cell.
 *
 * A radius of 1, written as a constant, is unrolled. In the vector loop of a kernel on the grid,
 * each neighbour then lies at a fixed distance from the row, and pop_of reads it with a plain load.
 * A cell whose neighbours wrap is left to be taken singly. */
#ifndef POPULACE_KERNEL_NEAR_CELLS_H
#define POPULACE_KERNEL_NEAR_CELLS_H

#include <populace/kernel/arithmetic.h>
#include <populace/kernel/each.h>
#include <populace/kernel/frame.h>

/* A cell's situation, in a byte. The parity of its row has a bit for each diagonal that it closes
 * on hexagons: gcc would merge the branches of equal tests, and then have to gather their loads. */
enum {
    POP__AT_LEFT = 1,
    POP__AT_RIGHT = 2,
    POP__AT_TOP = 4,
    POP__AT_BOTTOM = 8,
    POP__NO_UP_LEFT = 16,
    POP__NO_DOWN_LEFT = 32,
    POP__NO_UP_RIGHT = 64,
    POP__NO_DOWN_RIGHT = 128
};

POP_INLINE uint32_t pop__row_situation(pop_extent extent, uint32_t y) {
    return (y == 0) * POP__AT_TOP | (y + 1 == extent.height) * POP__AT_BOTTOM |
           (POP__NO_UP_RIGHT | POP__NO_DOWN_RIGHT) >> 2 * (y & 1);
}

POP_INLINE uint32_t pop__situation(pop_extent extent, uint32_t x, uint32_t y) {
    return (x == 0) * POP__AT_LEFT | (x + 1 == extent.width) * POP__AT_RIGHT |
           pop__row_situation(extent, y);
}

#ifdef POP_HOST
typedef struct {
    uint8_t of[POP_BLOCK_ROWS];
} pop__situations;

/* For the vector loop. gcc drops the call from a kernel that has no use for the result. */
static POP_UNUSED __attribute__((const, noinline)) pop__situations
pop__find_situations(pop_extent extent, uint32_t first, uint32_t count) {
    pop__situations found;
    uint32_t x = (uint32_t)pop__cell_x(extent, first), y = (uint32_t)pop__cell_y(extent, first);
    for (uint32_t done = 0; done < count; x = 0, y++) {
        const uint32_t rest = extent.width - x, run = rest < count - done ? rest : count - done;
        __builtin_memset(found.of + done, (int)pop__row_situation(extent, y), run);
        found.of[done] = (uint8_t)pop__situation(extent, x, y);
        done += run;
        found.of[done - 1] = (uint8_t)pop__situation(extent, x + run - 1, y);
    }
    return found;
}
#endif

POP_INLINE uint32_t pop__wrapping_edges(uint32_t form) {
    return ((form & POP_WRAP_X) ? POP__AT_LEFT | POP__AT_RIGHT : 0) |
           ((form & POP_WRAP_Y) ? POP__AT_TOP | POP__AT_BOTTOM : 0);
}

/* The situations in which a step of (dx, dy) leads to no neighbour. */
POP_INLINE uint32_t pop__obstacles(uint32_t form, int32_t dx, int32_t dy) {
    const uint32_t edges = (dx < 0) * POP__AT_LEFT | (dx > 0) * POP__AT_RIGHT |
                           (dy < 0) * POP__AT_TOP | (dy > 0) * POP__AT_BOTTOM;
    const bool by_parity = (form & POP_HEXAGONS) && dx && dy;
    return (edges & ~pop__wrapping_edges(form)) |
           (by_parity ? POP__NO_UP_LEFT << (2 * (dx > 0) + (dy > 0)) : 0);
}

typedef struct {
    pop__walk walk;
    uint32_t grid, center, situation;
    bool is_unrolled, is_swept;
    size_t lines[3]; /* if swept: the rows above the centre, of it and below */
    size_t row;      /* of the neighbour, if unrolled */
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
    const uint32_t situation = is_swept
                                   ? in.sweep.situation
                                   : pop__situation(in.extent, (uint32_t)walk.x, (uint32_t)walk.y);
    const size_t row = in.sweep.row;
    pop__visit visit = {walk,
                        grid,
                        cell,
                        situation,
                        is_unrolled,
                        is_swept,
                        {row - in.extent.width, row, row + in.extent.width},
                        0};
    return visit;
}

/* Whether the vector loop must give up this turn. */
POP_INLINE bool pop__visit_defers(pop__scope in, const pop__visit *visit, pop_ledger *ledger) {
    const bool defers =
        visit->is_swept && ((visit->center != (uint32_t)in.sweep.row) |
                            ((visit->situation & pop__wrapping_edges(visit->walk.form)) != 0));
    ledger->fault = defers ? POP_FAULT_UNDECIDED : ledger->fault;
    return defers;
}

/* Whether there is a neighbour in direction `nth` or, if the loop is not unrolled, another at all.
 */
POP_INLINE bool pop__visit_on(pop__scope in, pop__visit *visit, uint32_t nth, uint32_t *cell) {
    pop__walk *walk = &visit->walk;
    if (!visit->is_unrolled)
        return (*cell = pop__walk_on(in.extent, walk)) != POP_NONE;
    const int32_t dx = walk->dx = pop_direction_dx(nth), dy = walk->dy = pop_direction_dy(nth);
    if (dx && dy && walk->shape != POP_MOORE && !(walk->form & POP_HEXAGONS))
        return false;
    const uint32_t width = in.extent.width;
    const uint32_t laps =
        visit->situation & pop__obstacles(POP_BOUNDED, dx, dy) & pop__wrapping_edges(walk->form);
    const uint32_t back =
        pop__select_bits(laps & (POP__AT_LEFT | POP__AT_RIGHT), (uint32_t)dx * width, 0) +
        pop__select_bits(laps & (POP__AT_TOP | POP__AT_BOTTOM),
                         (uint32_t)dy * width * in.extent.height, 0);
    const size_t line =
        visit->is_swept ? visit->lines[dy + 1] : visit->center + (uint32_t)dy * width;
    visit->row = visit->is_swept ? line + (size_t)dx : (uint32_t)line + (uint32_t)dx - back;
    *cell = (uint32_t)visit->row;
    return (visit->is_swept | (walk->radius > 0)) &
           !(visit->situation & pop__obstacles(walk->form, dx, dy));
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
