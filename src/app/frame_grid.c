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

static void store_mean(uint8_t *pixel, pop_light sum, float cells) {
    float share = sum[3] > 0 ? 1 / sum[3] : 0;
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)(sqrtf(sum[i] * share) + 0.4f);
    pixel[3] = (uint8_t)(255 * sum[3] / cells + 0.4f);
}

static json_t *as_image(pop_frame_maker *maker, const pop_grid_layer *grid, window x, window y) {
    json_int_t offset;
    uint8_t *pixel = pop_frame_add_array(maker, (size_t)4 * x.blocks * y.blocks, &offset);
    pop_light lights[256], *sums = pop_frame_scratch(maker, x.count * sizeof(pop_light));
    if (!pixel || !sums)
        return NULL;
    for (uint32_t i = 0; i < grid->palette.count; i++)
        lights[i] = pop_light_of(grid->palette.swatches[i].rgba);
    const uint8_t *row = grid->colors + (size_t)y.first * grid->columns + x.first;
    for (uint32_t down = 0; down < y.blocks; down++) {
        uint32_t rows = cells_in_block(y, down);
        for (uint32_t i = 0; i < rows; i++, row += grid->columns)
            for (uint32_t column = 0; column < x.count; column++)
                sums[column] += lights[row[column]];
        for (uint32_t across = 0; across < x.blocks; across++, pixel += 4) {
            uint32_t columns = cells_in_block(x, across);
            pop_light sum = {0};
            for (uint32_t i = 0; i < columns; i++)
                sum += sums[(size_t)across * x.stride + i];
            store_mean(pixel, sum, (float)rows * (float)columns);
        }
        memset(sums, 0, x.count * sizeof *sums);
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
