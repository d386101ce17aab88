/* What the vector loop of a kernel on a grid knows of each cell's surroundings. Models never name
 * these.
 *
 * Most processors cannot load a vector under a condition, and a body reads its neighbours under
 * many. So every turn starts by loading the ring of cells around it, in each dual lane, and the
 * compiler drops the loads that the body has no use for. */
#ifndef POPULACE_KERNEL_RINGS_H
#define POPULACE_KERNEL_RINGS_H

#include <populace/kernel/arithmetic.h>
#include <populace/kernel/frame.h>

/* A cell's situation, in a byte. */
enum {
    POP__AT_LEFT = 1,
    POP__AT_RIGHT = 2,
    POP__AT_TOP = 4,
    POP__AT_BOTTOM = 8,
    POP__SHIFTED = 16
};

POP_INLINE uint32_t pop__line_situation(pop_extent extent, uint32_t y) {
    return (y == 0) * POP__AT_TOP | (y + 1 == extent.height) * POP__AT_BOTTOM |
           (y & 1) * POP__SHIFTED;
}

POP_INLINE uint32_t pop__situation(pop_extent extent, uint32_t x, uint32_t y) {
    return (x == 0) * POP__AT_LEFT | (x + 1 == extent.width) * POP__AT_RIGHT |
           pop__line_situation(extent, y);
}

/* The edges from which a step of (dx, dy) leaves the grid, or wraps. */
POP_INLINE uint32_t pop__edges_ahead(int32_t dx, int32_t dy) {
    return (dx < 0) * POP__AT_LEFT | (dx > 0) * POP__AT_RIGHT | (dy < 0) * POP__AT_TOP |
           (dy > 0) * POP__AT_BOTTOM;
}

/* Wider lanes are read from their arrays. */
#define POP__IN_RING(lane) (lane##__dual && sizeof(lane##__stored) <= sizeof(uint32_t))

#ifdef POP_HOST
/* The copy of a grid's dual lane has this many lines of cells before it and after it, so that no
 * load needs a check. Where the grid wraps, the nearer one repeats the line at the other end. */
enum { POP__MARGIN_LINES = 2 };

typedef struct {
    uint8_t of[POP_BLOCK_ROWS];
} pop__situations;

/* gcc drops the call from a kernel that has no use for the result. */
static POP_UNUSED __attribute__((const, noinline)) pop__situations
pop__find_situations(pop_extent extent, uint32_t first, uint32_t count) {
    pop__situations found;
    uint32_t x = (uint32_t)pop__cell_x(extent, first), y = (uint32_t)pop__cell_y(extent, first);
    for (uint32_t done = 0; done < count; x = 0, y++) {
        const uint32_t rest = extent.width - x, run = rest < count - done ? rest : count - done;
        __builtin_memset(found.of + done, (int)pop__line_situation(extent, y), run);
        found.of[done] = (uint8_t)pop__situation(extent, x, y);
        done += run;
        found.of[done - 1] = (uint8_t)pop__situation(extent, x + run - 1, y);
    }
    return found;
}

/* One lane, seen from one cell. */
typedef struct {
    const char *center;
    ptrdiff_t size, width;
    uint32_t form;
    uint8_t situation;
} pop__vantage;

POP_INLINE uint32_t pop__bits_at(pop__vantage from, int32_t dx, int32_t dy) {
    return pop__cell_bits(from.center + (dy * from.width + dx) * from.size, (size_t)from.size, 0);
}

/* In the lane's own width, which gcc would not find by itself. */
POP_INLINE uint32_t pop__bits_if(pop__vantage from, uint8_t situation, uint32_t yes, uint32_t no) {
    const uint8_t holds = from.situation & situation, yes_byte = (uint8_t)yes,
                  no_byte = (uint8_t)no;
    const uint8_t byte = holds ? yes_byte : no_byte;
    return from.size == 1 ? byte : holds ? yes : no;
}

/* A step across a side that wraps would land a line too high or too low. */
POP_INLINE uint32_t pop__bits_beside(pop__vantage from, int32_t dx, int32_t dy) {
    const uint32_t side = (from.form & POP_WRAP_X) ? pop__edges_ahead(dx, 0) : 0;
    return pop__bits_if(from, side, pop__bits_at(from, dx, dy - dx), pop__bits_at(from, dx, dy));
}

/* On hexagons, the cells above and below a shifted line lie one further to the right. */
POP_INLINE uint32_t pop__bits_toward(pop__vantage from, uint32_t direction) {
    const int32_t dx = pop_direction_dx(direction), dy = pop_direction_dy(direction);
    const bool may_shift = (from.form & POP_HEXAGONS) && dy && dx < 1;
    return pop__bits_if(from, may_shift * POP__SHIFTED, pop__bits_beside(from, dx + may_shift, dy),
                        pop__bits_beside(from, dx, dy));
}

POP_INLINE pop__ring pop__ring_from(pop__vantage from) {
    return (pop__ring){{pop__bits_toward(from, 0), pop__bits_toward(from, 1),
                        pop__bits_toward(from, 2), pop__bits_toward(from, 3),
                        pop__bits_toward(from, 4), pop__bits_toward(from, 5),
                        pop__bits_toward(from, 6), pop__bits_toward(from, 7)}};
}

#define POP__LANE_RING(table, kind, type, id, ...)                         \
    if (table##__is_grid && POP__IN_RING(table##_##id))                    \
        pop__rings[table##_##id##__index] = pop__ring_from((pop__vantage){ \
            (const char *)pop__turn.before[table##_##id##__index] +        \
                pop__row * sizeof(pop__stored_##type),                     \
            sizeof(pop__stored_##type), pop__width, pop__form, pop__turn.situation});

/* The row is in a type that cannot wrap, so that rows are seen to be consecutive. */
#define POP__TABLE_RING_CODE(table, form, ...)                                        \
    POP_INLINE void table##__load_rings(pop__sweep pop__turn, size_t pop__row,        \
                                        uint32_t pop__width, pop__ring *pop__rings) { \
        const uint32_t pop__form = (form);                                            \
        POP__LANES(POP__LANE_RING, table, __VA_ARGS__)                                \
    }
#endif

#endif
