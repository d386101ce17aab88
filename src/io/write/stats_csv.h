#ifndef POP_IO_STATS_CSV_H
#define POP_IO_STATS_CSV_H

#include <populace/export.h>

/** pop_stats_write_row, for a process that has the samples and not the model. */
void pop_stats_write_columns(FILE *file, uint32_t count, uint64_t tick, const double *columns);

#endif
