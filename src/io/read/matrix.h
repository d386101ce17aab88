/* A small table of numbers of a known shape, such as an age contact matrix. */
#ifndef POP_IO_MATRIX_H
#define POP_IO_MATRIX_H

#include <populace/error.h>

#include <stddef.h>

/** Fills `cells`, row by row, with `rows` x `columns` finite numbers. The file may also have a
 *  header row and a first column of labels. Any other shape is POP_EINPUT. On failure `cells` is
 *  left as it was. */
pop_status pop_matrix_read(const char *path, size_t rows, size_t columns, float *cells,
                           pop_error *error);

#endif
