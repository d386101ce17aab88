/* The quick way through the commonest large file: two small whole numbers on each line. */
#ifndef POP_IO_PLAIN_EDGES_H
#define POP_IO_PLAIN_EDGES_H

#include "io/read/network_draft.h"

/** Adds the edges of the next lines, on every core, for as long as they have that form, and leaves
 *  the records at the first that has not. */
pop_status pop_plain_edges_read(pop_draft *draft);

#endif
