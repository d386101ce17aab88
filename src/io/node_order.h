/* Sorts the ids of a file, so that a node's number does not depend on the order of the lines. */
#ifndef POP_IO_NODE_ORDER_H
#define POP_IO_NODE_ORDER_H

#include "io/node_ids.h"

/** Sets `node_count` and `names` (one block, for one call of free), and exchanges the tickets in
 *  `sources` and `targets` for node numbers. Fails if memory runs out. */
bool pop_nodes_number(const pop_node_ids *ids, pop_network *network);

#endif
