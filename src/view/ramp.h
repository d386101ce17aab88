/* Colours for a lane of plain numbers. */
#ifndef POP_VIEW_RAMP_H
#define POP_VIEW_RAMP_H

#include "store/lanes.h"

#include <populace/view.h>

enum { POP_RAMP_STEPS = 256 };

typedef enum {
    POP_RAMP_GROUND,
    POP_RAMP_OVERLAY, /**< also goes from clear to opaque */
    POP_RAMP_DOTS     /**< leaves out the darkest colours, which the background would hide */
} pop_ramp_use;

/** Dark to light in even steps of lightness. */
void pop_ramp_fill(pop_swatch *swatches, pop_ramp_use use);

typedef struct {
    double low, high;
} pop_ramp_ends;

/** Of the finite values in a lane's living rows; both 0 if it has none. */
pop_ramp_ends pop_ramp_measure(const pop_sim *sim, pop_lane lane);

/** Ends that take in `needed`, and move only if they must. `held` may be a single point. */
pop_ramp_ends pop_ramp_widen(pop_ramp_ends held, pop_ramp_ends needed);

/** Finds each row's step between the ends. */
void pop_ramp_shade(const pop_sim *sim, pop_lane lane, pop_ramp_ends ends, uint8_t *steps);

#endif
