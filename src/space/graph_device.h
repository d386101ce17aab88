/* A graph's rows on the device. */
#ifndef POP_SPACE_GRAPH_DEVICE_H
#define POP_SPACE_GRAPH_DEVICE_H

#include "device/device.h"
#include "space/graph.h"

/** Addresses, laid out as on the host. `halves` is 0 if the edges have nothing to read. */
typedef struct {
    uint64_t spans[2], neighbors, halves;
} pop_device_rows;

/** Makes them current. After a few edits it sends only the rows that they touched. */
pop_device_rows pop_device_graph(pop_sim *sim, pop_edges *edges);

#endif
