#include "device/group_shared.h"
#include "space/plane_shared.h"

/* These tickets have one kind of fault, so any number serves. */
enum { STRAY = POP_FAULT_LANE };

/* Later launches may move the reported agent before the host hears of it. */
POP_INLINE void keep_stray(__global uchar *heap, uint ticket, ulong x, ulong y, ulong stray) {
    __global const pop_fault_record *record = POP_ARRAY(pop_fault_record, POP_FAULT_RECORD);
    if (record->first_ticket == ~ticket) {
        POP_ARRAY(float, stray)[0] = POP_ARRAY(float, x)[~record->first_rows[STRAY]];
        POP_ARRAY(float, stray)[1] = POP_ARRAY(float, y)[~record->first_rows[STRAY]];
    }
}

/* A width or height is the bits of a float, or 0 to leave that axis out of the keys. */
POP_DEVICE_KERNEL(make_keys, pop_places places, ulong bin_width, ulong strip_height, ulong columns,
                  ulong retired_key, ulong has_order, ulong keys, ulong slots) {
    if (POP_ITEM >= places.rows)
        return;
    uint slot = has_order ? POP_ARRAY(uint, slots)[POP_ITEM] : POP_ITEM, key = 0;
    float x = POP_ARRAY(float, places.x)[slot], y = POP_ARRAY(float, places.y)[slot];
    if (!POP_IS_ALIVE(places.alive, slot))
        key = (uint)retired_key;
    else if (!pop_may_stand(places.width, places.height, x, y))
        pop_record_fault(heap, places.ticket, STRAY, slot);
    else
        key = (strip_height ? pop_plane_cell(y, as_float((uint)strip_height)) * (uint)columns : 0) +
              (bin_width ? pop_plane_cell(x, as_float((uint)bin_width)) : 0);
    POP_ARRAY(uint, keys)[POP_ITEM] = key;
    POP_ARRAY(uint, slots)[POP_ITEM] = slot;
}

/* Also marks the places that open a strip. */
POP_DEVICE_KERNEL(copy_sorted, pop_lane_copies copies, ulong count, ulong columns, ulong keys,
                  ulong order, ulong slots, ulong openings) {
    const uint place = POP_ITEM;
    const bool is_agent = place < count;
    if (place >= count + POP_SORTED_PADDING)
        return;
    const uint slot = is_agent ? POP_ARRAY(uint, order)[place] : 0;
    POP_ARRAY(uint, slots)[place] = slot;
    if (is_agent)
        POP_ARRAY(uint, openings)[place] =
            place == 0 || POP_ARRAY(uint, keys)[place] / (uint)columns !=
                              POP_ARRAY(uint, keys)[place - 1] / (uint)columns;
    /* With an index that varies, a GPU would make each work item its own copy of `copies`. */
#pragma unroll
    for (uint lane = 0; lane < POP_MAX_LANES; lane++) {
        const uint size = copies.sizes[lane], spare = 32 - 8 * size;
        if (!size)
            continue;
        ulong bits = is_agent || lane != copies.x_lane
                         ? pop_load_bits(heap + copies.from[lane], size, slot)
                         : as_uint(NAN);
        if (size == 8)
            POP_ARRAY(ulong, copies.to[lane])[place] = bits;
        else
            POP_ARRAY(int, copies.to[lane])[place] =
                copies.signed_lanes >> lane & 1 ? (int)((uint)bits << spare) >> spare : (int)bits;
    }
}

/* `opened` says how many strips open before each place. */
POP_DEVICE_KERNEL(list_strips, pop_strips strips, ulong opened, ulong address, ulong ticket,
                  ulong x, ulong y, ulong stray) {
    const uint place = POP_ITEM;
    if (place > strips.count)
        return;
    const uint strip = POP_ARRAY(uint, opened)[place];
    if (place == strips.count) {
        __global pop_strips *listed = POP_ARRAY(pop_strips, address);
        const bool has_failed = POP_ARRAY(pop_fault_record, POP_FAULT_RECORD)->first_ticket != 0;
        POP_ARRAY(uint, strips.starts)[strip] = place;
        *listed = strips;
        listed->count = has_failed ? 0 : place;
        listed->strip_count = has_failed ? 0 : strip;
        keep_stray(heap, (uint)ticket, x, y, stray);
    } else if (POP_ARRAY(uint, opened)[place + 1] != strip) {
        const float height = strips.strip_height;
        POP_ARRAY(uint, strips.starts)[strip] = place;
        POP_ARRAY(float, strips.tops)[strip] =
            pop_floor(POP_ARRAY(float, strips.y)[place] / height) * height;
    }
}

/* `moves` holds every dx, then every dy, and then any slots. */
POP_DEVICE_KERNEL(move_agents, pop_places places, ulong x_edges, ulong y_edges, ulong moves,
                  ulong count, ulong has_slots) {
    if (POP_ITEM >= count)
        return;
    const uint slot = has_slots ? POP_ARRAY(uint, moves)[2 * count + POP_ITEM] : POP_ITEM;
    if (!POP_IS_ALIVE(places.alive, slot))
        return;
    __global float *x = POP_ARRAY(float, places.x) + slot, *y = POP_ARRAY(float, places.y) + slot;
    *x = pop_land(pop__axis(places.width, (uint)x_edges), *x + POP_ARRAY(float, moves)[POP_ITEM]);
    *y = pop_land(pop__axis(places.height, (uint)y_edges),
                  *y + POP_ARRAY(float, moves)[count + POP_ITEM]);
    if (!pop_may_stand(places.width, places.height, *x, *y))
        pop_record_fault(heap, places.ticket, STRAY, slot);
}

POP_DEVICE_KERNEL(keep_moved_stray, ulong ticket, ulong x, ulong y, ulong stray) {
    if (POP_ITEM == 0)
        keep_stray(heap, (uint)ticket, x, y, stray);
}
