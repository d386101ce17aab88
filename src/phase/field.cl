#include "phase/field_shared.h"

/* A group to a block. `filled` has a word for each, which is 0 only if the block is all +0, and is
 * made anew unless it is `trusted`. */
POP_DEVICE_KERNEL(decay_cells, ulong field, ulong filled, ulong trusted, ulong kept_bits,
                  ulong least_bits) {
    __local uint shared;
    __global uint *flag = POP_ARRAY(uint, filled) + get_group_id(0);
    if (trusted && !*flag)
        return;
    const float kept = as_float((uint)kept_bits), least = as_float((uint)least_bits);
    __global float4 *cells = POP_ARRAY(float4, field) + POP_ITEM;
    float4 was = *cells,
           now = (float4)(pop__decayed(was.x, kept, least), pop__decayed(was.y, kept, least),
                          pop__decayed(was.z, kept, least), pop__decayed(was.w, kept, least));
    if (any(as_uint4(now) != as_uint4(was)))
        *cells = now;
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint holding = pop_group_sum(&shared, any(as_uint4(now) != 0));
    if (POP_MEMBER == 0)
        *flag = holding;
}

/* `walls` is 0 if there are none. */
POP_DEVICE_KERNEL(diffuse_cells, pop_lattice grid, ulong from, ulong to, ulong part_bits,
                  ulong walls, ulong wall, ulong ticket) {
    const uint cell = POP_ITEM;
    if (cell >= grid.extent.width * grid.extent.height)
        return;
    const int x = pop__cell_x(grid.extent, cell), y = pop__cell_y(grid.extent, cell);
    const uint open = pop_adjacent_ways(grid.form, grid.shape, y);
    const float value = POP_ARRAY(float, from)[cell];
    float gaps[8];
#pragma unroll
    for (uint way = 0; way < 8; way++) {
        uint other = pop_adjacent_cell(grid, x, y, way);
        bool flows =
            (open >> way & 1) && other != POP_NONE && !(walls && heap[walls + other] == wall);
        gaps[way] = flows ? POP_ARRAY(float, from)[other] - value : 0.0f;
    }
    float result = walls && heap[walls + cell] == wall
                       ? value
                       : pop__diffused(value, as_float((uint)part_bits), gaps);
    if (!isfinite(result))
        pop_record_fault(heap, ticket, POP_FAULT_LANE, cell);
    POP_ARRAY(float, to)[cell] = result;
}
