/* Rules on a lane's bytes. */
#include "phase/grid_shared.h"

#include <populace/kernel/fate.h>

/* A fate in one word: the first 16 bits of its chance, `otherwise` and `then`. */
POP_DEVICE_KERNEL(condense_fates, ulong fates, ulong count, ulong entries) {
    if (POP_ITEM >= count)
        return;
    pop_fate fate = POP_ARRAY(pop_fate, fates)[POP_ITEM];
    POP_ARRAY(uint, entries)
    [POP_ITEM] = (uint)(fate.chance * 65536.0f) << 16 | fate.otherwise << 8 | fate.then;
}

typedef struct {
    __global const pop_fate *fates;
    __global const uint *entries;
} table;

POP_INLINE uint4 bytes_of(uint word) {
    return (uint4)(word) >> (uint4)(0, 8, 16, 24) & 0xFFu;
}

POP_INLINE uint part_of(uint4 four, uint i) {
    return i == 0 ? four.x : i == 1 ? four.y : i == 2 ? four.z : four.w;
}

/* The next states of the four cells from `first` on, which share a block of the generator. */
POP_INLINE uint settle_four(pop_rule_call call, table rule, uint first, uint states, uint4 counts) {
    uint4 at = bytes_of(states) * call.counts + counts;
    uint4 entry =
        (uint4)(rule.entries[at.x], rule.entries[at.y], rule.entries[at.z], rule.entries[at.w]);
    uint4 next = entry & 0xFFu, otherwise = entry >> 8 & 0xFFu;
    if (any(next != otherwise)) {
        pop_words four = {first / 4, 0}, bits = pop_threefry13(four, call.lead_key);
        uint4 leads =
            (uint4)(bits.low & 0xFFFFu, bits.low >> 16, bits.high & 0xFFFFu, bits.high >> 16);
        next = select(otherwise, next, leads < entry >> 16);
        if (any(leads == entry >> 16)) {
#pragma unroll 1
            for (uint i = 0; i < 4; i++) {
                pop_ledger ledger = {0};
                pop_draw draw = {call.key, call.lead_key, {first + i, 0}, part_of(leads, i),
                                 1,        POP__DRAW_LED, &ledger};
                uint settled = pop_fate_settle(rule.fates[part_of(at, i)], draw);
                next = select(next, (uint4)(settled), (uint4)(0, 1, 2, 3) == i);
            }
        }
    }
    return next.x | next.y << 8 | next.z << 16 | next.w << 24;
}

POP_DEVICE_KERNEL(apply_rule, pop_rule_call call, ulong fates, ulong entries, ulong from, ulong to,
                  ulong counted) {
    uint first = POP_ITEM * POP_RUN;
    if (first >= call.lattice.extent.width * call.lattice.extent.height)
        return;
    table rule = {POP_ARRAY(pop_fate, fates), POP_ARRAY(uint, entries)};
    uint4 states = POP_ARRAY(uint4, from)[POP_ITEM];
    uint4 counts = pop_count_adjacent(call.lattice, heap + from, first, (uchar)counted);
    POP_ARRAY(uint4, to)
    [POP_ITEM] = (uint4)(settle_four(call, rule, first, states.x, bytes_of(counts.x)),
                         settle_four(call, rule, first + 4, states.y, bytes_of(counts.y)),
                         settle_four(call, rule, first + 8, states.z, bytes_of(counts.z)),
                         settle_four(call, rule, first + 12, states.w, bytes_of(counts.w)));
}

/* In place, four cells to an item. `counts` are 0 past the last cell. */
POP_DEVICE_KERNEL(apply_rule_to_counts, pop_rule_call call, ulong fates, ulong entries,
                  ulong states, ulong counts, ulong count_size) {
    uint first = POP_ITEM * 4;
    if (first >= call.lattice.extent.width * call.lattice.extent.height)
        return;
    table rule = {POP_ARRAY(pop_fate, fates), POP_ARRAY(uint, entries)};
    uint4 near = count_size == 1   ? convert_uint4(POP_ARRAY(uchar4, counts)[POP_ITEM])
                 : count_size == 2 ? convert_uint4(POP_ARRAY(ushort4, counts)[POP_ITEM])
                                   : POP_ARRAY(uint4, counts)[POP_ITEM];
    __global uint *own = POP_ARRAY(uint, states) + POP_ITEM;
    *own = settle_four(call, rule, first, *own, near);
}
