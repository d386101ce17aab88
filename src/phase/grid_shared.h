/* What the device's rules and totals are told of a grid, and how they count adjacent cells. */
#ifndef POP_PHASE_GRID_SHARED_H
#define POP_PHASE_GRID_SHARED_H

#include "device/group_shared.h"

/** The cells that a work item takes when they are bytes. */
#define POP_RUN 16

/** The rows that a work item takes when cells are bits, and the cells that it takes of each. */
#define POP_BAND_ROWS 8
#define POP_SPAN 128

typedef struct {
    pop_extent extent;
    uint32_t form, shape;
} pop_lattice;

typedef struct {
    pop_lattice lattice;
    pop_words key, lead_key;
    uint32_t counts; /**< for each state, in the table */
} pop_rule_call;

/** A bit for each direction, in reading order, that leads from row y to an adjacent cell. */
POP_INLINE uint32_t pop_adjacent_ways(uint32_t form, pop_neighborhood shape, uint32_t y) {
    enum { SIDES = 0x5A, ALL = 0xFF, EVEN_HEXAGON = 0x7B, ODD_HEXAGON = 0xDE };
    return (form & POP_HEXAGONS) ? (y % 2 ? ODD_HEXAGON : EVEN_HEXAGON)
           : shape == POP_MOORE  ? ALL
                                 : SIDES;
}

#ifndef POP_HOST
/** The cell in a direction from (x, y), or POP_NONE past a bounded edge. */
POP_INLINE uint pop_adjacent_cell(pop_lattice grid, int x, int y, uint way) {
    x += pop_direction_dx(way);
    y += pop_direction_dy(way);
    return pop__cell_at(grid.extent, POP_BOUNDED,
                        (grid.form & POP_WRAP_X) ? pop__wrap_step(x, grid.extent.width) : x,
                        (grid.form & POP_WRAP_Y) ? pop__wrap_step(y, grid.extent.height) : y);
}

/* 1 in each byte that is the same in both. */
POP_INLINE uint pop_equal_bytes(uint a, uint b) {
    uint differences = a ^ b;
    return ~(((differences & 0x7F7F7F7Fu) + 0x7F7F7F7Fu) | differences) >> 7 & 0x01010101u;
}

/* For a run of cells, a byte each: whether it counts, and the same for those beside it. */
typedef struct {
    uint4 left, middle, right;
} pop_run_matches;

/* The run may start anywhere, but a device loads only aligned words. */
POP_INLINE pop_run_matches pop_match_run(__global const uchar *values, uint first, uint wanted) {
    __global const uint *words = (__global const uint *)values + (first - 1) / 4;
    uint shift = (first - 1) % 4 * 8, loaded[6], found[5];
#pragma unroll
    for (int i = 0; i < 6; i++)
        loaded[i] = words[i];
#pragma unroll
    for (int i = 0; i < 5; i++)
        found[i] = pop_equal_bytes((uint)(upsample(loaded[i + 1], loaded[i]) >> shift), wanted);
    uint4 low = (uint4)(found[0], found[1], found[2], found[3]), high = (uint4)(low.yzw, found[4]);
    pop_run_matches matches = {low, low >> 8 | high << 24, low >> 16 | high << 16};
    return matches;
}

POP_INLINE uint pop_count_around(pop_lattice grid, __global const uchar *values, uint cell,
                                 uchar value) {
    int x = pop__cell_x(grid.extent, cell), y = pop__cell_y(grid.extent, cell);
    uint count = 0;
    for (uint rest = pop__directions(grid.form, grid.shape, y); rest; rest >>= 4) {
        uint other = pop_adjacent_cell(grid, x, y, rest & 7);
        count += other != POP_NONE && values[other] == value;
    }
    return count;
}

/** How many adjacent cells hold `value`, in a byte for each of POP_RUN cells, or 0 past the last.
 *  The run is counted as if it had no edge in it, and then cells at an edge are counted singly. */
POP_INLINE uint4 pop_count_adjacent(pop_lattice grid, __global const uchar *values, uint first,
                                    uchar value) {
    const uint width = grid.extent.width, rest = width * grid.extent.height - first;
    uint4 counts = 0;
    uint singly = ~0u;
    if (first > width && rest >= width + POP_RUN + 8) {
        uint wanted = value * 0x01010101u, x = pop__cell_x(grid.extent, first);
        pop_run_matches up = pop_match_run(values, first - width, wanted),
                        level = pop_match_run(values, first, wanted),
                        down = pop_match_run(values, first + width, wanted);
        counts = up.middle + level.left + level.right + down.middle;
        if (grid.form & POP_HEXAGONS)
            counts +=
                (pop__cell_y(grid.extent, first) & 1) ? up.right + down.right : up.left + down.left;
        else if (grid.shape == POP_MOORE)
            counts += up.left + up.right + down.left + down.right;
        uint from_last_column = width < POP_RUN || (grid.form & POP_HEXAGONS) ? ~0u : 3u;
        singly = (x == 0) | from_last_column << min(width - 1 - x, (uint)POP_RUN);
    }
    for (singly &= (1u << min(rest, (uint)POP_RUN)) - 1; singly;) {
        uint i = 31 - clz(singly), shift = i % 4 * 8;
        uint4 place = as_uint4((uint4)(0, 1, 2, 3) == i / 4) & 0xFFu << shift;
        counts = bitselect(
            counts, (uint4)(pop_count_around(grid, values, first + i, value) << shift), place);
        singly ^= 1u << i;
    }
    return counts;
}
#endif

#endif
