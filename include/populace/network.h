/* A network read from a file, ready to be given to a model. */
#ifndef POPULACE_NETWORK_H
#define POPULACE_NETWORK_H

#include <populace/error.h>

#include <stdbool.h>
#include <stdint.h>

/** A simple graph: no loops, and one edge for each pair of nodes. A caller may also fill one in. */
typedef struct {
    uint32_t node_count, edge_count;
    /** The ends of each edge, as first listed, in the order of the file. */
    uint32_t *sources, *targets;
    /** Per edge, whether it was also listed the other way. A directed model then gets both
     *  directions. May be NULL. */
    bool *mutual;
    /** Per node, its id in the file. Nodes are sorted by id, as numbers if all ids are whole
     *  numbers. May be NULL. */
    char **names;
    bool directed;                   /**< whether the file says so; an edge list does not */
    uint64_t self_loops, duplicates; /**< lines that were dropped */
} pop_network;

typedef struct {
    /** The two columns that hold node ids, by name or counted from 1: "2,3" or "from,to". With
     *  NULL they come from the header, or are the only two. */
    const char *columns;
} pop_network_options;

/** Reads an edge list from a file or a pipe (docs/network-files.md), of at most 2^31 - 1 nodes and
 *  listed edges. `options` may be NULL. A file that is missing, has no edges, is in another format
 *  or could be read in two ways is POP_EINPUT, and `*network` is then NULL. */
POP_API pop_status pop_network_read(const char *path, const pop_network_options *options,
                                    pop_network **network, pop_error *error);
/** Frees what pop_network_read gave, never a network that the caller filled in. Takes NULL. */
POP_API void pop_network_free(pop_network *network);

/** Counts the weakly connected components, an isolated node being one. */
POP_API pop_status pop_network_components(const pop_network *network, uint32_t *count,
                                          pop_error *error);

#endif
