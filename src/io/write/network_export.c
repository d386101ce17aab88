/* The two things that can be written as a network: a simulation's graph, and a pop_network. */
#include "io/write/network_writer.h"

#include "base/error.h"
#include "io/files/output.h"
#include "io/read/attribute.h"
#include "phase/places.h"
#include "space/graph.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    pop_sim *sim;
    pop_graph graph;
    pop_population nodes;
    uint32_t *slots; /* in order of id; NULL if slots are ids */
} running;

static pop_lane lane_of(const running *from, pop_element of, uint32_t column) {
    return of == POP_NODES ? pop_lane_handle(from->sim->def, from->nodes.part, column)
                           : pop_lane_handle(from->sim->def, from->graph.part, column + 2);
}

static pop_written_column lane_column(void *context, pop_element of, uint32_t column) {
    const running *from = context;
    pop_lane lane = lane_of(from, of, column);
    const pop_lane_def *def = pop_sim_lane_def(from->sim, lane);
    uint32_t label_count;
    bool words = def->state_count || def->refers || pop_place_population(from->sim, lane) ||
                 pop_sim_lane_labels(from->sim, lane, &label_count);
    return (pop_written_column){strcmp(def->id, "id") == 0 ? "lane.id" : def->id,
                                words                  ? "string"
                                : def->type == POP_F32 ? "double"
                                                       : "long"};
}

static pop_value_text id_in_slot(const running *from, uint32_t slot) {
    return pop_agent_id_text(from->sim, from->nodes, pop_id(from->sim, from->nodes, slot));
}

static pop_value_text agent_at(void *context, uint32_t nth) {
    const running *from = context;
    return id_in_slot(from, from->slots ? from->slots[nth] : nth);
}

static pop_written_edge edge_at(void *context, uint32_t nth) {
    const running *from = context;
    const pop_edges *edges = pop_sim_edges(from->sim, from->graph);
    return (pop_written_edge){id_in_slot(from, pop_edges_ends(edges, POP__SOURCE)[nth]),
                              id_in_slot(from, pop_edges_ends(edges, POP__TARGET)[nth]), false};
}

static pop_value_text lane_value(void *context, pop_element of, uint32_t column, uint32_t nth) {
    const running *from = context;
    return pop_row_text(from->sim, lane_of(from, of, column),
                        of == POP_NODES && from->slots ? from->slots[nth] : nth);
}

static bool has_mutual_pair(const pop_network *network) {
    return network->mutual && memchr(network->mutual, true, network->edge_count);
}

pop_status pop_graph_write(FILE *file, pop_sim *sim, pop_graph graph, pop_network_format format,
                           pop_error *error) {
    if (graph.part >= sim->part_count || pop_sim_part(sim, graph.part)->kind != POP_GRAPH_PART)
        return pop_error_set(error, POP_EINPUT, "%s has no such graph to write", sim->def->id);
    pop_status status = pop_sim_prepare_view(sim, error);
    if (status)
        return status;
    const pop_edges *edges = pop_sim_edges(sim, graph);
    pop_table_recall_rows(edges->nodes);
    pop_table_bring_home(sim, edges->table, ~0u);
    running from = {sim, graph, {edges->table->part->owner}, NULL};
    uint32_t count = pop_size(sim, from.nodes);
    if (edges->nodes->view->alive) {
        if (!(from.slots = calloc((size_t)count + 1, sizeof *from.slots)))
            return pop_error_no_memory(error);
        pop_sim_slots_by_id(sim, from.nodes, from.slots);
    }
    pop_network_source source = {
        .context = &from,
        .directed = edges->directed,
        .oriented =
            !edges->given || !sim->options.network || !has_mutual_pair(sim->options.network),
        .counts = {count, pop_edges_count(edges)},
        .column_counts = {edges->nodes->part->lane_count, edges->table->part->lane_count - 2},
        .column = lane_column,
        .node = agent_at,
        .edge = edge_at,
        .value = lane_value};
    pop_network_source_write(file, &source, format);
    free(from.slots);
    return pop_sim_status(sim, error);
}

/* A pop_network has two places for each listing: itself, and its way back where that must be an
 * edge of its own. */
typedef struct {
    const pop_network *network;
    bool one_way; /* whether a written edge leads one way only */
} listed;

static const pop_attribute *attribute_of(const listed *from, pop_element of, uint32_t column) {
    return (of == POP_NODES ? from->network->node_attributes : from->network->edge_attributes) +
           column;
}

static pop_written_column attribute_column(void *context, pop_element of, uint32_t column) {
    const pop_attribute *attribute = attribute_of(context, of, column);
    return (pop_written_column){attribute->name, attribute->wholes  ? "long"
                                                 : attribute->reals ? "double"
                                                                    : "string"};
}

static pop_value_text node_at(void *context, uint32_t nth) {
    char **names = ((const listed *)context)->network->names;
    return names ? (pop_value_text){.words = names[nth]}
                 : (pop_value_text){.number = pop_whole_format(nth)};
}

static pop_written_edge listing_at(void *context, uint32_t nth) {
    const listed *from = context;
    const pop_network *network = from->network;
    uint32_t row = nth / 2, back = nth % 2;
    pop_listing listing = network->listings
                              ? network->listings[row]
                              : (pop_listing){row, true, network->mutual && network->mutual[row]};
    if (listing.edge == UINT32_MAX ||
        !(back ? listing.backward && (from->one_way || !listing.forward) : listing.forward))
        return (pop_written_edge){.skipped = true};
    uint32_t ends[] = {network->sources[listing.edge], network->targets[listing.edge]};
    return (pop_written_edge){node_at(context, ends[back]), node_at(context, ends[!back]), false};
}

static pop_value_text attribute_value(void *context, pop_element of, uint32_t column,
                                      uint32_t nth) {
    const pop_attribute *attribute = attribute_of(context, of, column);
    uint32_t row = of == POP_EDGES ? nth / 2 : nth;
    if (pop_attribute_is_missing(attribute, row))
        return (pop_value_text){0};
    if (attribute->codes)
        return (pop_value_text){.words = attribute->labels[attribute->codes[row]]};
    return (pop_value_text){.number = attribute->wholes
                                          ? pop_whole_format(attribute->wholes[row])
                                          : pop_number_format(attribute->reals[row], false)};
}

static bool is_all_two_way(const pop_network *network) {
    for (uint32_t row = 0; network->listings && row < network->listing_count; row++)
        if (!network->listings[row].forward || !network->listings[row].backward)
            return false;
    return network->mutual && !memchr(network->mutual, false, network->edge_count);
}

pop_status pop_network_write(const pop_network *network, const char *path, pop_error *error) {
    pop_network_format format;
    pop_output output;
    pop_status status = pop_network_format_for(path, &format, error);
    if (status || (status = pop_output_open(path, &output, error)))
        return status;
    listed from = {network, network->directed || !is_all_two_way(network)};
    pop_network_source source = {
        .context = &from,
        .directed = network->directed,
        .oriented = from.one_way,
        .counts = {network->node_count,
                   2 * (network->listings ? network->listing_count : network->edge_count)},
        .column_counts = {network->node_attribute_count, network->edge_attribute_count},
        .column = attribute_column,
        .node = node_at,
        .edge = listing_at,
        .value = attribute_value};
    pop_network_source_write(output.file, &source, format);
    return pop_output_commit(&output, error);
}
