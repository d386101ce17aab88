/* Lines of text, made on several threads and written in order, in bounded memory. */
#ifndef POP_IO_PARALLEL_ROWS_H
#define POP_IO_PARALLEL_ROWS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/** Writes the rows from `first` up to `end`. No other thread has this `file`. */
typedef void pop_rows_task(const void *context, FILE *file, uint32_t first, uint32_t end);

/** False if memory is short. A failed write is left for the caller to find with ferror. */
bool pop_parallel_rows(FILE *file, uint32_t threads, uint32_t count, pop_rows_task *task,
                       const void *context);

#endif
