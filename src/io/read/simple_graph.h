/* Makes the edges that a file lists into a simple graph. */
#ifndef POP_IO_SIMPLE_GRAPH_H
#define POP_IO_SIMPLE_GRAPH_H

#include <populace/network.h>

/** Drops and counts self-loops and repeated pairs, keeping the order of the rest. `mutual`, which
 * may be NULL, says which were listed as undirected, and is replaced. With edge attributes it also
 * makes `listings`. Linear in nodes and edges, whatever the degrees. Fails if memory runs out. */
bool pop_network_simplify(pop_network *network, uint32_t threads);

#endif
