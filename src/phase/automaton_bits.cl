/* Rules on a bit for each cell, set where it is in the counted state. A row of a plane is a whole
 * number of spans, filled up with zeroes, and an empty row follows the last.
 *
 * A program that is built for one rule defines RULE and NEIGHBORS, which leaves a few logic
 * operations for each word. */
#include "phase/grid_shared.h"

#ifndef RULE
#define RULE ((uint)rule)
#define NEIGHBORS ((uint)neighbors)
#endif

POP_INLINE uint spans_in(uint width) {
    return (width - 1) / POP_SPAN + 1;
}

/* Packing and unpacking take POP_RUN cells to an item. */
typedef struct {
    uint first, count;
    bool on_grid, aligned;
} run;

POP_INLINE run own_run(uint width, uint height) {
    ulong item = get_global_id(0);
    uint runs = spans_in(width) * (POP_SPAN / POP_RUN), y = item / runs, x = item % runs * POP_RUN;
    run own = {y * width + x, min(sub_sat(width, x), (uint)POP_RUN), y < height};
    own.aligned = own.count == POP_RUN && own.first % POP_RUN == 0;
    return own;
}

POP_DEVICE_KERNEL(pack_cells, ulong states, ulong plane, ulong width, ulong height, ulong counted) {
    run own = own_run(width, height);
    if (!own.on_grid)
        return;
    uint bits = 0;
    if (own.aligned) {
        uint4 fours = POP_ARRAY(uint4, states)[own.first / POP_RUN] * 0x01020408u >> 24;
        bits = fours.x | fours.y << 4 | fours.z << 8 | fours.w << 12;
    } else {
        for (uint i = 0; i < own.count; i++)
            bits |= (uint)heap[states + own.first + i] << i;
    }
    POP_ARRAY(ushort, plane)[get_global_id(0)] = counted ? bits : bits ^ ((1u << own.count) - 1);
}

POP_DEVICE_KERNEL(unpack_cells, ulong states, ulong plane, ulong width, ulong height,
                  ulong counted) {
    run own = own_run(width, height);
    if (!own.on_grid)
        return;
    uint bits = POP_ARRAY(ushort, plane)[get_global_id(0)] ^ (counted ? 0 : 0xFFFFu);
    if (own.aligned)
        POP_ARRAY(uint4, states)
        [own.first / POP_RUN] =
            ((uint4)(bits) >> (uint4)(0, 4, 8, 12) & 15u) * 0x00204081u & 0x01010101u;
    else
        for (uint i = 0; i < own.count; i++)
            heap[states + own.first + i] = bits >> i & 1;
}

/* Adds `start` to the total, and `sign` for each set bit. */
POP_DEVICE_KERNEL(count_bits, ulong plane, ulong spans, ulong start, ulong sign, ulong total) {
    __local uint shared;
    uint4 set = 0;
    for (uint at = POP_ITEM; at < spans; at += (uint)get_global_size(0))
        set += popcount(POP_ARRAY(uint4, plane)[at]);
    uint found = pop_group_sum(&shared, set.x + set.y + set.z + set.w);
    if (POP_MEMBER == 0)
        atomic_add(POP_ARRAY(uint, total), (uint)sign * found + (POP_ITEM ? 0 : (uint)start));
}

/* The first `count` cells of a span. */
POP_INLINE uint4 first_cells(uint count) {
    uint4 each = sub_sat((uint4)(count), (uint4)(0, 32, 64, 96));
    return select(((uint4)(1) << each) - 1, (uint4)(~0u), each >= 32);
}

POP_INLINE uint4 choose(uint4 mask, uint4 set, uint4 clear) {
    return (mask & set) | (~mask & clear);
}

POP_INLINE uint4 carry_of(uint4 a, uint4 b, uint4 c) {
    return (a & b) | (c & (a | b));
}

typedef struct {
    uint4 left, middle, right;
} trio;

/* Bit 2n + b of `rule` is the next bit of a cell with bit b and n neighbours set. */
POP_INLINE uint4 next_cells(uint rule, uint neighbors, bool odd, trio up, trio level, trio down) {
    if (neighbors == 6) {
        up.left = odd ? up.right : up.left;
        down.left = odd ? down.right : down.left;
    }
    if (neighbors == 4)
        up.left = down.left = 0;
    if (neighbors != 8)
        up.right = down.right = 0;
    uint4 above = up.left ^ up.middle ^ up.right, below = down.left ^ down.middle ^ down.right,
          beside = level.left ^ level.right;
    uint4 above_2 = carry_of(up.left, up.middle, up.right),
          below_2 = carry_of(down.left, down.middle, down.right),
          beside_2 = level.left & level.right;
    uint4 ones = above ^ below ^ beside, carry = carry_of(above, below, beside);
    uint4 pairs = above_2 ^ below_2 ^ beside_2, quads = carry_of(above_2, below_2, beside_2);
    uint4 twos = pairs ^ carry, fours = quads ^ (pairs & carry), eights = quads & pairs & carry;
#define BIT(n) (uint4)(0u - (rule >> (n)&1))
#define IF(count) choose(level.middle, BIT(2 * (count) + 1), BIT(2 * (count)))
#define IF_PAIR(count) choose(ones, IF((count) + 1), IF(count))
    uint4 next =
        choose(fours, choose(twos, IF_PAIR(6), IF_PAIR(4)), choose(twos, IF_PAIR(2), IF_PAIR(0)));
    return next ^ (eights & (IF(8) ^ IF(0)));
}

/* An item takes one span of POP_BAND_ROWS rows. Every other step runs `backwards`, so that it
 * starts on the rows that the cache still holds. */
POP_DEVICE_KERNEL(step_bits, pop_lattice grid, ulong from, ulong to, ulong rule, ulong neighbors,
                  ulong backwards) {
    const uint width = grid.extent.width, height = grid.extent.height, spans = spans_in(width);
    const uint item =
        (uint)(backwards ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0)) * POP_GROUP +
        POP_MEMBER;
    const uint span = item % spans, top = item / spans * POP_BAND_ROWS;
    if (top >= height)
        return;
    const uint x = span * POP_SPAN, count = min(width - x, (uint)POP_SPAN);
    const bool wraps_x = grid.form & POP_WRAP_X, wraps_y = grid.form & POP_WRAP_Y,
               is_last = span + 1 == spans;
    const uint before = (x ? x : width) - 1, after = is_last ? 0 : x + POP_SPAN;
    const uint has_before = x || wraps_x ? 0x80000000u : 0;
    const uint4 cells = first_cells(count),
                takes_after = !is_last || wraps_x ? cells ^ first_cells(count - 1) : (uint4)(0);

    /* All the loads come first, since no compiler would move one above a store to the same heap. */
    uint4 own[POP_BAND_ROWS + 2];
    uint lefts[POP_BAND_ROWS + 2], rights[POP_BAND_ROWS + 2];
#pragma unroll
    for (uint i = 0; i < POP_BAND_ROWS + 2; i++) {
        uint y = top + i - 1;
        y = y < height ? y : !wraps_y ? height : i ? 0 : height - 1;
        __global const uint4 *row = POP_ARRAY(uint4, from) + y * spans;
        own[i] = row[span];
        lefts[i] = ((__global const uint *)row)[before / 32];
        rights[i] = ((__global const uint *)row)[after / 32];
    }
    trio up, level = {0, 0, 0}, down = level;
#pragma unroll
    for (uint i = 0; i < POP_BAND_ROWS + 2; i++) {
        up = level;
        level = down;
        down.middle = own[i];
        down.left =
            own[i] << 1 | (uint4)(lefts[i] << (31 - before % 32) & has_before, own[i].xyz) >> 31;
        down.right =
            own[i] >> 1 | (uint4)(own[i].yzw, 0) << 31 | (takes_after & (0u - (rights[i] & 1)));
        if (i >= 2 && top + i - 2 < height)
            POP_ARRAY(uint4, to)
            [(top + i - 2) * spans + span] =
                next_cells(RULE, NEIGHBORS, i & 1, up, level, down) & cells;
    }
}
