#include "device/sort_shared.h"

#define GROUP_INDEX ((uint)get_group_id(0))

enum { TEAM = 16, TEAMS = POP_GROUP / TEAM, MASK_WORDS = POP_GROUP / 32 };

/* The sum over the members before this one, and then over all. All must call it. */
POP_INLINE uint2 group_prefix(__local uint *values, __local uint *teams, uint value) {
    uint team = POP_MEMBER / TEAM;
    uint2 sums = 0;
    values[POP_MEMBER] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = team * TEAM; i < POP_MEMBER; i++)
        sums.x += values[i];
    if (POP_MEMBER % TEAM == TEAM - 1)
        teams[team] = sums.x + value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < TEAMS; i++)
        sums += (uint2)(i < team ? teams[i] : 0, teams[i]);
    return sums;
}

/* For every share but the last, so all tiles are full. */
POP_DEVICE_KERNEL(total_shares, ulong numbers, ulong tiles_each, ulong totals) {
    __local uint shared;
    uint4 sum = 0;
    for (uint tile = 0; tile < (uint)tiles_each; tile++)
        sum += POP_ARRAY(uint4, numbers)[(GROUP_INDEX * tiles_each + tile) * POP_GROUP + POP_MEMBER];
    uint total = pop_group_sum(&shared, sum.x + sum.y + sum.z + sum.w);
    if (POP_MEMBER == 0)
        POP_ARRAY(uint, totals)[GROUP_INDEX] = total;
}

POP_DEVICE_KERNEL(sum_shares, ulong numbers, ulong count, ulong tiles_each, ulong totals) {
    __local uint values[POP_GROUP], teams[TEAMS], shared;
    uint before = 0;
    for (uint share = POP_MEMBER; share < GROUP_INDEX; share += POP_GROUP)
        before += POP_ARRAY(uint, totals)[share];
    before = pop_group_sum(&shared, before);
    for (uint tile = 0; tile < (uint)tiles_each; tile++) {
        ulong at = (GROUP_INDEX * tiles_each + tile) * POP_GROUP + POP_MEMBER;
        /* Whatever lies past the last number reaches only sums past the total. */
        uint4 own = 4 * at <= count ? POP_ARRAY(uint4, numbers)[at] : (uint4)0;
        uint2 sums = group_prefix(values, teams, own.x + own.y + own.z + own.w);
        if (4 * at <= count)
            POP_ARRAY(uint4, numbers)[at] =
                before + sums.x + (uint4)(0, own.x, own.x + own.y, own.x + own.y + own.z);
        before += sums.y;
    }
}

POP_INLINE uint digit_of(uint key, ulong shift, ulong digits) {
    return key >> (uint)shift & ((uint)digits - 1);
}

POP_DEVICE_KERNEL(tally_digits, ulong keys, ulong count, ulong shift, ulong digits, ulong tallies) {
    __local uint found[POP_GROUP];
    found[POP_MEMBER] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint offset = 0; offset < POP_SORT_TILE; offset += POP_GROUP) {
        uint at = GROUP_INDEX * POP_SORT_TILE + offset + POP_MEMBER;
        if (at < count)
            atomic_inc(&found[digit_of(POP_ARRAY(uint, keys)[at], shift, digits)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (POP_MEMBER < digits)
        POP_ARRAY(uint, tallies)[POP_MEMBER * get_num_groups(0) + GROUP_INDEX] = found[POP_MEMBER];
}

/* Each member sets its bit in its digit's mask, and goes after as many as have a lower bit. */
POP_DEVICE_KERNEL(move_by_digit, ulong keys, ulong values, ulong count, ulong shift, ulong digits,
                  ulong tallies, ulong moved_keys, ulong moved_values) {
    __local uint masks[MASK_WORDS][POP_GROUP], places[MASK_WORDS][POP_GROUP];
    const uint word = POP_MEMBER / 32, bit = 1u << POP_MEMBER % 32;
    uint next = POP_MEMBER < digits
                    ? POP_ARRAY(uint, tallies)[POP_MEMBER * get_num_groups(0) + GROUP_INDEX]
                    : 0;
    for (uint offset = 0; offset < POP_SORT_TILE; offset += POP_GROUP) {
        uint at = GROUP_INDEX * POP_SORT_TILE + offset + POP_MEMBER;
        uint key = at < count ? POP_ARRAY(uint, keys)[at] : 0;
        uint value = at < count ? POP_ARRAY(uint, values)[at] : 0;
        uint digit = digit_of(key, shift, digits);
        for (uint i = 0; i < MASK_WORDS; i++)
            masks[i][POP_MEMBER] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (at < count)
            atomic_or(&masks[word][digit], bit);
        barrier(CLK_LOCAL_MEM_FENCE);
        uint rank = popcount(masks[word][digit] & (bit - 1));
        for (uint i = 0; i < MASK_WORDS; i++) {
            places[i][POP_MEMBER] = next;
            next += popcount(masks[i][POP_MEMBER]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (at < count) {
            uint place = places[word][digit] + rank;
            POP_ARRAY(uint, moved_keys)[place] = key;
            POP_ARRAY(uint, moved_values)[place] = value;
        }
    }
}
