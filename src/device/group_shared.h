/* What the engine's own device code starts from. A file named *_shared.h builds as C and as
 * OpenCL C, and a .cl file may include it. */
#ifndef POP_DEVICE_GROUP_SHARED_H
#define POP_DEVICE_GROUP_SHARED_H

#include <populace/kernel/frame.h>

/** The work items in a group of the engine's kernels. A launch is rounded up to whole groups. */
#define POP_GROUP 256

#ifndef POP_HOST
/** Starts a device kernel. Its further parameters are all ulong, after the launch's blob if any. */
#define POP_DEVICE_KERNEL(name, ...)                                           \
    __kernel __attribute__((reqd_work_group_size(POP_GROUP, 1, 1))) void name( \
        __global uchar *heap, __VA_ARGS__)

#define POP_ARRAY(type, address) ((__global type *)(heap + (address)))
#define POP_ITEM ((uint)get_global_id(0))
#define POP_MEMBER ((uint)get_local_id(0))

/** `alive` is pop_device_alive. */
#define POP_IS_ALIVE(alive, row) (!(alive) || heap[(alive) + (row)])

/** The bits of a row of a lane that is `size` bytes wide, and of `value` as that lane stores it. */
POP_INLINE ulong pop_load_bits(__global const uchar *values, uint size, uint row) {
    return size == 1   ? values[row]
           : size == 2 ? ((__global const ushort *)values)[row]
           : size == 4 ? ((__global const uint *)values)[row]
                       : ((__global const ulong *)values)[row];
}

POP_INLINE ulong pop_stored_bits(ulong value, uint size) {
    return size == 8 ? value : value & ((1ul << 8 * size) - 1);
}

/** The sum over the group, for every member, all of which must call it. `shared` holds one uint. */
POP_INLINE uint pop_group_sum(__local uint *shared, uint value) {
    if (POP_MEMBER == 0)
        *shared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value)
        atomic_add(shared, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared;
}
#endif

#endif
