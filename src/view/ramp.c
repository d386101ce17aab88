#include "view/ramp.h"

#include <math.h>

/* Indigo through blue and green to yellow, with CIE lightness near 10, 26, 42, 58, 74 and 90. */
static const uint8_t anchors[][3] = {{26, 19, 58},   {48, 56, 120},   {35, 106, 140},
                                     {40, 156, 136}, {118, 202, 104}, {244, 228, 84}};
enum { STRETCHES = sizeof anchors / sizeof *anchors - 1, LAST = POP_RAMP_STEPS - 1 };

void pop_ramp_fill(pop_swatch *swatches, pop_ramp_use use) {
    const uint32_t skipped = use == POP_RAMP_DOTS, stretches = STRETCHES - skipped;
    for (uint32_t step = 0; step <= LAST; step++) {
        uint32_t stretch = step * stretches / POP_RAMP_STEPS, rgb = 0;
        uint32_t along = step * stretches - stretch * LAST;
        stretch += skipped;
        for (int i = 0; i < 3; i++)
            rgb = rgb << 8 |
                  (anchors[stretch][i] * (LAST - along) + anchors[stretch + 1][i] * along) / LAST;
        swatches[step] = (pop_swatch){"", rgb << 8 | (use == POP_RAMP_OVERLAY ? step : 0xFF)};
    }
}

pop_ramp_ends pop_ramp_measure(const pop_sim *sim, pop_lane lane) {
    uint32_t rows = sim->head.views[lane.part].rows;
    double least = INFINITY, most = -INFINITY;
    for (uint32_t row = 0; row < rows; row++) {
        double value = pop__holds(&sim->head.views[lane.part], row) ? pop_lane_read(sim, lane, row)
                                                                    : (double)NAN;
        least = value < least && isfinite(value) ? value : least;
        most = value > most && isfinite(value) ? value : most;
    }
    return least <= most ? (pop_ramp_ends){least, most} : (pop_ramp_ends){0};
}

pop_ramp_ends pop_ramp_widen(pop_ramp_ends held, pop_ramp_ends needed) {
    double spare = (held.high - held.low) / 2;
    return (pop_ramp_ends){needed.low < held.low
                               ? fmax(needed.low - spare, needed.low >= 0 ? 0 : -INFINITY)
                               : held.low,
                           needed.high > held.high ? needed.high + spare : held.high};
}

void pop_ramp_shade(const pop_sim *sim, pop_lane lane, pop_ramp_ends ends, uint8_t *steps) {
    uint32_t rows = sim->head.views[lane.part].rows;
    double least = ends.low, most = ends.high;
    double scale = most > least ? LAST / (most - least) : 1;
    for (uint32_t row = 0; row < rows; row++) {
        double step = (pop_lane_read(sim, lane, row) - least) * scale + 0.5;
        steps[row] = step >= LAST ? LAST : step > 0 ? (uint8_t)step : 0;
    }
}
