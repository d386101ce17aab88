/* A grid's cells in view, or their mean light where several share a pixel. */
#include "app/frame.h"

#include "io/draw/light.h"
#include "view/grid_shape.h"

#include <string.h>

/** The cells in view along one axis, in blocks of `stride`. */
typedef struct {
    uint32_t first, count, stride, blocks;
    double cell; /**< in world units */
} window;

/* Blocks start at multiples of the stride, so that a pan does not make them shimmer. One more cell
 * at the start takes in the hexagons that reach over from there. */
static window window_of(double low, double high, double cell, uint32_t cells, double pixel) {
    uint32_t stride = (uint32_t)fmin(fmax(ceil(pixel / cell - 1e-6), 1), cells);
    uint32_t first = (uint32_t)fmin(fmax(low / cell - 1, 0), cells) / stride * stride;
    uint32_t count = (uint32_t)fmin(fmax(ceil(high / cell), first), cells) - first;
    return (window){first, count, stride, (count + stride - 1) / stride, cell};
}

static json_t *as_cells(pop_frame_maker *maker, const pop_grid_layer *grid, window x, window y) {
    json_int_t offset;
    uint8_t *colors = pop_frame_add_array(maker, (size_t)x.count * y.count, &offset);
    if (!colors)
        return NULL;
    for (size_t row = 0; row < y.count; row++)
        memcpy(colors + row * x.count, grid->colors + (y.first + row) * grid->columns + x.first,
               x.count);
    return json_pack("{sI sI sI sI sI}", "column", (json_int_t)x.first, "row", (json_int_t)y.first,
                     "width", (json_int_t)x.count, "height", (json_int_t)y.count, "colors", offset);
}

static uint32_t cells_in_block(window along, uint32_t block) {
    uint32_t rest = along.count - block * along.stride;
    return rest < along.stride ? rest : along.stride;
}

/* From the sums of four blocks of `cells` cells each, to their red, green, blue and alpha bytes. */
static inline pop_whole_quad mean_colors(pop_light *sums, pop_quad cells) {
    pop_quads_transpose(sums);
    const pop_quad share = pop_quad_where(sums[3] > 0, 1 / sums[3]);
    pop_whole_quad pixels = pop_quad_truncate(255 * sums[3] / cells + 0.4f);
    for (int i = 2; i >= 0; i--)
        pixels = pixels << 8 | pop_quad_truncate(pop_quad_root(sums[i] * share) + 0.4f);
    return pixels;
}

/** A row of blocks. */
typedef struct {
    const pop_light *lights;
    const uint8_t *colors; /**< of its first cell */
    size_t pitch;
    uint32_t rows;
} band;

/* Blocks go side by side, so that no sum waits for another. Each row is summed apart, or a huge
 * block's sum would stop growing. */
static inline void sum_blocks(band cells, size_t first, size_t columns, size_t blocks,
                              pop_light *sums) {
    const uint8_t *colors = cells.colors + first;
    for (uint32_t row = 0; row < cells.rows; row++, colors += cells.pitch) {
        pop_light in_row[4] = {{0}};
        for (size_t column = 0; column < columns; column++)
            for (size_t i = 0; i < blocks; i++)
                in_row[i] += cells.lights[colors[i * columns + column]];
        for (size_t i = 0; i < blocks; i++)
            sums[i] += in_row[i];
    }
}

static void shrink_band(band cells, window x, uint32_t *pixels) {
    uint32_t block = 0;
    for (; (block + 4) * (size_t)x.stride <= x.count; block += 4) {
        pop_light sums[4] = {{0}};
        sum_blocks(cells, (size_t)block * x.stride, x.stride, 4, sums);
        const pop_whole_quad four =
            mean_colors(sums, pop_quad_of((float)cells.rows * (float)x.stride));
        memcpy(pixels + block, &four, sizeof four);
    }
    for (; block < x.blocks; block++) {
        const uint32_t columns = cells_in_block(x, block);
        pop_light sums[4] = {{0}};
        sum_blocks(cells, (size_t)block * x.stride, columns, 1, sums);
        pixels[block] =
            (uint32_t)mean_colors(sums, pop_quad_of((float)cells.rows * (float)columns))[0];
    }
}

static json_t *as_image(pop_frame_maker *maker, const pop_grid_layer *grid, window x, window y) {
    json_int_t offset;
    uint32_t *pixels = pop_frame_add_array(maker, sizeof *pixels * x.blocks * y.blocks, &offset);
    if (!pixels)
        return NULL;
    pop_light lights[256];
    pop_palette_lights(&grid->palette, lights);
    for (uint32_t down = 0; down < y.blocks; down++) {
        const size_t row = y.first + (size_t)down * y.stride;
        shrink_band((band){lights, grid->colors + row * grid->columns + x.first, grid->columns,
                           cells_in_block(y, down)},
                    x, pixels + (size_t)down * x.blocks);
    }
    pop_rect rect = {(float)(x.first * x.cell), (float)(y.first * y.cell),
                     (float)((x.first + x.count) * x.cell), (float)((y.first + y.count) * y.cell)};
    return pop_frame_image(rect, x.blocks, y.blocks, offset);
}

json_t *pop_frame_grid(pop_frame_maker *maker, const pop_snapshot *snapshot,
                       const pop_grid_layer *grid) {
    json_t *layer =
        json_pack("{ss ss so sI sI sb}", "kind", "grid", "id", grid->id, "palette",
                  pop_palette_json(&grid->palette), "columns", (json_int_t)grid->columns, "rows",
                  (json_int_t)grid->rows, "hexagons", (grid->form & POP_HEXAGONS) != 0);
    pop_grid_size size = pop_grid_size_of(grid->form, grid->columns, grid->rows);
    window x = window_of(maker->view.x0, maker->view.x1, snapshot->width / size.across,
                         grid->columns, maker->pixel);
    window y = window_of(maker->view.y0, maker->view.y1, snapshot->height / size.down, grid->rows,
                         maker->pixel);
    if (!x.count || !y.count)
        return layer;
    return x.stride == 1 && y.stride == 1
               ? pop_json_set(layer, "cells", as_cells(maker, grid, x, y))
               : pop_json_set(layer, "image", as_image(maker, grid, x, y));
}
