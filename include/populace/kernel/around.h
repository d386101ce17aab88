/* The three by three cells around an agent.
 *
 *   POP_KERNEL(climb, walker, AROUND(land, me.cell, land_height)) {
 *       me.slope = pop_around(land_height, 1, 0, 0) - pop_around(land_height, -1, 0, 0);
 *   }
 *
 * AROUND names a grid, a cell and the lanes to read there. The cell may depend on `me`, `p` and
 * `slot`, and is worked out before the body runs. Knowing it beforehand lets the engine lay those
 * cells out side by side for many agents, so that the vector loop needs no gathers. */
#ifndef POPULACE_KERNEL_AROUND_H
#define POPULACE_KERNEL_AROUND_H

#include <populace/kernel/access.h>
#include <populace/kernel/arithmetic.h>

/* Staged cells are columns of POP__STRIP_ROWS words. The first has a bit for each of the nine cells
 * that is on the grid, in reading order. Nine follow for each lane, in order of index; a lane of
 * bytes fills only three, with a row of the patch in each word. */
enum { POP__STRIP_ROWS = 128, POP_MAX_AROUND = 8 };

typedef struct {
    uint32_t center, fault, form, lanes;
    bool is_staged;
    const uint32_t *staged;
    size_t offset;
} pop__patch;

POP_INLINE uint32_t pop__one_of_three(uint32_t which, uint32_t a, uint32_t b, uint32_t c) {
    return which == 0 ? a : which == 1 ? b : c;
}

POP_INLINE uint32_t pop__staged_word(pop__patch patch, size_t column) {
    return patch.staged[column * POP__STRIP_ROWS + patch.offset];
}

POP_INLINE uint32_t pop__staged_among(pop__patch patch, size_t first, uint32_t which) {
    return pop__one_of_three(which, pop__staged_word(patch, first),
                             pop__staged_word(patch, first + 1),
                             pop__staged_word(patch, first + 2));
}

POP_INLINE uint32_t pop__staged_cell(pop__patch patch, uint32_t lane, size_t size, uint32_t column,
                                     uint32_t row) {
    const size_t first = 1 + 9 * (size_t)__builtin_popcount(patch.lanes & ~(~0u << lane));
    if (size == 1)
        return pop__staged_among(patch, first, row) >> 8 * column & 0xFFu;
    return pop__one_of_three(row, pop__staged_among(patch, first, column),
                             pop__staged_among(patch, first + 3, column),
                             pop__staged_among(patch, first + 6, column));
}

POP_INLINE uint32_t pop__around(pop_extent extent, pop_ledger *ledger, pop__patch patch,
                                POP_GLOBAL const void *values, uint32_t lane, size_t size,
                                int32_t dx, int32_t dy, uint32_t beyond) {
    uint32_t column = (uint32_t)dx + 1, row = (uint32_t)dy + 1;
    bool near = (column < 3) & (row < 3);
    ledger->fault = pop__select_bits(near, ledger->fault, POP_FAULT_AROUND);
    column = near ? column : 1;
    row = near ? row : 1;
    if (patch.is_staged) {
        uint32_t bits = pop__staged_cell(patch, lane, size, column, row);
        return (pop__staged_word(patch, 0) >> (3 * row + column) & 1) ? bits : beyond;
    }
    uint32_t cell =
        pop__cell_at(extent, patch.form, pop__cell_x(extent, patch.center) + (int32_t)column - 1,
                     pop__cell_y(extent, patch.center) + (int32_t)row - 1);
    return cell == POP_NONE ? beyond : pop__cell_bits(values, size, cell);
}

#define POP__AROUND_BITS(lane, dx, dy, beyond)                                                 \
    pop__around(pop__in.extent, pop__ledger, draw.pop__patch,                                  \
                pop__at(pop__in.heap, POP__IS_OWN(lane##__part)                                \
                                          ? pop__in.views[lane##__part].before[lane##__index]  \
                                          : pop__in.views[lane##__part].lanes[lane##__index]), \
                lane##__index, sizeof draw.AROUND->lane, dx, dy, beyond)

/** The value of `lane` at an offset from AROUND's cell, as it was when the pass began, or `beyond`
 *  past a bounded edge. dx and dy are -1, 0 or 1. */
#define pop_around(lane, dx, dy, beyond)                                                         \
    __builtin_choose_expr(                                                                       \
        __builtin_types_compatible_p(lane##__stored, float),                                     \
        pop_float_from_bits(POP__AROUND_BITS(lane, dx, dy, pop_float_to_bits((float)(beyond)))), \
        (lane##__stored)POP__AROUND_BITS(lane, dx, dy, (uint32_t)(beyond)))

/** Loops over the eight offsets, column by column: (-1, -1), (-1, 0), (-1, 1), (0, -1) and so on.
 *  It is unrolled, so the kernel still vectorises. */
#define POP_FOR_AROUND(dx, dy)                                                         \
    _Pragma("GCC unroll 8")                                                            \
    for (int32_t dx##__nth = 0, dx POP_UNUSED = -1, dy POP_UNUSED = -1; dx##__nth < 8; \
         dx##__nth++, dx = pop_direction_dy((uint32_t)dx##__nth),                      \
                 dy = pop_direction_dx((uint32_t)dx##__nth))

/* What POP_KERNEL makes of the option: (grid, form, cell, lane mask, struct members). */
#define POP__AROUND_
#define POP__AROUND_DRAWS(...)
#define POP__AROUND_WHERE(...)
#define POP__AROUND_AROUND(grid, cell, ...)                                          \
    (grid##__part, grid##__form, cell, 0u POP__EACH(POP__AROUND_BIT, , __VA_ARGS__), \
     POP__EACH(POP__AROUND_MEMBER, grid, __VA_ARGS__)),
#define POP__NOTHING_AROUND (0, 0, 0, 0u, )
#define POP__AROUND_BIT(unused, lane) | 1u << lane##__index
#define POP__AROUND_MEMBER(grid, lane)                                                        \
    _Static_assert((int)lane##__part == (int)grid##__part, #lane " is not a lane of " #grid); \
    lane##__stored lane;
#define POP__AROUND_GRID(grid, form, cell, lanes, members) (grid)
#define POP__AROUND_FORM(grid, form, cell, lanes, members) (form)
#define POP__AROUND_CELL(grid, form, cell, lanes, members) (cell)
#define POP__AROUND_LANES(grid, form, cell, lanes, members) (lanes)
#define POP__AROUND_MEMBERS(grid, form, cell, lanes, members) members

#endif
