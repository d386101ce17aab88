#include "io/read/inputs.h"

#include "base/error.h"
#include "engine/model.h"

#include <stdlib.h>
#include <string.h>

pop_status pop_inputs_note(pop_inputs *inputs, const pop_error *lines, pop_error *error) {
    if (!pop_bytes_append(&inputs->report, lines->message, strlen(lines->message) + 1))
        return pop_error_no_memory(error);
    inputs->report.size--;
    return POP_OK;
}

const char *pop_inputs_report(const pop_inputs *inputs) {
    return inputs->report.data ? inputs->report.data : "";
}

static uint32_t networked_part(const pop_inputs *inputs) {
    return inputs->graph == POP_NONE ? POP_NONE : inputs->model->def.parts[inputs->graph]->owner;
}

static pop_status find_population(const pop_inputs *inputs, const char *id, uint32_t *part,
                                  pop_error *error) {
    const pop_model *model = inputs->model;
    if (id)
        return pop_model_find_part(model, POP_POPULATION_PART, id, part, error);
    if ((*part = networked_part(inputs)) != POP_NONE)
        return POP_OK;
    if ((*part = pop_model_part(model, POP_POPULATION_PART, 0)) == POP_NONE)
        return pop_error_set(error, POP_EINPUT,
                             "%s has no population, so it cannot take a table of agents",
                             model->def.id);
    if (pop_model_part(model, POP_POPULATION_PART, 1) == POP_NONE)
        return POP_OK;
    pop_error_set(error, POP_EINPUT,
                  "%s has several populations; follow the table with --population", model->def.id);
    for (uint32_t nth = 0, other;
         (other = pop_model_part(model, POP_POPULATION_PART, nth)) != POP_NONE; nth++)
        pop_error_append(error, "%s %s", nth ? " or" : "", model->def.parts[other]->id);
    return POP_EINPUT;
}

static pop_status join_network(pop_inputs *inputs, const pop_agent_table *table, const char *name,
                               pop_error *error) {
    pop_network *network = &inputs->network;
    pop_id_join *join = &inputs->join;
    uint32_t components; /* counted for the check of the ends, which are indices below */
    pop_status status = pop_id_join_make(network, table, name, join, error);
    if (status ||
        (join->only_in_table && (status = pop_network_components(network, &components, error)))) {
        pop_id_join_free(join);
        return status;
    }
    if (join->only_in_table) {
        const uint32_t *sources = network->sources, *targets = network->targets;
        network->sources = calloc((size_t)network->edge_count + 1, sizeof *sources);
        network->targets = calloc((size_t)network->edge_count + 1, sizeof *targets);
        if (!network->sources || !network->targets)
            return pop_error_no_memory(error);
        for (uint32_t e = 0; e < network->edge_count; e++) {
            network->sources[e] = join->slots[sources[e]];
            network->targets[e] = join->slots[targets[e]];
        }
    }
    network->node_count = join->count;
    network->names = join->names;
    pop_error lines = {0};
    pop_id_join_describe(join, name, &lines);
    return pop_inputs_note(inputs, &lines, error);
}

static pop_status add_table(pop_inputs *inputs, const pop_table_source *source, pop_error *error) {
    const pop_agent_table *table = source->table;
    pop_offer offer = {.source = source->name ? source->name : "the table of agents",
                       .attributes = table->attributes,
                       .attribute_count = table->attribute_count,
                       .rows = table->count};
    pop_status status = find_population(inputs, source->population, &offer.part, error);
    for (size_t i = 0; i < inputs->offer_count && !status; i++)
        if (inputs->offers[i].part == offer.part)
            status = pop_error_set(error, POP_EINPUT,
                                   "%s and %s are both for %s; join them into one table, or follow "
                                   "each with its --population",
                                   inputs->offers[i].source, offer.source,
                                   inputs->model->def.parts[offer.part]->id);
    if (status)
        return status;
    if (offer.part != networked_part(inputs)) {
        inputs->rosters[inputs->roster_count++] =
            (pop_roster){{offer.part}, table->count, table->names};
    } else {
        status = join_network(inputs, table, offer.source, error);
        offer.order = inputs->join.rows;
    }
    inputs->offers[inputs->offer_count++] = offer;
    return status;
}

static void offer_network(pop_inputs *inputs, const pop_network *network, const char *name) {
    uint32_t nodes = networked_part(inputs);
    inputs->rosters[inputs->roster_count++] =
        (pop_roster){{nodes}, inputs->network.node_count, inputs->network.names};
    inputs->offers[inputs->offer_count++] = (pop_offer){nodes,
                                                        name,
                                                        network->node_attributes,
                                                        network->node_attribute_count,
                                                        network->node_count,
                                                        inputs->join.nodes};
    inputs->offers[inputs->offer_count++] =
        (pop_offer){inputs->graph,
                    name,
                    network->edge_attributes,
                    network->edge_attribute_count,
                    network->listings ? network->listing_count : network->edge_count,
                    NULL};
}

pop_status pop_inputs_match(const pop_model *model, const pop_sources *sources, pop_inputs **result,
                            pop_error *error) {
    pop_inputs *inputs = calloc(1, sizeof *inputs);
    *result = NULL;
    if (!inputs)
        return pop_error_no_memory(error);
    inputs->model = model;
    inputs->graph = POP_NONE;
    pop_status status = POP_OK;
    if (sources->network) {
        inputs->network = *sources->network;
        status = pop_model_find_graph(model, sources->graph, &inputs->graph, error);
    }
    for (size_t i = 0; i < sources->table_count && !status; i++)
        status = add_table(inputs, &sources->tables[i], error);
    if (!status && sources->network)
        offer_network(inputs, sources->network,
                      sources->network_name ? sources->network_name : "the network");
    if (status || (status = pop_inputs_fill_lanes(inputs, sources, error)))
        pop_inputs_free(inputs);
    else
        *result = inputs;
    return status;
}

void pop_inputs_free(pop_inputs *inputs) {
    if (!inputs)
        return;
    if (inputs->join.only_in_table) {
        free(inputs->network.sources);
        free(inputs->network.targets);
    }
    pop_id_join_free(&inputs->join);
    for (size_t i = 0; i < inputs->lane_count; i++)
        pop_given_lane_free(&inputs->lanes[i]);
    free(inputs->lanes);
    free(inputs->report.data);
    free(inputs);
}

void pop_inputs_fill_options(const pop_inputs *inputs, pop_options *options) {
    if (inputs->graph != POP_NONE) {
        options->network = &inputs->network;
        options->network_graph = inputs->model->def.parts[inputs->graph]->id;
    }
    options->rosters = inputs->rosters;
    options->roster_count = inputs->roster_count;
    options->given_lanes = inputs->lanes;
    options->given_lane_count = inputs->lane_count;
}
