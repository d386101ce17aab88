/* Reads the rows of an edge list. */
#ifndef POP_IO_EDGE_LIST_H
#define POP_IO_EDGE_LIST_H

#include "io/node_ids.h"
#include "io/records.h"

/** Lists every edge, loops and repeats included, in the zeroed `network`, with tickets from `ids`
 *  as its ends. `chosen` is as in pop_network_options. A file with no edges is POP_EINPUT. */
pop_status pop_edge_list_read(pop_records *records, const char *chosen, pop_node_ids *ids,
                              pop_network *network, pop_error *error);

#endif
