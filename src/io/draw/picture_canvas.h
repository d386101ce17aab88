/* Anti-aliased drawing. Pixel (i, j) covers the square from (i, j) to (i + 1, j + 1), with y
 * downwards. Colours are 0xRRGGBBAA, and whatever falls outside the canvas is cut off. */
#ifndef POP_IO_PICTURE_CANVAS_H
#define POP_IO_PICTURE_CANVAS_H

#include "base/heap.h"

#include <stdint.h>

typedef struct {
    float x, y;
} pop_point;

typedef struct {
    uint32_t width, height;
    pop_heap heap;
    pop_buffer pixels; /**< red, green and blue bytes, from the top left */
    pop_buffer ink;    /**< for each pixel, the sums of the lines that cross it */
} pop_canvas;

/** Free the canvas even if this fails. */
pop_status pop_canvas_init(pop_canvas *canvas, uint32_t width, uint32_t height, uint32_t background,
                           pop_error *error);
void pop_canvas_free(pop_canvas *canvas);

/** Adds a line to the ink, in which the order of lines does not show. O(length * width). */
void pop_canvas_ink_line(pop_canvas *canvas, pop_point from, pop_point to, float width,
                         uint32_t rgba);

/** Lays the ink over the pixels, and clears it. Where lines pile up deep, all of it is thinned so
 *  that the densest parts still show their structure. */
void pop_canvas_develop(pop_canvas *canvas);

/* The rest paint straight over the pixels. */

/** A short line with round ends. O(the box around it). */
void pop_canvas_stroke(pop_canvas *canvas, pop_point from, pop_point to, float radius,
                       uint32_t rgba);

static inline void pop_canvas_disc(pop_canvas *canvas, pop_point center, float radius,
                                   uint32_t rgba) {
    pop_canvas_stroke(canvas, center, center, radius, rgba);
}

/** The distance from one character to the next, for each pixel of their height. */
#define POP_TEXT_ADVANCE 0.95f

/** Writes in capitals from the left end of the baseline. Anything but an ASCII letter, a digit,
 * '.', '-' or '+' is a space. */
void pop_canvas_text(pop_canvas *canvas, pop_point start, float height, const char *text,
                     uint32_t rgba);

void pop_canvas_arrowhead(pop_canvas *canvas, pop_point tip, pop_point direction, float length,
                          uint32_t rgba);

#endif
