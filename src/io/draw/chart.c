#include "io/draw/chart.h"

#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void follow_columns(pop_chart *chart, const pop_part *stats, bool histograms) {
    uint32_t column = 0;
    for (const pop_stat_def *stat = stats->stats; stat < stats->stats + stats->stat_count; stat++)
        for (uint32_t end = column + pop_stat_columns(stat); column < end; column++)
            if ((stat->kind == POP_HISTOGRAM) == histograms &&
                chart->series_count < POP_MOST_SERIES)
                chart->columns[chart->series_count++] = column;
}

pop_status pop_chart_create(const pop_model *model, pop_chart **result, pop_error *error) {
    const pop_model_def *def = pop_model_describe(model);
    *result = NULL;
    if (!pop_model_column_count(model))
        return pop_error_set(error, POP_EINPUT, "%s has no statistics for a chart to draw",
                             def->id);
    pop_chart *chart = *result = calloc(1, sizeof *chart);
    if (!chart)
        return pop_error_no_memory(error);
    chart->model = model;
    chart->samples_per_span = 1;
    const pop_part *stats = def->parts[pop_model_part(model, POP_STATS_PART, 0)];
    follow_columns(chart, stats, false);
    follow_columns(chart, stats, true);
    return POP_OK;
}

void pop_chart_free(pop_chart *chart) {
    free(chart);
}

static void halve(pop_chart *chart) {
    chart->span_count /= 2;
    chart->samples_per_span *= 2;
    for (size_t i = 0; i < chart->span_count; i++) {
        const pop_chart_span *pair = &chart->spans[2 * i];
        for (uint32_t series = 0; series < chart->series_count; series++) {
            chart->spans[i].low[series] = fmin(pair[0].low[series], pair[1].low[series]);
            chart->spans[i].high[series] = fmax(pair[0].high[series], pair[1].high[series]);
        }
        chart->spans[i].tick = pair[1].tick;
    }
}

void pop_chart_add(pop_chart *chart, uint64_t tick, const double *columns) {
    if (!chart->sample_count)
        chart->first_tick = tick;
    bool is_new = chart->sample_count++ % chart->samples_per_span == 0;
    if (is_new && chart->span_count == POP_MOST_SPANS)
        halve(chart);
    chart->span_count += is_new;
    pop_chart_span *span = &chart->spans[chart->span_count - 1];
    span->tick = tick;
    for (uint32_t series = 0; series < chart->series_count; series++) {
        double value = columns[chart->columns[series]];
        value = isfinite(value) ? value : (double)NAN;
        span->low[series] = is_new ? value : fmin(span->low[series], value);
        span->high[series] = is_new ? value : fmax(span->high[series], value);
    }
}

pop_chart_range pop_chart_range_of(const pop_chart *chart, uint32_t chosen) {
    pop_chart_range found = {NAN, NAN};
    for (uint32_t series = 0; series < chart->series_count; series++)
        for (uint32_t i = 0; chosen >> series & 1 && i < chart->span_count; i++)
            found = (pop_chart_range){fmin(found.low, chart->spans[i].low[series]),
                                      fmax(found.high, chart->spans[i].high[series])};
    return found;
}

double pop_chart_size_of(const pop_chart *chart, uint32_t chosen) {
    pop_chart_range values = pop_chart_range_of(chart, chosen);
    return fmax(fabs(values.low), fabs(values.high));
}

/* The least of `multiples`, which end with 10, times a power of ten that reaches `value`. */
static double round_step(double value, const double *multiples) {
    double power = pow(10, floor(log10(value)));
    while (*multiples < 10 && *multiples * power < value * (1 - 1e-9))
        multiples++;
    return *multiples * power;
}

pop_chart_range pop_chart_axis(pop_chart_range values) {
    static const double multiples[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double low = fmax(fmin(values.low, 0), -DBL_MAX / 64);
    double high = fmin(fmax(values.high, 0), DBL_MAX / 64);
    if (high - low < 64 * DBL_MIN)
        return (pop_chart_range){0, 1};
    int intervals = low < 0 && high > 0 ? POP_AXIS_INTERVALS - 1 : POP_AXIS_INTERVALS;
    double step = round_step((high - low) / intervals, multiples);
    low = floor(low / step) * step;
    return (pop_chart_range){low, low + POP_AXIS_INTERVALS * step};
}

double pop_chart_tick_step(double ticks) {
    static const double multiples[] = {1, 2, 5, 10};
    return fmax(1, round_step(ticks, multiples));
}
