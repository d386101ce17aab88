/* The hills are made by the formula that bench/examples.py writes to a raster. */
#include "baseline.h"

#include <math.h>
#include <stdio.h>

enum { BARE, TREE, BURNING, WATER };

const char model_columns[] = "trees,burning";
static size_t width, height, stride; /* a bare rim that never grows surrounds the land */
static uint8_t *cover, *spare;
static float *heights;
static double growth, lightning, log_escape;
static float climb;

void model_build(void) {
    width = (size_t)setting("grid_width", 200);
    height = (size_t)setting("grid_height", 200);
    growth = setting("growth", 0.005);
    lightning = setting("lightning", 0.00002);
    log_escape = log1p(-setting("spread", 0.35));
    climb = (float)setting("climb", 0.05);
    stride = width + 2;
    cover = zeroed(stride * (height + 2), 1);
    spare = zeroed(stride * (height + 2), 1);
    heights = zeroed(stride * (height + 2), sizeof *heights);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t cell = (y + 1) * stride + x + 1;
            heights[cell] = (float)floor(60 + 90 * sin((double)x / 11) * cos((double)y / 17));
            cover[cell] = heights[cell] < 0 ? WATER : uniform(&serial_stream) < 0.5 ? TREE : BARE;
        }
}

static double catching(const uint8_t *now, size_t cell) {
    const size_t near[] = {cell - stride - 1, cell - stride, cell - stride + 1, cell - 1, cell + 1,
                           cell + stride - 1, cell + stride, cell + stride + 1};
    float heat = 0;
    for (int i = 0; i < 8; i++)
        if (now[near[i]] == BURNING)
            heat += expf(climb * (heights[cell] - heights[near[i]]));
    return heat > 0 ? 1 - (1 - lightning) * exp(log_escape * heat) : lightning;
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    uint8_t *restrict now = cover, *restrict next = spare;
    uint64_t stream = serial_stream;
    for (size_t y = 1; y <= height; y++)
        for (size_t cell = y * stride + 1, end = cell + width; cell < end; cell++) {
            if (now[cell] == BARE)
                next[cell] = uniform(&stream) < growth ? TREE : BARE;
            else if (now[cell] == TREE)
                next[cell] = uniform(&stream) < catching(now, cell) ? BURNING : TREE;
            else
                next[cell] = now[cell] == BURNING ? BARE : WATER;
        }
    serial_stream = stream;
    cover = next;
    spare = now;
}

void model_print_statistics(void) {
    size_t counts[4] = {0};
    for (size_t cell = 0; cell < stride * (height + 2); cell++)
        counts[cover[cell]]++;
    printf(",%zu,%zu", counts[TREE], counts[BURNING]);
}
