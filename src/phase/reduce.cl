#include "device/group_shared.h"
#include "phase/reduce_shared.h"

/* Each item takes 16 bytes, which the lane has room for, of every stride. */
POP_DEVICE_KERNEL(count_value, ulong values, ulong size, ulong alive, ulong rows, ulong value, ulong total) {
    __local uint shared;
    ulong wanted = pop_stored_bits(value, size);
    uint found = 0, stride = (uint)get_global_size(0), done = 0;
    if (size == 1 && !alive) {
        for (uint at = POP_ITEM; at < rows / 16; at += stride) {
            uint4 same = as_uint4(POP_ARRAY(uchar16, values)[at] == (uchar)wanted);
            found += (popcount(same.x) + popcount(same.y) + popcount(same.z) + popcount(same.w)) / 8;
        }
        done = rows / 16 * 16;
    }
    for (uint row = done + POP_ITEM; row < rows; row += stride)
        found += pop_load_bits(heap + values, size, row) == wanted && POP_IS_ALIVE(alive, row);
    found = pop_group_sum(&shared, found);
    if (POP_MEMBER == 0 && found)
        atomic_add(POP_ARRAY(uint, total), found);
}

#ifdef cl_khr_fp64

static double load_number(__global const uchar *values, uint size, uint is_signed, uint is_real, uint row) {
    ulong bits = pop_load_bits(values, size, row);
    uint spare = 64 - 8 * size;
    return is_real ? (double)as_float((uint)bits) : (double)(is_signed ? (long)(bits << spare) >> spare : (long)bits);
}

/* POP_SUM_PARTS items to a block. */
POP_DEVICE_KERNEL(sum_blocks, ulong values, ulong size, ulong is_signed, ulong is_real, ulong alive, ulong rows, ulong sums) {
    __local double parts[POP_GROUP];
    uint block = POP_ITEM / POP_SUM_PARTS, part = POP_ITEM % POP_SUM_PARTS;
    ulong first = (ulong)block * POP_BLOCK_ROWS, end = min(first + POP_BLOCK_ROWS, rows);
    double sum = 0;
    for (ulong row = first + part; row < end; row += POP_SUM_PARTS)
        sum += POP_IS_ALIVE(alive, row) ? load_number(heap + values, size, is_signed, is_real, row) : 0;
    parts[POP_MEMBER] = sum;
    for (uint apart = POP_SUM_PARTS / 2; apart; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (part < apart)
            parts[POP_MEMBER] += parts[POP_MEMBER + apart];
    }
    if (part == 0 && first < rows)
        POP_ARRAY(double, sums)[block] = parts[POP_MEMBER];
}

POP_DEVICE_KERNEL(fill_bins, ulong values, ulong size, ulong is_signed, ulong is_real, ulong alive, ulong rows,
                  ulong low, ulong high, ulong bin_count, ulong bins) {
    uint row = POP_ITEM;
    if (row < rows && POP_IS_ALIVE(alive, row)) {
        double value = load_number(heap + values, size, is_signed, is_real, row);
        atomic_inc(POP_ARRAY(uint, bins) + pop_bin_of(value, as_double(low), as_double(high), (uint)bin_count));
    }
}
#endif
