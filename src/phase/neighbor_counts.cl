#include "device/group_shared.h"

/* Few nodes flip, so a group first lists its own, and then shares out their rows. */
#define NODES_PER_ITEM 4
#define ITEMS_PER_ROW 8

POP_DEVICE_KERNEL(spread_flips, ulong values, ulong size, ulong alive, ulong rows, ulong value, ulong members,
                  ulong spans, ulong neighbors, ulong counts) {
    __local uint flips[POP_GROUP * NODES_PER_ITEM], flip_count;
    if (POP_MEMBER == 0)
        flip_count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < NODES_PER_ITEM; i++) {
        uint node = ((uint)get_group_id(0) * NODES_PER_ITEM + i) * POP_GROUP + POP_MEMBER;
        if (node >= rows)
            continue;
        uchar holds = pop_load_bits(heap + values, size, node) == pop_stored_bits(value, size) && POP_IS_ALIVE(alive, node);
        if (holds != heap[members + node]) {
            heap[members + node] = holds;
            flips[atomic_inc(&flip_count)] = 2 * node + holds;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = POP_MEMBER / ITEMS_PER_ROW; i < flip_count; i += POP_GROUP / ITEMS_PER_ROW) {
        pop__span span = POP_ARRAY(pop__span, spans)[flips[i] / 2];
        for (uint at = POP_MEMBER % ITEMS_PER_ROW; at < span.count; at += ITEMS_PER_ROW)
            atomic_add(POP_ARRAY(uint, counts) + POP_ARRAY(uint, neighbors)[span.start + at], flips[i] & 1 ? 1u : ~0u);
    }
}

POP_DEVICE_KERNEL(recount_nodes, ulong nodes, ulong node_count, ulong members, ulong spans, ulong neighbors, ulong counts) {
    if (POP_ITEM >= node_count)
        return;
    uint node = POP_ARRAY(uint, nodes)[POP_ITEM], total = 0;
    pop__span span = POP_ARRAY(pop__span, spans)[node];
    for (uint at = 0; at < span.count; at++)
        total += heap[members + POP_ARRAY(uint, neighbors)[span.start + at]];
    /* A node may be listed twice. */
    atomic_xchg(POP_ARRAY(uint, counts) + node, total);
}
