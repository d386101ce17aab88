#include <populace/network.h>

#include "base/components.h"
#include "base/error.h"
#include "base/parallel.h"
#include "io/files/other_formats.h"
#include "io/read/attribute.h"
#include "io/read/network_draft.h"
#include "io/read/node_order.h"
#include "io/read/simple_graph.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *opening; /* as pop_other_format has it */
    const char *name;
    pop_format_reader *read;
} formats[] = {
    {"a GraphML file", "GraphML", pop_graphml_read},
    {"a GML file", "GML", pop_gml_read},
    {"a Pajek file", "Pajek", pop_pajek_read},
    {"a Matrix Market file", "Matrix Market", pop_matrix_market_read},
};

static pop_status read_format(pop_draft *draft) {
    const char *opening = pop_other_format(draft->records.text), *path = draft->records.path;
    draft->network->format = "edge list";
    if (!opening)
        return pop_edge_list_read(draft);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(opening, formats[i].opening) != 0)
            continue;
        if (draft->options->columns || draft->options->header)
            return pop_error_set(draft->error, POP_EINPUT, "%s is %s, and --%s is for edge lists",
                                 path, opening, draft->options->columns ? "columns" : "header");
        draft->network->format = formats[i].name;
        return formats[i].read(draft);
    }
    return pop_error_set(draft->error, POP_EINPUT,
                         "%s is %s; save the network as an edge list, GraphML, GML, Pajek or "
                         "Matrix Market",
                         path, opening);
}

/* 7 in one column and 7.0 in the other would make each node two. */
static pop_status refuse_float_column(const char *path, const pop_network *network,
                                      pop_error *error) {
    bool sources_float =
        pop_field_has_zero_fraction(pop_field_of(network->names[network->sources[0]]));
    const uint32_t *floats = sources_float ? network->sources : network->targets;
    const uint32_t *wholes = sources_float ? network->targets : network->sources;
    for (uint32_t e = 0; e < network->edge_count; e++)
        if (!pop_field_has_zero_fraction(pop_field_of(network->names[floats[e]])) ||
            !pop_field_is_whole(pop_field_of(network->names[wholes[e]])))
            return POP_OK;
    return pop_error_set(error, POP_EINPUT,
                         "%s writes ids like %.40s in one column and like %.40s in the other, so "
                         "no two would match; save both columns as whole numbers",
                         path, network->names[wholes[0]], network->names[floats[0]]);
}

static pop_status check_choice(const char *key, const char *value, const char *one,
                               const char *other, pop_error *error) {
    if (!value || pop_field_is(pop_field_of(value), one) ||
        pop_field_is(pop_field_of(value), other))
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "--%s takes %s or %s, not \"%s\"", key, one, other,
                         value);
}

/* Gephi has a column Type that says Directed or Undirected. */
static const pop_attribute *find_types(const pop_network *network) {
    for (uint32_t i = 0; i < network->edge_attribute_count; i++) {
        const pop_attribute *types = &network->edge_attributes[i];
        bool fits = types->codes && pop_field_is(pop_field_of(types->name), "type");
        for (uint32_t label = 0; fits && label < types->label_count; label++)
            fits = pop_field_is(pop_field_of(types->labels[label]), "directed") ||
                   pop_field_is(pop_field_of(types->labels[label]), "undirected");
        if (fits)
            return types;
    }
    return NULL;
}

static pop_status settle_direction(pop_network *network, const char *chosen, pop_error *error) {
    const pop_attribute *types = chosen ? NULL : find_types(network);
    if (!chosen && !types)
        return POP_OK;
    free(network->mutual);
    if (!(network->mutual = calloc((size_t)network->edge_count + 1, sizeof *network->mutual)))
        return pop_error_no_memory(error);
    network->directed = chosen && pop_field_is(pop_field_of(chosen), "directed");
    for (uint32_t e = 0; e < network->edge_count; e++) {
        const char *type = chosen                               ? chosen
                           : pop_attribute_is_missing(types, e) ? ""
                                                                : types->labels[types->codes[e]];
        network->mutual[e] = !pop_field_starts_with(pop_field_of(type), "d");
        network->directed |= !network->mutual[e];
    }
    return POP_OK;
}

static pop_status hand_over(pop_network *made, pop_status status, uint32_t threads,
                            pop_network **network, pop_error *error) {
    if (!status && !pop_network_simplify(made, threads))
        status = pop_error_no_memory(error);
    if (status)
        pop_network_free(made);
    else
        *network = made;
    return status;
}

pop_status pop_network_read(const char *path, const pop_network_options *options,
                            pop_network **network, pop_error *error) {
    pop_network_options filled = options ? *options : (pop_network_options){0};
    filled.threads = pop_threads_chosen(filled.threads);
    options = &filled;
    *network = NULL;
    if (check_choice("header", options->header, "yes", "no", error) ||
        check_choice("direction", options->direction, "directed", "undirected", error))
        return POP_EINPUT;
    pop_network *read = calloc(1, sizeof *read);
    if (!read)
        return pop_error_no_memory(error);
    pop_draft draft = {.options = options, .error = error, .network = read};
    pop_status status = pop_records_open(&draft.records, path, error);
    if (!status && !pop_node_ids_init(&draft.ids, draft.records.size))
        status = pop_error_no_memory(error);
    if (!status && !(status = read_format(&draft))) {
        draft.ids.threads = options->threads;
        status = pop_draft_finish(&draft);
    }
    pop_draft_free(&draft);
    if (!status && read->edge_count && !draft.declared_count)
        status = refuse_float_column(path, read, error);
    return hand_over(read, status ? status : settle_direction(read, options->direction, error),
                     options->threads, network, error);
}

static pop_status check_ends(const pop_network *network, pop_error *error) {
    for (uint32_t e = 0; e < network->edge_count; e++)
        if (network->sources[e] >= network->node_count ||
            network->targets[e] >= network->node_count)
            return pop_error_set(error, POP_EINPUT,
                                 "edge %u joins nodes %u and %u, but the network has %u nodes", e,
                                 network->sources[e], network->targets[e], network->node_count);
    return POP_OK;
}

/* `places` has each node's new number and `order` the reverse, or both are NULL. */
static bool copy_listed(const pop_network *listed, const uint32_t *places, const uint32_t *order,
                        pop_network *copy) {
    size_t edges = (size_t)listed->edge_count + 1;
    if (!(copy->sources = calloc(edges, sizeof *copy->sources)) ||
        !(copy->targets = calloc(edges, sizeof *copy->targets)) ||
        !(copy->mutual = calloc(edges, sizeof *copy->mutual)))
        return false;
    for (uint32_t e = 0; e < listed->edge_count; e++) {
        copy->sources[e] = places ? places[listed->sources[e]] : listed->sources[e];
        copy->targets[e] = places ? places[listed->targets[e]] : listed->targets[e];
        copy->mutual[e] = listed->mutual && listed->mutual[e];
    }
    return pop_attributes_gather(listed->node_attributes, copy->node_attribute_count, order,
                                 listed->node_count, &copy->node_attributes) &&
           pop_attributes_gather(listed->edge_attributes, copy->edge_attribute_count, NULL,
                                 listed->edge_count, &copy->edge_attributes);
}

pop_status pop_network_from_listed(const pop_network *listed, pop_network **network,
                                   pop_error *error) {
    *network = NULL;
    if (listed->listings || listed->edge_count > INT32_MAX || listed->node_count > INT32_MAX)
        return pop_error_set(error, POP_EINPUT,
                             "a listed network has no `listings`, and at most %d nodes and edges",
                             INT32_MAX);
    pop_network *copy = malloc(sizeof *copy);
    if (!copy)
        return pop_error_no_memory(error);
    *copy = (pop_network){.node_count = listed->node_count,
                          .edge_count = listed->edge_count,
                          .directed = listed->directed,
                          .node_attribute_count = listed->node_attribute_count,
                          .edge_attribute_count = listed->edge_attribute_count};
    pop_name_list nodes = {listed->names, listed->node_count, NULL};
    uint32_t *order = NULL;
    pop_status status = check_ends(listed, error);
    if (!status && listed->names)
        status = pop_names_sort(&nodes, "the network", &copy->names, &order, error);
    if (!status && !copy_listed(listed, nodes.places, order, copy))
        status = pop_error_no_memory(error);
    free(nodes.places);
    free(order);
    return hand_over(copy, status, pop_threads_chosen(0), network, error);
}

void pop_network_free(pop_network *network) {
    if (!network)
        return;
    free(network->sources);
    free(network->targets);
    free(network->mutual);
    free((void *)network->names);
    pop_attributes_free(network->node_attributes, network->node_attribute_count);
    pop_attributes_free(network->edge_attributes, network->edge_attribute_count);
    free(network->listings);
    free(network->remarks);
    free(network);
}

uint64_t pop_network_starting_edges(const pop_network *network) {
    uint64_t count = network->edge_count;
    for (uint32_t e = 0; network->directed && network->mutual && e < network->edge_count; e++)
        count += network->mutual[e];
    return count;
}

pop_status pop_network_components(const pop_network *network, uint32_t *count, pop_error *error) {
    if (check_ends(network, error))
        return POP_EINPUT;
    uint32_t *labels = calloc((size_t)network->node_count + 1, sizeof *labels);
    if (!labels)
        return pop_error_no_memory(error);
    *count = pop_components_label(network->node_count, network->sources, network->targets,
                                  network->edge_count, labels);
    free(labels);
    return POP_OK;
}
