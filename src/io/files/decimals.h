/* The numbers of one file, with decimal points or decimal commas. */
#ifndef POP_IO_DECIMALS_H
#define POP_IO_DECIMALS_H

#include <populace/error.h>

#include "io/files/field.h"

/** Starts zeroed. Each is the first line with that kind of number; in 1,234 the comma may be either
 *  kind. */
typedef struct {
    size_t point_line, comma_line, doubtful_comma_line;
    bool semicolons; /**< set it if they separate the fields: no comma is then in doubt */
} pop_decimals;

/** Whether `field`, on this line, is a finite number. */
bool pop_decimals_read(pop_decimals *seen, pop_field field, size_t line, double *value);

/** Once all are read: refuses both marks in one file, and commas that may group thousands. */
pop_status pop_decimals_check(const pop_decimals *seen, const char *path, pop_error *error);

#endif
