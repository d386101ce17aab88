/* A sorted copy of a population on the plane, and the search that finds who may be near a box.
 * Models never name these.
 *
 * The order is by strip from the top, then by bin from the left, then by slot. Strips and bins
 * measure a power of two, so a float division finds them exactly on any device. Only strips
 * that hold somebody are listed, and bins are found by bisection, so empty space costs nothing. */
#ifndef POPULACE_KERNEL_STRIPS_H
#define POPULACE_KERNEL_STRIPS_H

#include <populace/kernel/frame.h>
#include <populace/kernel/plane.h>

typedef struct {
    pop_address x, y, slots;          /* by place in the order */
    pop_address lanes[POP_MAX_LANES]; /* the same, in the types that kernels work in */
    pop_address tops;                 /* float: each strip's upper edge */
    pop_address starts;               /* each strip's first place, and then `count` */
    uint32_t count, strip_count;
    float bin_width, strip_height;
} pop_strips;

POP_INLINE pop_words pop__key_of(pop__scope in, uint32_t part, uint32_t slot) {
    pop_address keys = in.views[part].keys;
    return pop_words_from(keys ? ((POP_GLOBAL const uint64_t *)pop__at(in.heap, keys))[slot]
                               : slot);
}

typedef struct {
    uint32_t first, end;
} pop__run;

/* Whole bins or strips, from `first` up to `end`. Both are the bits of places: those of floats that
 * are not negative are in the same order, and integers compare sooner. */
typedef struct {
    int32_t first, end;
} pop__stretch;

POP_INLINE pop__stretch pop__stretch_over(float low, float high, float side) {
    float first = pop_floor(low / side) * side, last = pop_floor(high / side) * side;
    int32_t end = (int32_t)pop_float_to_bits(last + side);
    /* Far from the origin, the next bin starts at the next float. */
    pop__stretch stretch = {(int32_t)(first > 0.0f ? pop_float_to_bits(first) : POP__SIGN),
                            end + (last + side == last)};
    return stretch;
}

/* What is within reach of an interval, in rising order: past the far edge, beside the interval, and
 * past the near edge. If there is only one, every displacement within reach is a plain difference.
 */
typedef struct {
    pop__stretch stretches[3];
    uint32_t count;
} pop__images;

POP_INLINE pop__images pop__images_of(pop_axis axis, float low, float high, float radius,
                                      float side) {
    /* A little more than any distance whose square rounds to the radius's. */
    float reach = radius * (1.0f + 0x1p-20f) + 0x1p-60f, past_far_edge = high - axis.side + reach;
    pop__images images;
    uint32_t count = 0;
    if (axis.wraps && past_far_edge >= 0.0f)
        images.stretches[count++] = pop__stretch_over(0.0f, past_far_edge, side);
    images.stretches[count++] = pop__stretch_over(low - reach, high + reach, side);
    if (axis.wraps && low - reach < 0.0f)
        images.stretches[count++] = pop__stretch_over(low - reach + axis.side, axis.side, side);
    images.count = count;
    return images;
}

/* The part of a run whose places are in a stretch. Two bisections go side by side, with no branch
 * to mispredict. */
POP_INLINE pop__run pop__narrow(POP_GLOBAL const void *places, pop__run run, pop__stretch stretch) {
    POP_GLOBAL const float *values = (POP_GLOBAL const float *)places;
    pop__run found = {run.first, run.first};
    for (uint32_t left = run.end - run.first; left; left /= 2) {
        uint32_t step = left - left / 2;
        found.first +=
            step &
            (0u - ((int32_t)pop_float_to_bits(values[found.first + step - 1]) < stretch.first));
        found.end +=
            step & (0u - ((int32_t)pop_float_to_bits(values[found.end + step - 1]) < stretch.end));
    }
    return found;
}

typedef struct {
    pop__images across, down;
    uint32_t next_across, next_down, strip_end;
    pop__run strips, places;
} pop__search;

typedef struct {
    float left, right, top, bottom;
} pop__box;

POP_INLINE pop__search pop__search_near(POP_GLOBAL const pop_strips *sorted, pop_axis across,
                                        pop_axis down, pop__box box, float radius) {
    pop__search search;
    search.across = pop__images_of(across, box.left, box.right, radius, sorted->bin_width);
    search.down = pop__images_of(down, box.top, box.bottom, radius, sorted->strip_height);
    search.next_across = search.across.count;
    search.next_down = search.strip_end = 0;
    search.strips.first = search.strips.end = search.places.first = search.places.end = 0;
    return search;
}

/* Sets `places` to the next run, or returns false. Each search starts where the last one ended, so
 * places only rise and none comes twice, however large the radius. */
POP_INLINE bool pop__search_on(pop__search *search, POP_GLOBAL uint8_t *heap,
                               POP_GLOBAL const pop_strips *sorted) {
    if (search->next_across == search->across.count) {
        while (search->strips.first == search->strips.end) {
            if (search->next_down == search->down.count)
                return false;
            pop__run below = {search->strips.end, sorted->strip_count};
            search->strips = pop__narrow(pop__at(heap, sorted->tops), below,
                                         search->down.stretches[search->next_down++]);
        }
        POP_GLOBAL const uint32_t *start =
            (POP_GLOBAL const uint32_t *)pop__at(heap, sorted->starts) + search->strips.first++;
        search->places.end = start[0];
        search->strip_end = start[1];
        search->next_across = 0;
    }
    pop__run rest = {search->places.end, search->strip_end};
    search->places = pop__narrow(pop__at(heap, sorted->x), rest,
                                 search->across.stretches[search->next_across++]);
    return true;
}

#endif
