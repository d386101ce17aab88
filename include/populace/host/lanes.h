/* Reading, writing and summing up lanes, of any population, graph or list.
 *
 * Storage is private, so that the engine knows what changed. A row that does not exist or is
 * retired, and a value that the lane cannot hold, are errors. A PLACE lane holds a row of its
 * places, or POP_NONE. */
#ifndef POPULACE_HOST_LANES_H
#define POPULACE_HOST_LANES_H

#include <populace/host/population.h>

/* These make a lane's array current, if that is all that stands in the way, or else fail the
 * simulation and return false. */
POP_API bool pop__prepare_get(pop_sim *sim, pop_lane lane, uint32_t row, bool as_real);
POP_API bool pop__prepare_set(pop_sim *sim, pop_lane lane, uint32_t row, double value,
                              bool as_real);

POP_API void pop__refuse_sum(pop_sim *sim, pop_lane lane, int64_t a, int64_t b);

POP_INLINE int64_t pop__load(const void *values, uint32_t type, size_t row) {
    switch (type) {
    case POP_U8:
        return ((const uint8_t *)values)[row];
    case POP_U16:
        return ((const uint16_t *)values)[row];
    case POP_U32:
        return ((const uint32_t *)values)[row];
    case POP_I8:
        return ((const int8_t *)values)[row];
    case POP_I16:
        return ((const int16_t *)values)[row];
    case POP_I32:
        return ((const int32_t *)values)[row];
    default:
        return ((const int64_t *)values)[row];
    }
}

/** The bytes in one value of a pop_type. */
POP_INLINE uint32_t pop_type_size(uint32_t type) {
    return type == POP_U8 || type == POP_I8     ? 1
           : type == POP_U16 || type == POP_I16 ? 2
           : type == POP_I64 || type == POP_F64 ? 8
                                                : 4;
}

POP_INLINE void pop__store(void *values, uint32_t size, size_t row, int64_t bits) {
    switch (size) {
    case 1:
        ((uint8_t *)values)[row] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)values)[row] = (uint16_t)bits;
        break;
    case 4:
        __builtin_memcpy((uint32_t *)values + row, &(uint32_t){(uint32_t)bits}, 4);
        break;
    default:
        ((int64_t *)values)[row] = bits;
    }
}

POP_INLINE bool pop__fits(pop_lane lane, int64_t value) {
    switch (lane.type) {
    case POP_U8:
        return (uint64_t)value < (lane.state_count ? lane.state_count : 0x100u);
    case POP_U16:
        return value == (uint16_t)value;
    case POP_U32:
        return value == (uint32_t)value;
    case POP_I8:
        return value == (int8_t)value;
    case POP_I16:
        return value == (int16_t)value;
    case POP_I32:
        return value == (int32_t)value;
    default:
        return lane.type == POP_I64;
    }
}

/* Also by where a PLACE lane can lead, as in a kernel. */
POP_INLINE bool pop__may_hold(const pop_sim *sim, pop_lane lane, int64_t value) {
    return pop__fits(lane, value) &&
           (!lane.place ||
            pop__is_place((uint32_t)value, pop__view_of(sim, lane.place - 1u)->rows));
}

POP_INLINE void pop__write(pop_sim *sim, pop_lane lane, uint32_t row, int64_t bits) {
    const pop__view *view = pop__view_of(sim, lane.part);
    size_t stamp = (size_t)(row / POP_BLOCK_ROWS) * view->stamps_per_block + lane.index;
    ((uint64_t *)view->stamps)[stamp] = ((const pop__head *)sim)->clock;
    pop__store(view->lanes[lane.index], pop_type_size(lane.type), row, bits);
}

POP_INLINE bool pop__may_get(pop_sim *sim, pop_lane lane, uint32_t row, bool as_real) {
    const pop__view *view = pop__view_of(sim, lane.part);
    return (POP__USUALLY(as_real == (lane.type == POP_F32)) && POP__USUALLY(row < view->rows) &&
            (POP__USUALLY(view->readable >> lane.index & 1) ||
             (POP__USUALLY(!(view->away >> lane.index & 1)) && pop__surely_holds(view, row)))) ||
           pop__prepare_get(sim, lane, row, as_real);
}

POP_INLINE bool pop__may_set(const pop_sim *sim, pop_lane lane, uint32_t row) {
    const pop__view *view = pop__view_of(sim, lane.part);
    return POP__USUALLY(view->writable >> lane.index & 1) && pop__surely_holds(view, row);
}

/** A row of a lane of whole numbers or states. */
POP_INLINE int64_t pop_get(pop_sim *sim, pop_lane lane, uint32_t row) {
    if (!pop__may_get(sim, lane, row, false))
        return 0;
    return pop__load(pop__view_of(sim, lane.part)->lanes[lane.index], lane.type, row);
}

/** Writes a row of a lane of whole numbers or states. */
POP_INLINE void pop_set(pop_sim *sim, pop_lane lane, uint32_t row, int64_t value) {
    if ((POP__USUALLY(pop__may_hold(sim, lane, value)) && pop__may_set(sim, lane, row)) ||
        pop__prepare_set(sim, lane, row, (double)value, false))
        pop__write(sim, lane, row, value);
}

/** Adds to a row of a lane of whole numbers. */
POP_INLINE void pop_add(pop_sim *sim, pop_lane lane, uint32_t row, int64_t amount) {
    if (!(POP__USUALLY(lane.type != POP_F32) && pop__may_set(sim, lane, row)) &&
        !pop__prepare_set(sim, lane, row, 0, false))
        return;
    int64_t old = pop__load(pop__view_of(sim, lane.part)->lanes[lane.index], lane.type, row), sum;
    if (POP__USUALLY(!__builtin_add_overflow(old, amount, &sum)) &&
        POP__USUALLY(pop__may_hold(sim, lane, sum)))
        pop__write(sim, lane, row, sum);
    else
        pop__refuse_sum(sim, lane, old, amount);
}

/** A row of an f32 lane. */
POP_INLINE float pop_get_real(pop_sim *sim, pop_lane lane, uint32_t row) {
    if (!pop__may_get(sim, lane, row, true))
        return 0;
    return ((const float *)pop__view_of(sim, lane.part)->lanes[lane.index])[row];
}

/** Writes a row of an f32 lane. NaN is an error. */
POP_INLINE void pop_set_real(pop_sim *sim, pop_lane lane, uint32_t row, float value) {
    if ((POP__USUALLY(lane.type == POP_F32) && POP__USUALLY(value == value) &&
         pop__may_set(sim, lane, row)) ||
        pop__prepare_set(sim, lane, row, (double)value, true))
        pop__write(sim, lane, row, pop_float_to_bits(value));
}

/** A hint that this row of a lane will soon be read. It changes no result, and any row is allowed.
 */
POP_INLINE void pop_prefetch_value(const pop_sim *sim, pop_lane lane, uint32_t row) {
    const pop__view *view = pop__view_of(sim, lane.part);
    if (row >= view->rows)
        return;
    __builtin_prefetch((const char *)view->lanes[lane.index] +
                       (size_t)row * pop_type_size(lane.type));
    if (view->alive)
        __builtin_prefetch((const uint8_t *)view->alive + row);
}

/** Whether the user gave this lane's starting values. POP_INIT can read them, and whatever it
 * writes over them is undone, so it need ask only before drawing a value that something else
 * follows. */
POP_API bool pop_lane_given(const pop_sim *sim, pop_lane lane);

/** Sets every row. */
POP_API void pop_fill(pop_sim *sim, pop_lane lane, double value);

/** Sets a uniformly chosen `count` of the living rows, or all if there are fewer. With the same
 *  stream, a larger count takes the same rows and more. */
POP_API void pop_set_some(pop_sim *sim, pop_lane lane, double value, uint32_t count,
                          pop_stream *stream);

/** A lane's whole array, retired rows included. Empty once the simulation has failed. */
typedef struct {
    void *values;
    uint32_t count;
} pop_borrowed;

/** Lends a lane until pop_release or the end of the hook. Meanwhile its table cannot gain or lose
 *  rows, and no pass runs. After a borrow for writing, all that derives from the lane is worked out
 *  anew. */
POP_API pop_borrowed pop_borrow(pop_sim *sim, pop_lane lane, bool for_writing);
POP_API void pop_release(pop_sim *sim, pop_lane lane);

/** The number of living rows that hold `value`. Asking again costs only the blocks that changed. */
POP_API uint32_t pop_count(pop_sim *sim, pop_lane lane, int64_t value);

/** Over living rows, in an order that no thread count changes. Asking again costs only the blocks
 *  that changed. The mean of none is NaN. */
POP_API double pop_sum(pop_sim *sim, pop_lane lane);
POP_API double pop_mean(pop_sim *sim, pop_lane lane);

/** The Gini coefficient, from 0 if all hold the same to 1 - 1/n if one holds everything; NaN of
 *  none. A negative value is an error. O(rows) for whole numbers whose range is shorter than the
 *  table, and otherwise a sort. */
POP_API double pop_gini(pop_sim *sim, pop_lane lane);

/** Fills a HISTOGRAM statistic from a lane: pop_histogram(sim, person_age, out->ages). A value
 *  outside the declared range counts in the nearest bin. */
POP_API void pop_histogram(pop_sim *sim, pop_lane lane, double *statistic);

#endif
