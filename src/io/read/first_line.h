/* Whether the first line of an edge list is a header, where only the other ids can tell. */
#ifndef POP_IO_FIRST_LINE_H
#define POP_IO_FIRST_LINE_H

#include "io/read/edge_columns.h"
#include "io/read/network_draft.h"

/** That line is the current record, and the draft has every other edge. Fails with a message that
 *  asks, if it could be either. */
pop_status pop_first_line_settle(pop_draft *draft, const pop_edge_columns *columns, bool *is_edge);

/** The current record is a header, and stays so. Fails if the draft's first edge looks like a row
 *  of units. */
pop_status pop_first_line_refuse_units(pop_draft *draft, const pop_edge_columns *columns);

#endif
