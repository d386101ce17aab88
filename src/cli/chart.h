#ifndef POP_CLI_CHART_H
#define POP_CLI_CHART_H

#include <populace/chart.h>

/** Draws the series against the tick, with axes and a legend. Those that the largest would flatten
 *  get a second panel. */
void cli_chart_print(const pop_chart *history, FILE *file);

#endif
