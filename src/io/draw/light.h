/* Colours in a form whose mean looks right. */
#ifndef POP_IO_LIGHT_H
#define POP_IO_LIGHT_H

#include <stdint.h>

/** Red, green and blue as squares, which are close to light, each times the opacity; and that. */
typedef float pop_light __attribute__((vector_size(16)));

static inline pop_light pop_light_of(uint32_t rgba) {
    pop_light color = {(float)(rgba >> 24), (float)(rgba >> 16 & 0xFF), (float)(rgba >> 8 & 0xFF),
                       1};
    return color * color * ((float)(rgba & 0xFF) / 255);
}

#endif
