/* The inside of a chart, and what its forms for a terminal and for SVG share. */
#ifndef POP_IO_CHART_H
#define POP_IO_CHART_H

#include <populace/chart.h>

enum { POP_MOST_SERIES = 32, POP_MOST_SPANS = 1024, POP_AXIS_INTERVALS = 4 };

/** Neighbouring samples, as each series' least and greatest. Both are NaN where no sample was
 *  finite. */
typedef struct {
    uint64_t tick; /**< of the last sample */
    double low[POP_MOST_SERIES], high[POP_MOST_SERIES];
} pop_chart_span;

struct pop_chart {
    const pop_model *model;
    uint32_t columns[POP_MOST_SERIES], series_count, span_count;
    uint64_t first_tick, sample_count, samples_per_span;
    pop_chart_span spans[POP_MOST_SPANS];
};

typedef struct {
    double low, high;
} pop_chart_range;

/** Of the series that have a bit in `chosen`. NaN if they have no values. */
pop_chart_range pop_chart_range_of(const pop_chart *chart, uint32_t chosen);

/** The greatest magnitude in that range. */
double pop_chart_size_of(const pop_chart *chart, uint32_t chosen);

/** Includes zero, and has POP_AXIS_INTERVALS steps between round numbers. */
pop_chart_range pop_chart_axis(pop_chart_range values);

/** The least of 1, 2 and 5 times a power of ten that reaches `ticks`. */
double pop_chart_tick_step(double ticks);

#endif
