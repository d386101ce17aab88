#include "io/draw/picture_ink.h"

#include "io/draw/picture_pixels.h"

#include <populace/kernel/maths.h>

/* A line's pixels are fetched a batch before they are added to, so that the misses overlap. */
enum { BATCH_STEPS = 64 };

static size_t quad_count(const pop_canvas *canvas) {
    return ((size_t)canvas->width * canvas->height + 3) / 4;
}

pop_status pop_ink_init(pop_ink *ink, pop_canvas *canvas, pop_error *error) {
    *ink = (pop_ink){.canvas = canvas};
    return pop_buffer_reserve(&canvas->heap, &ink->sums, 4 * quad_count(canvas) * sizeof(pop_quad),
                              error);
}

/* How much of each pixel the stretch from `low` to `high` covers. */
static inline pop_quad overlap(pop_quad low, pop_quad high, pop_quad pixel) {
    return pop_quad_confine(high - pixel, 1) - pop_quad_confine(low - pixel, 1);
}

/** A line that is no steeper than a diagonal, if need be with the axes exchanged. */
typedef struct {
    pop_spot from;
    float slope, half, low, high; /**< `half` is measured in y, and the ends in x */
    uint32_t taps;                /**< the pixels that may be touched at each x */
    uint32_t rows;
    size_t x_stride, y_stride;
    pop_quad color;
} walk;

static void ink_steps(pop_quad *sums, const walk *line, uint32_t first, uint32_t count) {
    pop_quad middles[BATCH_STEPS / 4], tops[BATCH_STEPS / 4], shares[BATCH_STEPS / 4];
    pop_quad *cuts[BATCH_STEPS];
    for (uint32_t i = 0; 4 * i < count; i++) {
        const pop_quad x = pop_quad_from(first + 4 * i);
        middles[i] = line->from.y + line->slope * (x + 0.5f - line->from.x);
        shares[i] = overlap(pop_quad_of(line->low), pop_quad_of(line->high), x);
        const pop_whole_quad top = pop_quad_truncate(
            pop_quad_confine(middles[i] - line->half, (float)(line->rows - line->taps)));
        tops[i] = __builtin_convertvector(top, pop_quad);
        for (uint32_t j = 0; j < 4; j++) {
            const size_t step = 4 * i + j < count ? 4 * i + j : 0;
            cuts[4 * i + j] =
                sums + (first + step) * line->x_stride + (size_t)top[j] * line->y_stride;
            __builtin_prefetch(cuts[4 * i + j], 1);
            __builtin_prefetch(cuts[4 * i + j] + (line->taps - 1) * line->y_stride, 1);
        }
    }
    for (uint32_t tap = 0; tap < line->taps; tap++)
        for (uint32_t i = 0; 4 * i < count; i++) {
            const pop_quad weights =
                pop_quad_where(pop_quad_from(4 * i) < (float)count,
                               shares[i] * overlap(middles[i] - line->half, middles[i] + line->half,
                                                   tops[i] + (float)tap));
            for (uint32_t j = 0; j < 4; j++)
                cuts[4 * i + j][tap * line->y_stride] += line->color * weights[j];
        }
}

void pop_ink_line(pop_ink *ink, pop_spot from, pop_spot to, float width, uint32_t rgba) {
    const pop_canvas *canvas = ink->canvas;
    const bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    if (steep) {
        from = (pop_spot){from.y, from.x};
        to = (pop_spot){to.y, to.x};
    }
    const float slope = (to.y - from.y) / (to.x - from.x);
    if (!isfinite(slope))
        return;
    walk line = {.from = from,
                 .slope = slope,
                 .half = width / 2 * sqrtf(1 + slope * slope),
                 .low = from.x < to.x ? from.x : to.x,
                 .high = from.x < to.x ? to.x : from.x,
                 .rows = steep ? canvas->width : canvas->height,
                 .x_stride = steep ? canvas->width : 1,
                 .y_stride = steep ? 1 : canvas->width,
                 .color = pop_channels_of(rgba) * pop_opacity_of(rgba)};
    line.taps = (uint32_t)pop_clamp(2 * line.half + 2, 0, (float)line.rows);
    const pop_whole_quad ends = pop_quad_truncate(pop_quad_confine(
        (pop_quad){line.low, line.high + 1}, (float)(steep ? canvas->height : canvas->width)));
    for (uint32_t x = (uint32_t)ends[0], end = (uint32_t)ends[1]; x < end; x += BATCH_STEPS)
        ink_steps(ink->sums.data, &line, x, end - x < BATCH_STEPS ? end - x : BATCH_STEPS);
}

/* The weight that all but a hundredth of the inked pixels stay under. */
static float heavy_weight(const pop_quad *sums, size_t count) {
    enum { BINS = 2048, PER_UNIT = 8 };
    size_t bins[BINS] = {0}, inked = 0, above = 0;
    for (size_t i = 0; i < count; i++)
        if (sums[i][3] > 0) {
            bins[(int)pop_clamp(sums[i][3] * PER_UNIT, 0, BINS - 1)]++;
            inked++;
        }
    int bin = BINS - 1;
    while (bin > 0 && (above += bins[bin]) <= inked / 100)
        bin--;
    return (float)(bin + 1) / PER_UNIT;
}

void pop_ink_develop(pop_ink *ink) {
    pop_quad *sums = ink->sums.data;
    const size_t count = 4 * quad_count(ink->canvas);
    /* On a logarithmic scale a lone line stays visible beside a pile of them. */
    const float heavy = fmaxf(1, heavy_weight(sums, count));
    const float exposure = (0.5f + 0.4f / heavy) / pop_log1p(3 * heavy);
    for (size_t first = 0; first < count; first += 4) {
        pop_quad four[] = {sums[first], sums[first + 1], sums[first + 2], sums[first + 3]};
        pop_quads_transpose(four);
        const pop_whole_quad inked = four[3] > 1e-6f;
        if (!(inked[0] | inked[1] | inked[2] | inked[3]))
            continue;
        float logs[4];
#pragma omp simd
        for (int i = 0; i < 4; i++)
            logs[i] = pop_log1p(3 * four[3][i]);
        const pop_quad opacity = exposure * (pop_quad){logs[0], logs[1], logs[2], logs[3]};
        pop_pixels color;
        for (int i = 0; i < 3; i++)
            color.channels[i] = pop_quad_where(inked, four[i] / four[3]);
        pop_pixels_blend(pop_canvas_pixel(ink->canvas, 0, 0) + first, color,
                         pop_quad_where(inked, pop_quad_confine(opacity, 1)));
    }
    pop_buffer_free(&ink->canvas->heap, &ink->sums);
}
