/* Lines that are summed before they are laid over a canvas, so that their order does not show. */
#ifndef POP_IO_PICTURE_INK_H
#define POP_IO_PICTURE_INK_H

#include "io/draw/picture_canvas.h"

typedef struct {
    pop_canvas *canvas;
    pop_buffer sums; /**< for each pixel: red, green and blue, each times its weight, and that */
} pop_ink;

pop_status pop_ink_init(pop_ink *ink, pop_canvas *canvas, pop_error *error);

/** O(length * width). */
void pop_ink_line(pop_ink *ink, pop_spot from, pop_spot to, float width, uint32_t rgba);

/** Lays the ink over the canvas, and frees it. Where lines pile up deep, all of it is thinned so
 *  that the densest parts still show their structure. */
void pop_ink_develop(pop_ink *ink);

#endif
