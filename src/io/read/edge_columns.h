/* Finds which columns of an edge list hold the ids, and whether its first line is a header. */
#ifndef POP_IO_EDGE_COLUMNS_H
#define POP_IO_EDGE_COLUMNS_H

#include <populace/network.h>

#include "io/files/records.h"

typedef enum {
    POP_FIRST_EDGE,
    POP_FIRST_HEADER,
    /* The ids in the rest of the file decide these (first_line.h). */
    POP_FIRST_WEAK_NAMES, /**< such as i and j */
    POP_FIRST_WORDS,
    POP_FIRST_COUNTING /**< 0,1 as pandas heads unnamed columns */
} pop_first_line;

typedef struct {
    size_t ends[2]; /**< the columns of source and target, from 0 */
    pop_first_line first_line;
    bool only_ends;    /**< nothing named the columns, so a row may hold nothing else */
    size_t widest;     /**< a longer row has its columns shifted */
    pop_field comment; /**< the header, if it is commented out */
} pop_edge_columns;

/** Reads up to the first line that is a header or an edge, and leaves it as the current record. */
pop_status pop_edge_columns_find(pop_records *records, const pop_network_options *options,
                                 pop_edge_columns *columns, pop_error *error);

/** Fails with a message that shows the current line and asks for the columns. */
pop_status pop_edge_columns_ask(const pop_records *records, pop_error *error);

#endif
