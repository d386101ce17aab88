#include "io/draw/picture_canvas.h"

#include <math.h>
#include <populace/kernel/maths.h>
#include <string.h>

/** Red, green and blue, each times its weight, and the weight. */
typedef float ink __attribute__((vector_size(16)));

/* Unlike pop_clamp, this turns NaN into `low`, so a point at infinity is merely cut off. */
static inline float confine(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

static ink ink_of(uint32_t rgba) {
    return (ink){(float)(rgba >> 24), (float)(rgba >> 16 & 0xFF), (float)(rgba >> 8 & 0xFF), 1};
}

static float opacity_of(uint32_t rgba) {
    return (float)(rgba & 0xFF) / 255;
}

static inline void blend(pop_canvas *canvas, size_t index, ink color, float opacity) {
    uint8_t *pixel = (uint8_t *)canvas->pixels.data + 3 * index;
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((float)pixel[i] + (color[i] - (float)pixel[i]) * opacity + 0.5f);
}

pop_status pop_canvas_init(pop_canvas *canvas, uint32_t width, uint32_t height, uint32_t background,
                           pop_error *error) {
    *canvas = (pop_canvas){.width = width, .height = height};
    size_t count = (size_t)width * height;
    pop_status status = pop_buffer_reserve(&canvas->heap, &canvas->ink, count * sizeof(ink), error);
    if (!status)
        status = pop_buffer_reserve(&canvas->heap, &canvas->pixels, 3 * count, error);
    for (size_t i = 0; i < count && !status; i++)
        blend(canvas, i, ink_of(background), 1);
    return status;
}

void pop_canvas_free(pop_canvas *canvas) {
    pop_buffer_free(&canvas->heap, &canvas->pixels);
    pop_buffer_free(&canvas->heap, &canvas->ink);
}

/** The pixels along one axis that the stretch from `low` to `high` touches. */
typedef struct {
    uint32_t first, end;
} span;

static inline span span_between(float low, float high, uint32_t size) {
    return (span){(uint32_t)confine(low, 0, (float)size),
                  (uint32_t)confine(high + 1, 0, (float)size)};
}

static inline float overlap(float low, float high, uint32_t pixel) {
    return confine(high - (float)pixel, 0, 1) - confine(low - (float)pixel, 0, 1);
}

void pop_canvas_ink_line(pop_canvas *canvas, pop_point from, pop_point to, float width,
                         uint32_t rgba) {
    /* A steep line is the same walk with the axes exchanged. */
    bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    if (steep) {
        from = (pop_point){from.y, from.x};
        to = (pop_point){to.y, to.x};
    }
    float slope = (to.y - from.y) / (to.x - from.x);
    if (!isfinite(slope))
        return;
    size_t along = steep ? canvas->width : 1, across = steep ? 1 : canvas->width;
    float half = width / 2 * sqrtf(1 + slope * slope);
    float low = fminf(from.x, to.x), high = fmaxf(from.x, to.x);
    ink color = ink_of(rgba) * opacity_of(rgba), *inks = canvas->ink.data;
    span steps = span_between(low, high, steep ? canvas->height : canvas->width);
    for (uint32_t x = steps.first; x < steps.end; x++) {
        float middle = from.y + slope * ((float)x + 0.5f - from.x), share = overlap(low, high, x);
        span cut =
            span_between(middle - half, middle + half, steep ? canvas->width : canvas->height);
        for (uint32_t y = cut.first; y < cut.end; y++)
            inks[x * along + y * across] +=
                color * (share * overlap(middle - half, middle + half, y));
    }
}

/* The weight that all but a hundredth of the inked pixels stay under. */
static float heavy_weight(const ink *inks, size_t count) {
    enum { BINS = 2048, PER_UNIT = 8 };
    size_t bins[BINS] = {0}, inked = 0, above = 0;
    for (size_t i = 0; i < count; i++) {
        bins[(int)confine(inks[i][3] * PER_UNIT, 0, BINS - 1)]++;
        inked += inks[i][3] > 0;
    }
    int bin = BINS - 1;
    while (bin > 0 && (above += bins[bin]) <= inked / 100)
        bin--;
    return (float)(bin + 1) / PER_UNIT;
}

void pop_canvas_develop(pop_canvas *canvas) {
    ink *inks = canvas->ink.data;
    size_t count = (size_t)canvas->width * canvas->height;
    /* On a logarithmic scale a lone line stays visible beside a pile of them. */
    float heavy = fmaxf(1, heavy_weight(inks, count));
    float exposure = (0.5f + 0.4f / heavy) / pop_log1p(3 * heavy);
    for (size_t i = 0; i < count; i++) {
        float weight = inks[i][3];
        if (weight > 1e-6f)
            blend(canvas, i, inks[i] / weight, fminf(1, exposure * pop_log1p(3 * weight)));
    }
    memset(inks, 0, count * sizeof *inks);
}

void pop_canvas_stroke(pop_canvas *canvas, pop_point from, pop_point to, float radius,
                       uint32_t rgba) {
    span columns =
        span_between(fminf(from.x, to.x) - radius, fmaxf(from.x, to.x) + radius, canvas->width);
    span rows =
        span_between(fminf(from.y, to.y) - radius, fmaxf(from.y, to.y) + radius, canvas->height);
    pop_point way = {to.x - from.x, to.y - from.y};
    float per_squared = 1 / (way.x * way.x + way.y * way.y + 1e-12f);
    /* The soft rim would make whatever is thinner than a pixel too heavy. */
    float opacity = opacity_of(rgba) * fminf(1, 2 * radius);
    for (uint32_t y = rows.first; y < rows.end; y++) {
        for (uint32_t x = columns.first; x < columns.end; x++) {
            float dx = (float)x + 0.5f - from.x, dy = (float)y + 0.5f - from.y;
            float along = confine((dx * way.x + dy * way.y) * per_squared, 0, 1);
            dx -= along * way.x;
            dy -= along * way.y;
            float cover = confine(radius + 0.5f - sqrtf(dx * dx + dy * dy), 0, 1);
            blend(canvas, (size_t)y * canvas->width + x, ink_of(rgba), cover * opacity);
        }
    }
}

void pop_canvas_arrowhead(pop_canvas *canvas, pop_point tip, pop_point direction, float length,
                          uint32_t rgba) {
    const float sine = 0.35f, cosine = 0.937f; /* of half the angle at the tip */
    float reach = length / cosine;
    span columns = span_between(tip.x - reach, tip.x + reach, canvas->width);
    span rows = span_between(tip.y - reach, tip.y + reach, canvas->height);
    for (uint32_t y = rows.first; y < rows.end; y++) {
        for (uint32_t x = columns.first; x < columns.end; x++) {
            float dx = tip.x - ((float)x + 0.5f), dy = tip.y - ((float)y + 0.5f);
            float back = dx * direction.x + dy * direction.y;
            float aside = fabsf(dx * direction.y - dy * direction.x);
            float inside = fminf(back * sine - aside * cosine, length - back);
            blend(canvas, (size_t)y * canvas->width + x, ink_of(rgba),
                  confine(inside + 0.5f, 0, 1) * opacity_of(rgba));
        }
    }
}
