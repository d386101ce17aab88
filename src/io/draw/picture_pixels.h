/* A canvas's pixels, four neighbours at a time. The last may lie in the next row or the padding. */
#ifndef POP_IO_PICTURE_PIXELS_H
#define POP_IO_PICTURE_PIXELS_H

#include "io/draw/light.h"

#include <string.h>

typedef struct {
    pop_quad channels[3]; /**< red, green and blue */
} pop_pixels;

static inline pop_pixels pop_pixels_load(const uint32_t *from) {
    pop_whole_quad words;
    memcpy(&words, from, sizeof words);
    pop_pixels pixels;
    for (int i = 0; i < 3; i++)
        pixels.channels[i] = __builtin_convertvector(words >> (16 - 8 * i) & 0xFF, pop_quad);
    return pixels;
}

/** Rounds them to the nearest. */
static inline void pop_pixels_store(uint32_t *to, pop_pixels pixels) {
    pop_whole_quad words = {0};
    for (int i = 0; i < 3; i++)
        words = words << 8 | pop_quad_truncate(pixels.channels[i] + 0.5f);
    memcpy(to, &words, sizeof words);
}

/** A pixel is left as it is where the opacity is 0. */
static inline void pop_pixels_blend(uint32_t *under, pop_pixels over, pop_quad opacity) {
    pop_pixels pixels = pop_pixels_load(under);
    for (int i = 0; i < 3; i++)
        pixels.channels[i] += (over.channels[i] - pixels.channels[i]) * opacity;
    pop_pixels_store(under, pixels);
}

#endif
