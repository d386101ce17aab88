#include "io/draw/picture_grid.h"

#include "io/draw/light.h"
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

static void shine(uint8_t *pixel, pop_light mean) {
    for (int i = 0; i < 3; i++) {
        float behind = (float)(pixel[i] * pixel[i]) * fmaxf(1 - mean[3], 0);
        pixel[i] = (uint8_t)fminf(sqrtf(behind + mean[i]) + 0.5f, 255);
    }
}

void pop_canvas_grid(pop_canvas *canvas, const pop_grid_layer *grid, pop_point corner,
                     pop_point size) {
    if (!grid->colors)
        return;
    bool hexagons = grid->form & POP_HEXAGONS;
    pop_grid_size cells = pop_grid_size_of(grid->form, grid->columns, grid->rows);
    axis across = axis_of(corner.x, size.x, canvas->width, cells.across, hexagons ? 3 : 2);
    axis down = axis_of(corner.y, size.y, canvas->height, cells.down, hexagons ? 3 : 2);
    double cell_pixels = across.count / cells.across;
    double gap = cell_pixels >= OUTLINED_FROM ? 0.6 / cell_pixels : 0;
    pop_light lights[256];
    for (uint32_t i = 0; i < grid->palette.count; i++)
        lights[i] = pop_light_of(grid->palette.swatches[i].rgba);
    for (uint32_t row = 0; row < down.count; row++)
        for (uint32_t column = 0; column < across.count; column++) {
            pop_light sum = {0};
            for (uint32_t j = 0; j < down.samples; j++)
                for (uint32_t i = 0; i < across.samples; i++) {
                    double x = sample_at(&across, column, i), y = sample_at(&down, row, j);
                    uint32_t cell = pop_grid_cell_under(grid->form, grid->columns, grid->rows,
                                                        (pop_grid_size){x, y}, gap);
                    if (cell != POP_NONE)
                        sum += lights[grid->colors[cell]];
                }
            size_t pixel = (size_t)(down.first + row) * canvas->width + across.first + column;
            shine((uint8_t *)canvas->pixels.data + 3 * pixel,
                  sum / ((float)across.samples * (float)down.samples));
        }
}
