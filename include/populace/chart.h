/* The statistics of a run of any length as a chart, in a fixed amount of memory. */
#ifndef POPULACE_CHART_H
#define POPULACE_CHART_H

#include <populace/populace.h>

#include <stdio.h>

typedef struct pop_chart pop_chart;

/** Follows the model's first 32 columns, of which a histogram's bins come last. A model with no
 *  statistics is POP_EINPUT. The model must outlive the chart. */
POP_API pop_status pop_chart_create(const pop_model *model, pop_chart **chart, pop_error *error);

/** Takes NULL. */
POP_API void pop_chart_free(pop_chart *chart);

/** Takes what pop_sim_stats gave, in order of tick. Past 1,024 samples neighbours are joined, and
 *  keep their least and greatest, so that no peak is lost. */
POP_API void pop_chart_add(pop_chart *chart, uint64_t tick, const double *columns);

/** Series of like size share a panel, and a missing value is a gap. A failed write is left for the
 *  caller to find with ferror. */
POP_API void pop_chart_write_svg(const pop_chart *chart, FILE *file);

#endif
