/* The statistics of a run of any length, in a fixed amount of memory, for a chart. */
#ifndef POP_CLI_HISTORY_H
#define POP_CLI_HISTORY_H

#include <populace/populace.h>

enum { CLI_MOST_SERIES = 8, CLI_MOST_SPANS = 512 };

/** Neighbouring samples, as each series' least and greatest, so that no peak is lost. Both are NaN
 *  where no sample was finite. */
typedef struct {
    uint64_t tick; /**< of the last sample */
    double low[CLI_MOST_SERIES], high[CLI_MOST_SERIES];
} cli_span;

typedef struct {
    const pop_model *model;
    uint32_t columns[CLI_MOST_SERIES], series_count, span_count;
    uint64_t sample_count, samples_per_span;
    cli_span spans[CLI_MOST_SPANS];
} cli_history;

/** Follows the model's first columns, of which a histogram's bins come last. */
void cli_history_start(cli_history *history, const pop_model *model);
void cli_history_add(cli_history *history, uint64_t tick, const double *columns);

#endif
