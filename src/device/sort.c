/* A radix sort from the lowest digit. Each tile tallies its digits, a prefix sum turns the tallies
 * into places, and each tile moves its keys there. */
#include "device/sort.h"

#include "device/sort_shared.h"
#include "store/memo.h"

#define KERNELS "device/sort.cl"

/* Enough to fill a GPU, and few enough that each can add up the totals of those before it. */
enum { MOST_SHARES = 1024 };

typedef struct {
    pop_region arrays[4], tallies, totals;
} scratch;

static scratch *scratch_of(pop_sim *sim) {
    static const pop_memo_kind kind = {sizeof(scratch), 0};
    return pop_sim_memo(sim, &kind, 0);
}

static uint64_t reserve_numbers(pop_sim *sim, pop_region *region, size_t count) {
    return pop_device_reserve(sim, region, (count + 4) * sizeof(uint32_t));
}

void pop_device_prefix_sum(pop_sim *sim, uint64_t address, uint32_t count) {
    scratch *memo = scratch_of(sim);
    if (!memo)
        return;
    size_t tiles = count / POP_SUM_TILE + 1, tiles_each = (tiles + MOST_SHARES - 1) / MOST_SHARES;
    size_t shares = (tiles + tiles_each - 1) / tiles_each;
    uint64_t totals = reserve_numbers(sim, &memo->totals, MOST_SHARES);
    POP_LAUNCH(sim, KERNELS, "total_shares", (shares - 1) * POP_GROUP, address, tiles_each, totals);
    POP_LAUNCH(sim, KERNELS, "sum_shares", shares * POP_GROUP, address, count, tiles_each, totals);
}

pop_keyed pop_device_sort_space(pop_sim *sim, uint32_t count) {
    scratch *memo = scratch_of(sim);
    uint64_t at[4] = {0};
    for (int i = 0; memo && i < 4; i++)
        at[i] = reserve_numbers(sim, &memo->arrays[i], count);
    return (pop_keyed){at[0], at[1], at[2], at[3]};
}

void pop_device_sort(pop_sim *sim, pop_keyed *arrays, uint32_t count, uint32_t highest) {
    scratch *memo = scratch_of(sim);
    if (!memo || !highest || count < 2)
        return;
    uint32_t bits = 32 - (uint32_t)__builtin_clz(highest);
    uint32_t passes = (bits + POP_MOST_DIGIT_BITS - 1) / POP_MOST_DIGIT_BITS;
    uint32_t digit_bits = (bits + passes - 1) / passes, digits = 1u << digit_bits;
    uint32_t tiles = (count - 1) / POP_SORT_TILE + 1;
    size_t items = (size_t)tiles * POP_GROUP;
    uint64_t tallies = reserve_numbers(sim, &memo->tallies, (size_t)tiles * digits);
    for (uint32_t shift = 0; shift < bits; shift += digit_bits) {
        const pop_keyed from = *arrays;
        *arrays = (pop_keyed){from.spare_keys, from.spare_values, from.keys, from.values};
        POP_LAUNCH(sim, KERNELS, "tally_digits", items, from.keys, count, shift, digits, tallies);
        pop_device_prefix_sum(sim, tallies, tiles * digits);
        POP_LAUNCH(sim, KERNELS, "move_by_digit", items, from.keys, from.values, count, shift,
                   digits, tallies, arrays->keys, arrays->values);
    }
}
