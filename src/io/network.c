#include <populace/network.h>

#include "base/components.h"
#include "base/error.h"
#include "io/edge_list.h"
#include "io/node_order.h"
#include "io/other_formats.h"
#include "io/simple_graph.h"

#include <stdlib.h>
#include <string.h>

static pop_status list_edges(const char *path, const char *columns, pop_node_ids *ids,
                             pop_network *network, pop_error *error) {
    pop_records records;
    pop_status status = pop_records_open(&records, path, error);
    if (status == POP_OK) {
        const char *format = pop_other_format(records.text);
        if (format)
            status = pop_error_set(error, POP_EINPUT,
                                   "%s is %s, not an edge list; save the network with two node "
                                   "ids on each line",
                                   path, format);
        else if (!pop_node_ids_init(ids, records.size))
            status = pop_error_no_memory(error);
        else
            status = pop_edge_list_read(&records, columns, ids, network, error);
    }
    pop_records_close(&records);
    return status;
}

static bool has_zero_fraction(const char *name) {
    size_t length = strlen(name);
    return length > 2 && strcmp(name + length - 2, ".0") == 0 &&
           pop_field_is_whole((pop_field){name, length - 2});
}

/* pandas writes 7 as 7.0 all down a column that once had a gap, which would make each node two. */
static pop_status refuse_float_column(const char *path, const pop_network *network,
                                      pop_error *error) {
    bool sources_float = has_zero_fraction(network->names[network->sources[0]]);
    const uint32_t *floats = sources_float ? network->sources : network->targets;
    const uint32_t *wholes = sources_float ? network->targets : network->sources;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        const char *whole = network->names[wholes[e]];
        if (!has_zero_fraction(network->names[floats[e]]) ||
            !pop_field_is_whole((pop_field){whole, strlen(whole)}))
            return POP_OK;
    }
    return pop_error_set(error, POP_EINPUT,
                         "%s writes ids like %.40s in one column and like %.40s in the other, so "
                         "no two would match; save both columns as whole numbers",
                         path, network->names[wholes[0]], network->names[floats[0]]);
}

pop_status pop_network_read(const char *path, const pop_network_options *options,
                            pop_network **network, pop_error *error) {
    *network = NULL;
    pop_network *read = calloc(1, sizeof *read);
    if (!read)
        return pop_error_no_memory(error);
    pop_node_ids ids = {0};
    pop_status status = list_edges(path, options ? options->columns : NULL, &ids, read, error);
    if (status == POP_OK && pop_node_ids_count(&ids) > INT32_MAX)
        status = pop_error_set(error, POP_EINPUT, "%s has more than %d nodes", path, INT32_MAX);
    if (status == POP_OK && !pop_nodes_number(&ids, read))
        status = pop_error_no_memory(error);
    pop_node_ids_free(&ids);
    if (status == POP_OK)
        status = refuse_float_column(path, read, error);
    if (status == POP_OK && !pop_network_simplify(read))
        status = pop_error_no_memory(error);
    if (status == POP_OK)
        *network = read;
    else
        pop_network_free(read);
    return status;
}

void pop_network_free(pop_network *network) {
    if (!network)
        return;
    free(network->sources);
    free(network->targets);
    free(network->mutual);
    free(network->names);
    free(network);
}

pop_status pop_network_components(const pop_network *network, uint32_t *count, pop_error *error) {
    for (uint32_t e = 0; e < network->edge_count; e++)
        if (network->sources[e] >= network->node_count ||
            network->targets[e] >= network->node_count)
            return pop_error_set(error, POP_EINPUT,
                                 "edge %u joins nodes %u and %u, but the network has %u nodes", e,
                                 network->sources[e], network->targets[e], network->node_count);
    uint32_t *labels = calloc((size_t)network->node_count + 1, sizeof *labels);
    if (!labels)
        return pop_error_no_memory(error);
    *count = pop_components_label(network->node_count, network->sources, network->targets,
                                  network->edge_count, labels);
    free(labels);
    return POP_OK;
}
