/* Which lane colours a table, and with what (see pop_palette). */
#ifndef POP_VIEW_PALETTES_H
#define POP_VIEW_PALETTES_H

#include "view/ramp.h"

enum { POP_MOST_SWATCHES = 256 };

/** The lane that colours a part, or POP_NONE. */
uint32_t pop_color_lane(const pop_part *part);

/** `swatches` has room for POP_MOST_SWATCHES, and the palette points into it. */
pop_palette pop_palette_of(const pop_sim *sim, uint32_t part, pop_swatch *swatches);

#endif
