#ifndef POP_SPACE_PLANE_SHARED_H
#define POP_SPACE_PLANE_SHARED_H

#include <populace/kernel/strips.h>

/** Places at NaN after the last, since pair kernels on a device read in fours. */
enum { POP_SORTED_PADDING = 3 };

POP_INLINE bool pop_may_stand(float width, float height, float x, float y) {
    return (x >= 0.0f) & (x < width) & (y >= 0.0f) & (y < height);
}

/** Numbers the bins or strips in the order of pop_ruler_cell, without a double. `side` is a power
 *  of two and `place` is not negative. */
POP_INLINE uint32_t pop_plane_cell(float place, float side) {
    const float far = side * 0x1p24f;
    return place < far ? (uint32_t)(place / side)
                       : (1u << 24) + (pop_float_to_bits(place) - pop_float_to_bits(far));
}

/** A population as the plane's device code sees it. */
typedef struct {
    uint64_t x, y, alive;
    uint64_t stray; /**< two floats: where the agent stood that `ticket` reports */
    float width, height;
    uint32_t rows, ticket;
} pop_places;

/** The lanes of a sorted copy. Those with a size of 0 are left out. */
typedef struct {
    uint64_t from[POP_MAX_LANES], to[POP_MAX_LANES];
    uint8_t sizes[POP_MAX_LANES];
    uint32_t signed_lanes, x_lane;
} pop_lane_copies;

#endif
