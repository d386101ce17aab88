#include "space/plane.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { WIDTH = POP_VECTOR_BYTES / 4 };
typedef float reals __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef int32_t masks __attribute__((vector_size(POP_VECTOR_BYTES)));

/* Both give `b` if either is NaN. */
static inline reals greater(reals a, reals b) {
#ifdef __AVX512F__
    return _mm512_max_ps(a, b);
#else
    masks first = a > b;
    return (reals)(((masks)a & first) | ((masks)b & ~first));
#endif
}

static inline reals lesser(reals a, reals b) {
    return -greater(-a, -b);
}

static inline reals gap(reals at, float low, float high) {
    return greater((reals){0}, greater(low - at, at - high));
}

/* These are pop_displacement's subtractions. Rounding keeps order, so the result is no more than
 * the distance of any agent in the box, and no margin is needed. */
static inline reals least_gap(reals at, float low, float high, float side) {
    reals direct = gap(at, low, high);
    if (side == 0)
        return direct;
    return lesser(direct, lesser(gap(at - side, low, high), gap(at, low - side, high - side)));
}

/* Places are not negative, so their bits are in the same order, and integer extremes vectorise. */
static bool enclose(pop_pair_group *group, pop__run members, float reach, pop__box *box) {
    int32_t left = INT32_MAX, right = 0, top = INT32_MAX, bottom = 0;
#pragma omp simd reduction(min : left, top) reduction(max : right, bottom)
    for (uint32_t i = 0; i < POP_GROUP_SIZE; i++) {
        bool is_in = (i - members.first < members.end - members.first) & (group->active[i] != 0);
        int32_t in = -(int32_t)is_in & INT32_MAX, out = in ^ INT32_MAX;
        int32_t x = (int32_t)pop_float_to_bits(group->x[i]) & in,
                y = (int32_t)pop_float_to_bits(group->y[i]) & in;
        group->reach[i] = pop__select(is_in, reach, -1);
        left = (x | out) < left ? x | out : left;
        right = x > right ? x : right;
        top = (y | out) < top ? y | out : top;
        bottom = y > bottom ? y : bottom;
    }
    *box = (pop__box){pop_float_from_bits((uint32_t)left), pop_float_from_bits((uint32_t)right),
                      pop_float_from_bits((uint32_t)top), pop_float_from_bits((uint32_t)bottom)};
    return left <= right;
}

static uint32_t cull(const float *x, const float *y, pop__run run, const pop__box *shared,
                     float reach, float width, float height, uint32_t *places) {
    const pop__box box = *shared;
    uint32_t count = 0;
    for (uint32_t first = run.first; first < run.end; first += WIDTH) {
        reals dx, dy;
        memcpy(&dx, x + first, sizeof dx);
        memcpy(&dy, y + first, sizeof dy);
        dx = least_gap(dx, box.left, box.right, width);
        dy = least_gap(dy, box.top, box.bottom, height);
        reals squared = dx * dx + dy * dy;
        uint32_t left = run.end - first < WIDTH ? run.end - first : WIDTH;
#ifdef __AVX512F__
        __mmask16 near = _mm512_mask_cmp_ps_mask((__mmask16)((1u << left) - 1), squared,
                                                 _mm512_set1_ps(reach), _CMP_LE_OQ);
        masks all = (masks){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int32_t)first;
        _mm512_storeu_si512(places + count,
                            _mm512_mask_compress_epi32((__m512i)all, near, (__m512i)all));
        count += (uint32_t)__builtin_popcount(near);
#else
        masks near = squared <= reach;
        for (uint32_t i = 0; i < WIDTH; i++) {
            places[count] = first + i;
            count += (uint32_t)near[i] & (i < left);
        }
#endif
    }
    return count;
}

const pop_plane_loops POP_VARIANT(pop_plane_loops) = {enclose, cull};
