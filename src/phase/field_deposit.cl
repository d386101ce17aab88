/* An item to an agent. Agents crowd, so a group first pools what it brings to each cell in local
 * memory, and only then goes to the cell. */
#include "phase/field_shared.h"

enum { POOL_BITS = 10, POOLS = 1 << POOL_BITS };

typedef struct {
    uint cells[POOLS], low[POOLS], high[POOLS];
} pools;

typedef struct {
    uint cell; /* or POP_NONE */
    float amount;
    uint pool;
    bool pooled; /* or else another cell has its pool */
    bool goes;   /* to the cell, for itself or for the pool */
} errand;

/* Every member of the group must call this. */
POP_INLINE errand join_pool(__global uchar *heap, pop_deposit_call call, __local pools *shared) {
    const uint row = POP_ITEM;
    errand own = {POP_NONE, 0, 0, false, false};
    if (row < call.rows) {
        own.amount = POP_ARRAY(float, call.amounts)[row];
        uint cell = POP_ARRAY(uint, call.place)[row];
        if (call.y)
            cell = pop__cell_under(call.extent, call.world_width, call.world_height, as_float(cell),
                                   POP_ARRAY(float, call.y)[row]);
        if (POP_IS_ALIVE(call.alive, row) &&
            (!call.filter || pop_load_bits(heap + call.filter, call.filter_size, row) ==
                                 pop_stored_bits(call.value, call.filter_size))) {
            if (cell < call.extent.width * call.extent.height)
                own.cell = cell;
            else
                pop_record_fault(heap, call.ticket, POP_DEPOSIT_STRAY, row);
        }
    }
    for (uint i = 0; i < POOLS; i += POP_GROUP)
        shared->cells[i + POP_MEMBER] = POP_NONE;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own.cell != POP_NONE) {
        own.pool = own.cell * 0x9E3779B1u >> (32 - POOL_BITS);
        uint holder = atomic_cmpxchg(&shared->cells[own.pool], POP_NONE, own.cell);
        own.pooled = holder == POP_NONE || holder == own.cell;
        own.goes = holder != own.cell;
        if (holder == POP_NONE)
            shared->low[own.pool] = shared->high[own.pool] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return own;
}

/* The same. */
POP_INLINE uint highest_in_pool(__local pools *shared, errand own, uint value) {
    if (own.pooled)
        atomic_max(&shared->low[own.pool], value);
    barrier(CLK_LOCAL_MEM_FENCE);
    return own.pooled ? shared->low[own.pool] : value;
}

POP_INLINE void mark_filled(__global uchar *heap, pop_deposit_call call, uint cell) {
    atomic_or(POP_ARRAY(uint, call.filled) + cell / POP_BLOCK_ROWS, 1);
}

/* Floats from +0 up are in the order of their bits as signed numbers, above all negative ones, and
 * those are in the reverse order of their bits as unsigned numbers. */
POP_DEVICE_KERNEL(raise_cells, pop_deposit_call call) {
    __local pools shared;
    errand own = join_pool(heap, call, &shared);
    uint bits = as_uint(own.amount);
    uint rank = highest_in_pool(&shared, own, bits > POP__SIGN ? ~bits : bits | POP__SIGN);
    if (!own.goes)
        return;
    __global uint *cell = POP_ARRAY(uint, call.field) + own.cell;
    if (rank < POP__SIGN) {
        atomic_min(cell, ~rank);
        return;
    }
    bits = rank ^ POP__SIGN;
    uint was = (uint)atomic_max((__global int *)cell, (int)bits);
    if (bits && !was)
        mark_filled(heap, call, own.cell);
    if (!bits && was == POP__SIGN)
        atomic_cmpxchg(cell, 0, POP__SIGN); /* +0 is no more than -0 */
}

POP_DEVICE_KERNEL(find_exponents, pop_deposit_call call) {
    __local pools shared;
    errand own = join_pool(heap, call, &shared);
    uint top = highest_in_pool(&shared, own, pop__amount_exponent(own.amount));
    if (own.goes)
        atomic_max(&POP_ARRAY(pop_split_account, call.accounts)[own.cell].top, top);
}

/* Whoever makes the low word wrap carries into the high one. */
#define ADD_SPLIT(low, high, units) \
    atomic_add(high, (uint)((units) >> 32) + (atomic_add(low, (uint)(units)) > ~(uint)(units)))

POP_DEVICE_KERNEL(add_units, pop_deposit_call call) {
    __local pools shared;
    errand own = join_pool(heap, call, &shared);
    __global pop_split_account *accounts = POP_ARRAY(pop_split_account, call.accounts);
    ulong units = own.cell == POP_NONE
                      ? 0
                      : pop__amount_units(own.amount, accounts[own.cell].top, call.spare_bits);
    if (own.pooled)
        ADD_SPLIT(&shared.low[own.pool], &shared.high[own.pool], units);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own.pooled)
        units = upsample(shared.high[own.pool], shared.low[own.pool]);
    if (own.goes)
        ADD_SPLIT(&accounts[own.cell].low, &accounts[own.cell].high, units);
}

POP_DEVICE_KERNEL(settle_cells, pop_deposit_call call) {
    __local pools shared;
    errand own = join_pool(heap, call, &shared);
    if (!own.goes)
        return;
    __global pop_split_account *owed = POP_ARRAY(pop_split_account, call.accounts) + own.cell;
    uint top = atomic_xchg(&owed->top, 0);
    if (!top)
        return;
    long units = (long)upsample(owed->high, owed->low);
    owed->low = owed->high = 0;
    __global float *cell = POP_ARRAY(float, call.field) + own.cell;
    float was = *cell, total = was + pop__units_amount(units, top, call.spare_bits);
    if (pop_deposit_overflows(top, total)) {
        pop_record_fault(heap, call.ticket, POP_DEPOSIT_OVERFLOW, own.cell);
    } else if (units) {
        *cell = total;
        if (!as_uint(was))
            mark_filled(heap, call, own.cell);
    }
}
