/* Colours as floats, and in a form whose mean looks right. */
#ifndef POP_IO_LIGHT_H
#define POP_IO_LIGHT_H

#include "io/draw/quads.h"

#include <populace/view.h>

/** Red, green and blue from 0 to 255, and then 1. */
static inline pop_quad pop_channels_of(uint32_t rgba) {
    return (pop_quad){(float)(rgba >> 24), (float)(rgba >> 16 & 0xFF), (float)(rgba >> 8 & 0xFF),
                      1};
}

static inline float pop_opacity_of(uint32_t rgba) {
    return (float)(rgba & 0xFF) / 255;
}

/** Red, green and blue as squares, which are close to light, each times the opacity; and that. */
typedef pop_quad pop_light;

static inline void pop_palette_lights(const pop_palette *palette, pop_light *lights) {
    for (uint32_t i = 0; i < palette->count; i++) {
        const uint32_t rgba = palette->swatches[i].rgba;
        lights[i] = pop_channels_of(rgba) * pop_channels_of(rgba) * pop_opacity_of(rgba);
    }
}

#endif
