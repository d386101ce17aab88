#include "io/draw/picture_canvas.h"

#include "io/draw/picture_pixels.h"

enum { PADDING = 3 };

pop_status pop_canvas_init(pop_canvas *canvas, uint32_t width, uint32_t height, uint32_t background,
                           pop_error *error) {
    *canvas = (pop_canvas){.width = width, .height = height};
    pop_status status =
        pop_buffer_reserve(&canvas->heap, &canvas->pixels,
                           ((size_t)width * height + PADDING) * sizeof(uint32_t), error);
    if (!status)
        pop_canvas_fill(canvas, (pop_spot){0, 0}, (pop_spot){(float)width, (float)height},
                        background);
    return status;
}

void pop_canvas_free(pop_canvas *canvas) {
    pop_buffer_free(&canvas->heap, &canvas->pixels);
}

const uint8_t *pop_canvas_finish(pop_canvas *canvas) {
    const uint32_t *pixels = canvas->pixels.data;
    uint8_t *bytes = canvas->pixels.data;
    for (size_t i = 0, count = (size_t)canvas->width * canvas->height; i < count; i++) {
        const uint32_t red_first = __builtin_bswap32(pixels[i] << 8);
        memcpy(bytes + 3 * i, &red_first, sizeof red_first);
    }
    return bytes;
}

/** The pixels that a shape may touch. `right` and `bottom` are past them. */
typedef struct {
    uint32_t left, top, right, bottom;
} box;

static inline box cut_to_canvas(const pop_canvas *canvas, pop_quad edges) {
    const float width = (float)canvas->width, height = (float)canvas->height;
    const pop_whole_quad cut = pop_quad_truncate(pop_quad_at_most(
        pop_quad_where(edges > 0, edges), (pop_quad){width, height, width, height}));
    return (box){(uint32_t)cut[0], (uint32_t)cut[1], (uint32_t)cut[2], (uint32_t)cut[3]};
}

static inline box box_around(const pop_canvas *canvas, pop_spot a, pop_spot b, float margin) {
    return cut_to_canvas(canvas, (pop_quad){(a.x < b.x ? a.x : b.x) - margin,
                                            (a.y < b.y ? a.y : b.y) - margin,
                                            (a.x > b.x ? a.x : b.x) + margin + 1,
                                            (a.y > b.y ? a.y : b.y) + margin + 1});
}

void pop_canvas_fill(pop_canvas *canvas, pop_spot from, pop_spot to, uint32_t rgba) {
    const box area = cut_to_canvas(canvas, (pop_quad){from.x, from.y, ceilf(to.x), to.y});
    for (uint32_t y = area.top; y < area.bottom; y++) {
        uint32_t *row = pop_canvas_pixel(canvas, 0, y);
        for (size_t x = area.left; x < area.right; x++)
            row[x] = rgba >> 8;
    }
}

/* Paints four pixels from (x, y), or those of them that are in the box. */
static inline void paint(pop_canvas *canvas, box area, uint32_t x, uint32_t y, uint32_t rgba,
                         pop_quad opacity) {
    const pop_quad color = pop_channels_of(rgba);
    pop_pixels_blend(
        pop_canvas_pixel(canvas, x, y),
        (pop_pixels){{pop_quad_of(color[0]), pop_quad_of(color[1]), pop_quad_of(color[2])}},
        pop_quad_where(pop_quad_from(x) < (float)area.right, opacity));
}

/* Inlined for a disc, whose pixels need not find their place along the line. */
__attribute__((always_inline)) static inline void
stroke(pop_canvas *canvas, pop_spot from, pop_spot to, bool is_disc, float radius, uint32_t rgba) {
    const box area = box_around(canvas, from, to, radius);
    const pop_spot way = {to.x - from.x, to.y - from.y};
    const float per_squared = 1 / (way.x * way.x + way.y * way.y + 1e-12f);
    /* The soft rim would make whatever is thinner than a pixel too heavy. */
    const float opacity = pop_opacity_of(rgba) * (radius < 0.5f ? 2 * radius : 1);
    for (uint32_t y = area.top; y < area.bottom; y++)
        for (uint32_t x = area.left; x < area.right; x += 4) {
            pop_quad dx = pop_quad_from(x) + 0.5f - from.x;
            pop_quad dy = pop_quad_of((float)y + 0.5f - from.y);
            if (!is_disc) {
                pop_quad along = pop_quad_confine((dx * way.x + dy * way.y) * per_squared, 1);
                dx -= along * way.x;
                dy -= along * way.y;
            }
            pop_quad cover = pop_quad_confine(radius + 0.5f - pop_quad_root(dx * dx + dy * dy), 1);
            paint(canvas, area, x, y, rgba, cover * opacity);
        }
}

void pop_canvas_stroke(pop_canvas *canvas, pop_spot from, pop_spot to, float radius,
                       uint32_t rgba) {
    stroke(canvas, from, to, false, radius, rgba);
}

void pop_canvas_disc(pop_canvas *canvas, pop_spot center, float radius, uint32_t rgba) {
    stroke(canvas, center, center, true, radius, rgba);
}

void pop_canvas_arrowhead(pop_canvas *canvas, pop_spot tip, pop_spot direction, float length,
                          uint32_t rgba) {
    const float sine = 0.35f, cosine = 0.937f; /* of half the angle at the tip */
    const box area = box_around(canvas, tip, tip, length / cosine);
    for (uint32_t y = area.top; y < area.bottom; y++)
        for (uint32_t x = area.left; x < area.right; x += 4) {
            const pop_quad dx = tip.x - (pop_quad_from(x) + 0.5f);
            const float dy = tip.y - ((float)y + 0.5f);
            const pop_quad back = dx * direction.x + dy * direction.y;
            const pop_quad across = dx * direction.y - dy * direction.x;
            const pop_quad aside = (pop_quad)((pop_whole_quad)across & INT32_MAX);
            const pop_quad inside = pop_quad_at_most(back * sine - aside * cosine, length - back);
            paint(canvas, area, x, y, rgba,
                  pop_quad_confine(inside + 0.5f, 1) * pop_opacity_of(rgba));
        }
}
