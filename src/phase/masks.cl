#include "phase/births_shared.h"
#include "phase/selection_shared.h"

POP_DEVICE_KERNEL(mark, pop_row_test living, ulong chance, ulong chances, ulong key, ulong lead_key,
                  ulong mask) {
    if (!pop_row_passes(heap, living, POP_ITEM))
        return;
    pop_ledger ledger = {0};
    pop_draw draw = {pop_words_from(key),
                     pop_words_from(lead_key),
                     pop_words_from(pop_row_key(heap, living, POP_ITEM)),
                     0,
                     0,
                     POP__DRAW_NAMED,
                     &ledger};
    heap[mask + POP_ITEM] =
        pop_chance(draw, chances ? POP_ARRAY(float, chances)[POP_ITEM] : as_float((uint)chance));
}

POP_DEVICE_KERNEL(weigh_rows, pop_row_test test, ulong matching, ulong weights) {
    if (POP_ITEM < test.rows)
        POP_ARRAY(uint, weights)
    [POP_ITEM] = matching ? pop_row_passes(heap, test, POP_ITEM)
                 : POP_IS_ALIVE(test.alive, POP_ITEM)
                     ? (uint)pop_load_bits(heap + test.lane, test.size, POP_ITEM)
                     : 0;
}

/* The total's upper half, which goes after it. */
POP_DEVICE_KERNEL(count_wraps, ulong rows, ulong sums) {
    if (POP_ITEM < rows && POP_ARRAY(uint, sums)[POP_ITEM + 1] < POP_ARRAY(uint, sums)[POP_ITEM])
        atomic_inc(POP_ARRAY(uint, sums) + rows + 1);
}

POP_INLINE uint own_weight(__global const uint *sums, uint rows) {
    return POP_ITEM < rows ? sums[POP_ITEM + 1] - sums[POP_ITEM] : 0;
}

POP_DEVICE_KERNEL(retire_rows, ulong rows, ulong sums, ulong alive, ulong freed) {
    if (!own_weight(POP_ARRAY(uint, sums), rows))
        return;
    heap[alive + POP_ITEM] = 0;
    POP_ARRAY(uint, freed)[POP_ARRAY(uint, sums)[POP_ITEM]] = POP_ITEM;
}

POP_INLINE void store_bits(__global uchar *values, uint size, uint row, ulong bits) {
    if (size == 1)
        values[row] = (uchar)bits;
    else if (size == 2)
        ((__global ushort *)values)[row] = (ushort)bits;
    else if (size == 4)
        ((__global uint *)values)[row] = (uint)bits;
    else
        ((__global ulong *)values)[row] = bits;
}

/* A work item for each newborn, so that one large litter holds up nobody. */
POP_DEVICE_KERNEL(bear_children, ulong born, ulong sums, ulong parent_rows, ulong parent_keys,
                  ulong parent_children, ulong lineage, ulong live, ulong rows, ulong next_id,
                  ulong order, ulong ids, ulong keys, ulong alive, ulong children, ulong lanes,
                  ulong lane_count) {
    if (POP_ITEM >= born)
        return;
    uint parent = 0;
    for (uint end = parent_rows; end - parent > 1;) {
        uint middle = (parent + end) / 2;
        if (POP_ARRAY(uint, sums)[middle] <= POP_ITEM)
            parent = middle;
        else
            end = middle;
    }
    uint rank = live + POP_ITEM, slot = rank < rows ? POP_ARRAY(uint, order)[rank] : rank;
    uint nth =
        POP_ARRAY(uint, parent_children)[parent] + (POP_ITEM - POP_ARRAY(uint, sums)[parent]);
    POP_ARRAY(ulong, keys)
    [slot] = pop_derive_agent_key(pop_family_origin(POP_ARRAY(ulong, parent_keys)[parent], lineage),
                                  nth);
    POP_ARRAY(ulong, ids)[slot] = next_id + POP_ITEM;
    heap[alive + slot] = 1;
    if (children)
        POP_ARRAY(uint, children)[slot] = 0;
    for (uint i = 0; i < lane_count; i++) {
        pop_newborn_lane lane = POP_ARRAY(pop_newborn_lane, lanes)[i];
        store_bits(heap + lane.values, lane.size, slot,
                   lane.source ? pop_load_bits(heap + lane.source, lane.size, parent) : lane.bits);
    }
}

POP_DEVICE_KERNEL(spend_litters, ulong rows, ulong sums, ulong children, ulong litters,
                  ulong size) {
    uint litter = own_weight(POP_ARRAY(uint, sums), rows);
    if (!litter)
        return;
    POP_ARRAY(uint, children)[POP_ITEM] += litter;
    store_bits(heap + litters, size, POP_ITEM, 0);
}
