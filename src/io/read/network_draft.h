/* A network while it is read: nodes and edges as the file lists them. Each format is a function
 * that fills one in. */
#ifndef POP_IO_NETWORK_DRAFT_H
#define POP_IO_NETWORK_DRAFT_H

#include "io/files/records.h"
#include "io/read/cells.h"
#include "io/read/node_ids.h"

typedef struct {
    pop_records records; /**< the file. Keep its `line` current, since messages give it */
    const pop_network_options *options; /**< with the number of threads filled in */
    pop_error *error;

    /** Its ends are tickets from `ids`, and `mutual`, if any edge has been added as undirected,
     *  says which were. */
    pop_network *network;
    pop_node_ids ids;
    size_t edge_capacity;

    /** The nodes that the file declares, as tickets. `node_cells` has a row for each. */
    uint32_t *declared, declared_count;
    size_t declared_capacity;
    bool only_declared; /**< whether an edge to any other node is an error */
    /** The attributes that name the nodes better than their ids do, in order of preference. */
    const char *naming[2];

    pop_cells node_cells, edge_cells;
} pop_draft;

typedef pop_status pop_format_reader(pop_draft *draft);
pop_format_reader pop_edge_list_read, pop_graphml_read, pop_gml_read, pop_pajek_read,
    pop_matrix_market_read;

/** Fails with POP_EINPUT and a message that starts with the file and the current line. */
#define pop_draft_fail(draft, ...) pop_records_fail(&(draft)->records, (draft)->error, __VA_ARGS__)

/** Adds a line to the network's remarks, unless they have it. */
pop_status pop_draft_remark(pop_draft *draft, const char *format, ...) POP_PRINTF(2);

pop_status pop_draft_reserve_edges(pop_draft *draft, size_t count);
pop_status pop_draft_add_edge(pop_draft *draft, pop_field source, pop_field target,
                              bool undirected);
pop_status pop_draft_declare_node(pop_draft *draft, pop_field id);

/** For formats that number their nodes from 1: reads how many there are, and adds them. */
pop_status pop_draft_number_nodes(pop_draft *draft, pop_field count_text, uint32_t *count);

/** Reads a number from 1 to `count`, and cuts `id` down to its plain form. */
pop_status pop_draft_check_number(pop_draft *draft, pop_field *id, uint32_t count);

/** Numbers and names the nodes, and types the attributes. The edges stay as listed. */
pop_status pop_draft_finish(pop_draft *draft);

/** Frees all but the network. */
void pop_draft_free(pop_draft *draft);

#endif
