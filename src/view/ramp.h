/* Colours for a lane of plain numbers. */
#ifndef POP_VIEW_RAMP_H
#define POP_VIEW_RAMP_H

#include "store/lanes.h"

#include <populace/view.h>

enum { POP_RAMP_STEPS = 256 };

/** Dark to light in even steps of lightness. An `overlay` also goes from clear to opaque. */
void pop_ramp_fill(pop_swatch *swatches, bool overlay);

/** Finds the range of a lane's finite values, and each row's step within it. */
void pop_ramp_shade(const pop_sim *sim, pop_lane lane, uint8_t *steps, double *low, double *high);

#endif
