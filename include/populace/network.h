/* A network read from a file, ready to be given to a model. */
#ifndef POPULACE_NETWORK_H
#define POPULACE_NETWORK_H

#include <populace/attributes.h>

#include <stdbool.h>
#include <stddef.h>

/** One mention of an edge in a file. */
typedef struct {
    uint32_t edge;          /**< UINT32_MAX for a loop, which was dropped */
    bool forward, backward; /**< whether it leads from the edge's source, from its target or both */
} pop_listing;

/** A model with a parameter of this id learns from it how long the ticks of a timeline are. */
#define POP_TICK_SECONDS "tick_seconds"

/** Which of a network's edges exist at each tick (contacts.h). Whenever the tick changes they
 *  replace the graph's edges, with initial lanes, and with their weights in its f32 lane `weight`
 *  if it has one. Those of tick T govern the step from T to T + 1. The dead have none. */
typedef struct {
    size_t count;
    uint32_t *ticks, *edges; /**< in order of tick */
    float *weights;
    uint64_t tick_count; /**< later ticks have no edges, unless it is `looped` */
    bool looped;
    double tick_seconds;
} pop_timeline;

/** A simple graph: no loops, and one edge for each pair of nodes. A caller may also fill one in. */
typedef struct {
    uint32_t node_count, edge_count;
    /** The ends of each edge, as first listed, in the order of the file. */
    uint32_t *sources, *targets;
    /** Per edge, whether it also leads the other way: it was listed so too, or the file calls it
     *  undirected. A directed model then gets both directions. May be NULL. */
    bool *mutual;
    /** Per node, its id in the file. Nodes are sorted by id, as numbers if all ids are whole
     *  numbers. May be NULL. */
    char **names;
    /** Whether the file says so. The graph then starts directed, and a model's BOOL parameter
     *  `directed` defaults to true. */
    bool directed;
    uint64_t self_loops, duplicates; /**< lines that were dropped */

    /* These reach a model's lanes through inputs.h or a scenario. */
    pop_attribute *node_attributes, *edge_attributes;
    uint32_t node_attribute_count, edge_attribute_count;
    /** Edge attributes have a row for each listing, so that a repeated pair loses no value. With
     *  NULL they have a row for each edge, which holds for both its directions. */
    pop_listing *listings;
    uint32_t listing_count;

    const pop_timeline *timeline; /**< NULL if all the edges exist all the time */

    const char *format; /**< such as "GraphML". May be NULL */
    char *remarks;      /**< whole lines on what else was passed over or assumed. May be NULL */
} pop_network;

typedef struct {
    /** The two columns of an edge list that hold node ids, by name or counted from 1: "2,3" or
     *  "from,to". With NULL they come from the header, or are the only two. */
    const char *columns;
    /** "yes" or "no": whether an edge list's first line is a header. With NULL the file tells. */
    const char *header;
    /** The node attribute that holds the user's ids, or NULL for the format's own. */
    const char *node_id;
    /** "directed" or "undirected", in place of what the file says. May be NULL. */
    const char *direction;
    uint32_t threads; /**< 0 takes one for each available core */
} pop_network_options;

/** Reads an edge list, GraphML, GML, Pajek or Matrix Market from a file or a pipe, gzipped or not
 *  (docs/network-files.md). `options` may be NULL. A file that is missing, has no nodes, is in
 *  another format, is past a limit or could be read in two ways is POP_EINPUT, and `*network` is
 *  then NULL. */
POP_API pop_status pop_network_read(const char *path, const pop_network_options *options,
                                    pop_network **network, pop_error *error);

/** Copies a network whose edges may include loops and repeated pairs, and makes the copy simple.
 *  `listed` has no `listings`: its edge attributes have a row for each of its edges. Named nodes
 * are sorted as a file's would be. */
POP_API pop_status pop_network_from_listed(const pop_network *listed, pop_network **network,
                                           pop_error *error);

/** Frees what those two gave, never a network that the caller filled in. Takes NULL. */
POP_API void pop_network_free(pop_network *network);

/** The edges that a model's graph starts with: a directed network has two for a mutual pair. */
POP_API uint64_t pop_network_starting_edges(const pop_network *network);

/** Counts the weakly connected components, an isolated node being one. */
POP_API pop_status pop_network_components(const pop_network *network, uint32_t *count,
                                          pop_error *error);

#endif
