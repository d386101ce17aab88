/* The best cell within sight. */
#ifndef POPULACE_KERNEL_BEST_CELL_H
#define POPULACE_KERNEL_BEST_CELL_H

#include <populace/kernel/access.h>
#include <populace/kernel/sampling.h>

typedef enum { POP_GREATEST, POP_LEAST } pop_preference;

/* A lane of any type, or with a size of 0, none. */
typedef struct {
    POP_GLOBAL const void *values;
    uint32_t size;
    bool is_signed, is_real;
} pop__numbers;

/* A whole number that orders as the value does: the value itself, unless it is real. */
POP_INLINE int64_t pop__rank(pop__numbers lane, size_t row) {
    if (lane.is_real) {
        uint32_t bits = pop_float_to_bits(((POP_GLOBAL const float *)lane.values)[row]);
        return bits >> 31 ? -(int64_t)(bits & 0x7FFFFFFFu) : (int64_t)bits;
    }
    if (lane.size == 8)
        return ((POP_GLOBAL const int64_t *)lane.values)[row];
    int64_t bits = lane.size == 1   ? ((POP_GLOBAL const uint8_t *)lane.values)[row]
                   : lane.size == 2 ? ((POP_GLOBAL const uint16_t *)lane.values)[row]
                                    : ((POP_GLOBAL const uint32_t *)lane.values)[row];
    int64_t sign = (int64_t)lane.is_signed << (8 * lane.size - 1);
    return (bits ^ sign) - sign;
}

typedef struct {
    pop__numbers lane, taken;
    pop_preference prefer;
    pop_neighborhood shape;
    uint32_t form, cell, radius;
    pop_words ties;
} pop__cell_search;

/* Of rows that tie, the one with the lowest lot wins, in whatever order they are met. */
POP_INLINE uint64_t pop__lot(pop_words ties, uint64_t key) {
    return pop__split_mix((uint64_t)ties.high << 32 | ties.low, key);
}

POP_INLINE int32_t pop__steps(uint32_t form, pop_neighborhood shape, int32_t y, int32_t dx,
                              int32_t dy) {
    int32_t rise = dy < 0 ? -dy : dy, run = dx < 0 ? -dx : dx;
    if (!(form & POP_HEXAGONS))
        return shape == POP_VON_NEUMANN ? rise + run : rise > run ? rise : run;
    pop_reach level = pop_near_columns(form, shape, rise, y, dy);
    return rise + (dx < level.first ? level.first - dx : dx > level.last ? dx - level.last : 0);
}

/* A cell that comes up twice on a small torus counts at its nearest, and has one lot. */
POP_INLINE uint32_t pop__best_cell(pop_extent extent, pop__cell_search search) {
    int64_t flip = search.prefer == POP_LEAST ? -1 : 0;
    int64_t best_rank = pop__rank(search.lane, search.cell) ^ flip;
    uint32_t best = search.cell, whole_grid = extent.width + extent.height;
    int32_t best_steps = 0;
    pop__walk walk =
        pop__walk_from(extent, search.form, search.cell, search.shape,
                       (int32_t)(search.radius < whole_grid ? search.radius : whole_grid));
    for (uint32_t other; (other = pop__walk_on(extent, &walk)) != POP_NONE;) {
        int64_t rank = pop__rank(search.lane, other) ^ flip;
        if (rank < best_rank || (search.taken.size && pop__rank(search.taken, other)))
            continue;
        int32_t steps = pop__steps(search.form, search.shape, walk.y, walk.dx, walk.dy);
        if (rank > best_rank || steps < best_steps ||
            (steps == best_steps && pop__lot(search.ties, other) < pop__lot(search.ties, best))) {
            best = other;
            best_rank = rank;
            best_steps = steps;
        }
    }
    return best;
}

POP_INLINE pop__numbers pop__numbers_at(POP_GLOBAL const void *values, uint32_t size,
                                        bool is_signed, bool is_real) {
    pop__numbers numbers = {values, size, is_signed, is_real};
    return numbers;
}

POP_INLINE uint32_t pop__search_from(pop_extent extent, uint32_t form, pop__numbers lane,
                                     pop__numbers taken, pop_preference prefer, uint32_t cell,
                                     pop_neighborhood shape, int32_t radius, pop_draw draw) {
    cell = pop__checked(draw.ledger, cell, extent.width * extent.height, POP_FAULT_ROW);
    uint32_t reach = pop__require(draw, radius >= 0) ? (uint32_t)radius : 0;
    pop__cell_search search = {lane, taken, prefer, shape, form, cell, reach, pop_bits(draw)};
    return pop__best_cell(extent, search);
}

#define POP__NUMBERS(grid, lane)                                                                 \
    ((void)sizeof(struct {                                                                       \
         _Static_assert(lane##__part + 0 == grid##__part + 0, #lane " is not a lane of " #grid); \
         char unused;                                                                            \
     }),                                                                                         \
     pop__numbers_at(POP__ARRAY_OF(lane), sizeof(lane##__stored), (lane##__stored)(-1) < 1,      \
                     (lane##__stored)0.5f > 0))

/** In a kernel's body: of `cell` and the cells within `radius` of it, those where `lane` is
 *  POP_GREATEST or POP_LEAST; of those the nearest, in steps of the neighbourhood; and of those a
 *  uniform choice. So it is `cell` unless another is strictly better. */
#define pop_best_cell(grid, lane, prefer, cell, shape, radius, draw)         \
    pop__search_from(pop__in.extent, grid##__form, POP__NUMBERS(grid, lane), \
                     pop__numbers_at(0, 0, false, false), prefer, cell, shape, radius, draw)

/** The same, without the other cells where the lane `taken` is not 0. */
#define pop_best_free_cell(grid, lane, prefer, cell, shape, radius, taken, draw) \
    pop__search_from(pop__in.extent, grid##__form, POP__NUMBERS(grid, lane),     \
                     POP__NUMBERS(grid, taken), prefer, cell, shape, radius, draw)

#endif
