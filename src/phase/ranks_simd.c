#include "phase/ranks.h"

POP_INLINE void widen_as(pop__numbers lane, uint32_t size, bool is_real, size_t first,
                         uint32_t count, int64_t *restrict ranks) {
    lane.size = size;
    lane.is_real = is_real;
    for (size_t i = 0; i < count; i++)
        ranks[i] = pop__rank(lane, first + i);
}

static void widen(pop__numbers lane, uint32_t first, uint32_t count, int64_t *ranks) {
    if (lane.is_real)
        widen_as(lane, 4, true, first, count, ranks);
    else if (lane.size == 1)
        widen_as(lane, 1, false, first, count, ranks);
    else if (lane.size == 2)
        widen_as(lane, 2, false, first, count, ranks);
    else if (lane.size == 4)
        widen_as(lane, 4, false, first, count, ranks);
    else
        widen_as(lane, 8, false, first, count, ranks);
}

static pop_rank_range range(const int64_t *ranks, uint32_t count) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (uint32_t i = 0; i < count; i++) {
        least = ranks[i] < least ? ranks[i] : least;
        greatest = ranks[i] > greatest ? ranks[i] : greatest;
    }
    return (pop_rank_range){least, greatest};
}

#define NARROW(type)                     \
    for (uint32_t i = 0; i < count; i++) \
    ((type *)to)[i] = (type)((uint64_t)ranks[i] - (uint64_t)least)

static void narrow(const int64_t *restrict ranks, uint32_t count, int64_t least, uint32_t size,
                   void *restrict to) {
    if (size == 1)
        NARROW(uint8_t);
    else if (size == 2)
        NARROW(uint16_t);
    else if (size == 4)
        NARROW(uint32_t);
    else
        NARROW(uint64_t);
}

const pop_rank_loops POP_VARIANT(pop_rank_loops) = {widen, range, narrow};
