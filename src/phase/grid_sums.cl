#include "phase/grid_shared.h"

POP_DEVICE_KERNEL(count_adjacent, pop_lattice grid, ulong values, ulong value, ulong counts) {
    uint first = POP_ITEM * POP_RUN;
    if (first < grid.extent.width * grid.extent.height)
        POP_ARRAY(uint4, counts)
        [POP_ITEM] = pop_count_adjacent(grid, heap + values, first, (uchar)value);
}

typedef struct {
    __global const uchar *values;
    uint size;
    bool is_real, is_signed, counting;
    ulong wanted;
} terms;

/* A total is a whole number, or the bits of a float. */
POP_INLINE ulong add(terms lane, ulong a, ulong b) {
    return lane.is_real ? as_uint(as_float((uint)a) + as_float((uint)b)) : a + b;
}

POP_INLINE ulong term_at(pop_lattice grid, terms lane, int x, int y) {
    uint cell = pop__cell_at(grid.extent, grid.form, x, y), spare = 64 - 8 * lane.size;
    if (cell == POP_NONE)
        return 0;
    ulong bits = pop_load_bits(lane.values, lane.size, cell);
    return lane.counting    ? bits == lane.wanted
           : lane.is_signed ? (ulong)((long)(bits << spare) >> spare)
                            : bits;
}

/* Adds the cells up to `rise` above and below (x, y) to `sum`. */
POP_INLINE ulong add_column(pop_lattice grid, terms lane, int x, int y, int rise, ulong sum) {
    for (int dy = 1; dy <= rise; dy++)
        sum = add(lane, add(lane, sum, term_at(grid, lane, x, y - dy)),
                  term_at(grid, lane, x, y + dy));
    return sum;
}

/* In the host's order (grid_sums_simd.c): the shortest columns first, and the cell's own last. */
POP_DEVICE_KERNEL(sum_near, pop_lattice grid, ulong values, ulong size, ulong is_real,
                  ulong is_signed, ulong counting, ulong value, ulong radius, ulong totals,
                  ulong total_size, ulong ticket) {
    const uint cell = POP_ITEM;
    if (cell >= grid.extent.width * grid.extent.height)
        return;
    const terms lane = {heap + values, size,     is_real,
                        is_signed,     counting, pop_stored_bits(value, size)};
    const int x = pop__cell_x(grid.extent, cell), y = pop__cell_y(grid.extent, cell),
              reach = (int)radius;
    const pop_reach own_column = {0, 0};
    pop_reach row = {-reach, reach};
    ulong total = 0;
    for (int rise = 0; rise <= reach; rise++) {
        pop_reach next =
            rise < reach ? pop_near_columns(grid.form, grid.shape, reach, y, rise + 1) : own_column;
        for (int dx = row.first; dx <= row.last; dx++) {
            if (dx == next.first)
                dx = next.last;
            else
                total =
                    add(lane, total,
                        add_column(grid, lane, x + dx, y, rise, term_at(grid, lane, x + dx, y)));
        }
        row = next;
    }
    total = add(lane, total, add_column(grid, lane, x, y, reach, 0));
    if (is_real && isnan(as_float((uint)total)))
        pop_record_fault(heap, ticket, POP_FAULT_LANE, cell);
    if (total_size == 1)
        heap[totals + cell] = (uchar)total;
    else if (total_size == 2)
        POP_ARRAY(ushort, totals)[cell] = (ushort)total;
    else if (total_size == 4)
        POP_ARRAY(uint, totals)[cell] = (uint)total;
    else
        POP_ARRAY(ulong, totals)[cell] = total;
}
