#include "io/draw/picture_grid.h"

#include "io/draw/picture_pixels.h"
#include "view/grid_shape.h"

#include <math.h>

/* From this many pixels across, hexagons of one colour are told apart by a thin gap. */
enum { OUTLINED_FROM = 12 };

/** The pixels along one axis, each of which is looked at in `samples` places. */
typedef struct {
    uint32_t first, count, samples;
    double step; /**< between samples, in cells */
} axis;

static axis axis_of(float start, float length, uint32_t pixels, double cells, uint32_t samples) {
    uint32_t first = (uint32_t)fminf(fmaxf(roundf(start), 0), (float)pixels - 1);
    uint32_t count = (uint32_t)fminf(fmaxf(roundf(length), 1), (float)(pixels - first));
    samples = (uint32_t)fmax(ceil(cells / count), samples);
    return (axis){first, count, samples, cells / count / samples};
}

static double sample_at(const axis *along, uint32_t pixel, uint32_t sample) {
    return ((double)pixel * along->samples + sample + 0.5) * along->step;
}

typedef struct {
    const pop_grid_layer *grid;
    axis across, down;
    double gap;
    pop_light lights[256];
} sampler;

/* Sums the samples of four pixels in a row, each in the same order. Past the row's end they are
 * of no use. */
static inline void sample_four(const sampler *from, uint32_t form, uint32_t column, uint32_t row,
                               pop_light *sums) {
    const pop_grid_layer *grid = from->grid;
    for (uint32_t j = 0; j < from->down.samples; j++)
        for (uint32_t i = 0; i < from->across.samples; i++)
            for (uint32_t k = 0; k < 4; k++) {
                const uint32_t pixel = column + k < from->across.count ? column + k : column;
                const pop_grid_size at = {sample_at(&from->across, pixel, i),
                                          sample_at(&from->down, row, j)};
                uint32_t cell = pop_grid_cell_under(form, grid->columns, grid->rows, at, from->gap);
                if (cell != POP_NONE)
                    sums[k] += from->lights[grid->colors[cell]];
            }
}

/* `means` are by channel, and the last says how much of what is behind they hide. */
static inline void shine(uint32_t *four, const pop_quad *means) {
    pop_pixels pixels = pop_pixels_load(four);
    const pop_quad shown = pop_quad_confine(1 - means[3], 1);
    for (int i = 0; i < 3; i++) {
        const pop_quad behind = pixels.channels[i] * pixels.channels[i] * shown;
        pixels.channels[i] = pop_quad_at_most(pop_quad_root(behind + means[i]), pop_quad_of(255));
    }
    pop_pixels_store(four, pixels);
}

static void paint_row(pop_canvas *canvas, const sampler *from, uint32_t row) {
    const float samples = (float)from->across.samples * (float)from->down.samples;
    uint32_t *pixels = pop_canvas_pixel(canvas, from->across.first, from->down.first + row);
    for (uint32_t column = 0; column < from->across.count; column += 4) {
        pop_quad sums[4] = {{0}};
        if (from->grid->form & POP_HEXAGONS)
            sample_four(from, POP_HEXAGONS, column, row, sums);
        else
            sample_four(from, 0, column, row, sums);
        pop_quads_transpose(sums);
        for (int i = 0; i < 4; i++)
            sums[i] = pop_quad_where(pop_quad_from(column) < (float)from->across.count,
                                     sums[i] / samples);
        shine(pixels + column, sums);
    }
}

void pop_canvas_grid(pop_canvas *canvas, const pop_grid_layer *grid, pop_spot corner,
                     pop_spot size) {
    if (!grid->colors)
        return;
    const uint32_t least_samples = grid->form & POP_HEXAGONS ? 3 : 2;
    const pop_grid_size cells = pop_grid_size_of(grid->form, grid->columns, grid->rows);
    sampler from = {.grid = grid,
                    .across = axis_of(corner.x, size.x, canvas->width, cells.across, least_samples),
                    .down = axis_of(corner.y, size.y, canvas->height, cells.down, least_samples)};
    const double cell_pixels = from.across.count / cells.across;
    from.gap = cell_pixels >= OUTLINED_FROM ? 0.6 / cell_pixels : 0;
    pop_palette_lights(&grid->palette, from.lights);
    for (uint32_t row = 0; row < from.down.count; row++)
        paint_row(canvas, &from, row);
}
