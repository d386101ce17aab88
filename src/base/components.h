/* Connected components of a graph given as edge arrays. */
#ifndef POP_BASE_COMPONENTS_H
#define POP_BASE_COMPONENTS_H

#include <stddef.h>
#include <stdint.h>

/** Sets each of the `node_count` `labels` to the smallest node of that node's component, ignoring
 *  direction, and returns the number of components. Every end must be below `node_count`. Close to
 *  linear in nodes and edges; allocates nothing. */
uint32_t pop_components_label(uint32_t node_count, const uint32_t *sources, const uint32_t *targets,
                              size_t edge_count, uint32_t *labels);

#endif
