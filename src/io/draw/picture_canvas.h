/* Anti-aliased drawing. Pixel (i, j) covers the square from (i, j) to (i + 1, j + 1), with y
 * downwards. Colours are 0xRRGGBBAA, and whatever falls outside the canvas is cut off. */
#ifndef POP_IO_PICTURE_CANVAS_H
#define POP_IO_PICTURE_CANVAS_H

#include "base/heap.h"

#include <stdint.h>

typedef struct {
    float x, y;
} pop_spot;

typedef struct {
    uint32_t width, height;
    pop_heap heap;
    pop_buffer pixels; /**< 0xRRGGBB, from the top left */
} pop_canvas;

/** Free the canvas even if this fails. */
pop_status pop_canvas_init(pop_canvas *canvas, uint32_t width, uint32_t height, uint32_t background,
                           pop_error *error);
void pop_canvas_free(pop_canvas *canvas);

static inline uint32_t *pop_canvas_pixel(const pop_canvas *canvas, uint32_t x, uint32_t y) {
    return (uint32_t *)canvas->pixels.data + (size_t)y * canvas->width + x;
}

/** Turns the pixels into red, green and blue bytes. Nothing may be drawn afterwards. */
const uint8_t *pop_canvas_finish(pop_canvas *canvas);

/** A rectangle of whole pixels, as if the colour were opaque. */
void pop_canvas_fill(pop_canvas *canvas, pop_spot from, pop_spot to, uint32_t rgba);

/** A short line with round ends. O(the box around it). */
void pop_canvas_stroke(pop_canvas *canvas, pop_spot from, pop_spot to, float radius, uint32_t rgba);

void pop_canvas_disc(pop_canvas *canvas, pop_spot center, float radius, uint32_t rgba);

/** The distance from one character to the next, for each pixel of their height. */
#define POP_TEXT_ADVANCE 0.95f

/** Writes in capitals from the left end of the baseline. Anything but an ASCII letter, a digit,
 * '.', '-' or '+' is a space. */
void pop_canvas_text(pop_canvas *canvas, pop_spot start, float height, const char *text,
                     uint32_t rgba);

void pop_canvas_arrowhead(pop_canvas *canvas, pop_spot tip, pop_spot direction, float length,
                          uint32_t rgba);

#endif
