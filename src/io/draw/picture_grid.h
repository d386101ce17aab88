#ifndef POP_IO_PICTURE_GRID_H
#define POP_IO_PICTURE_GRID_H

#include "io/draw/picture_canvas.h"

#include <populace/view.h>

/** Paints a grid over the rectangle of `size` pixels whose top left is `corner`, and at least one
 *  pixel thick. A pixel gets the mean light of the cells under it, so lone bright cells of a huge
 *  grid still show. */
void pop_canvas_grid(pop_canvas *canvas, const pop_grid_layer *grid, pop_spot corner,
                     pop_spot size);

#endif
