/* What headers call their columns, and the two ends of an edge above all. */
#ifndef POP_IO_COLUMN_NAMES_H
#define POP_IO_COLUMN_NAMES_H

#include "io/files/records.h"

typedef enum {
    POP_NAMES_NONE,
    POP_NAMES_WEAK,   /**< names that could as well be node ids: i and j, node1 and node2 */
    POP_NAMES_STRONG, /**< source and target, from and to */
    POP_NAMES_SEVERAL /**< more than one way to choose the two columns */
} pop_names_found;

/** "FromNodeId", "from_node" and "From" are all called "from". */
bool pop_column_is_called(pop_field field, const char *name);

/** Looks for a known pair of names in the current record, and gives their columns from 0. */
pop_names_found pop_column_names_find(const pop_records *records, size_t ends[2]);

/** The first column of the current record that is called `name`, or SIZE_MAX. Case counts only
 *  where it tells two columns apart. */
size_t pop_column_named(const pop_records *records, pop_field name);

/** Whether two names differ at most in case, and in a space or hyphen for an underscore. */
bool pop_names_alike(const char *a, const char *b);

#endif
