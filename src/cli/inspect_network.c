/* `inspect` on networks and tables of agents. */
#include "cli/inspect.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/format.h"
#include "io/read/agent_table.h"
#include "io/read/attribute.h"
#include "io/read/id_join.h"
#include "io/scenario/scenario.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LABELS_SHOWN = 8, MOST_LABELS_LISTED = 100 };

static void add_count(cli_inspection *inspection, const char *key, const char *label,
                      uint64_t count) {
    cli_inspection_add(inspection, key, label, pop_json_count(count));
}

static json_t *describe_numbers(const pop_attribute *attribute, uint32_t rows, json_t *facts,
                                pop_error *text) {
    double least = NAN, most = NAN, sum = 0;
    for (uint32_t row = 0; row < rows; row++) {
        if (pop_attribute_is_missing(attribute, row))
            continue;
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without codes it has one of these.
        double value = attribute->wholes ? (double)attribute->wholes[row] : attribute->reals[row];
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }
    pop_error_append(text, "%s from %s to %s, sum %s",
                     attribute->wholes ? "whole numbers" : "numbers", cli_format_number(least).text,
                     cli_format_number(most).text, cli_format_number(sum).text);
    facts = pop_json_set(facts, "min", pop_json_number(least));
    facts = pop_json_set(facts, "max", pop_json_number(most));
    return pop_json_set(facts, "sum", pop_json_number(sum));
}

static json_t *describe_labels(const pop_attribute *attribute, uint32_t rows, json_t *facts,
                               pop_error *text) {
    uint32_t counts[MOST_LABELS_LISTED] = {0}, labels = attribute->label_count;
    pop_error_append(text, "text, %s", pop_count_format(labels, "value").text);
    facts = pop_json_set(facts, "distinct", pop_json_count(labels));
    if (labels > MOST_LABELS_LISTED)
        return facts;
    for (uint32_t row = 0; row < rows; row++)
        if (!pop_attribute_is_missing(attribute, row))
            counts[attribute->codes[row]]++;
    json_t *tally = json_object();
    for (uint32_t i = 0; i < labels; i++) {
        json_t *label = pop_json_text(attribute->labels[i]);
        tally = pop_json_set(tally, json_string_value(label), pop_json_count(counts[i]));
        json_decref(label);
        if (labels <= MOST_LABELS_SHOWN)
            pop_error_append(text, "%s %.60s %s", i ? "," : ":", attribute->labels[i],
                             cli_format_number(counts[i]).text);
    }
    return pop_json_set(facts, "counts", tally);
}

static void add_attributes(cli_inspection *inspection, const char *key, const char *noun,
                           const pop_attribute *attributes, uint32_t count, uint32_t rows) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const pop_attribute *attribute = &attributes[i];
        uint32_t missing = 0;
        for (uint32_t row = 0; row < rows; row++)
            missing += pop_attribute_is_missing(attribute, row);
        json_t *facts = json_pack("{so ss sI}", "name", pop_json_text(attribute->name), "type",
                                  attribute->wholes  ? "whole"
                                  : attribute->reals ? "real"
                                                     : "text",
                                  "missing", (json_int_t)missing);
        pop_error text;
        pop_error_set(&text, POP_OK, "%.120s: ", attribute->name);
        list = pop_json_append(list, (attribute->codes ? describe_labels : describe_numbers)(
                                         attribute, rows, facts, &text));
        if (missing)
            pop_error_append(&text, "; %s missing", cli_format_number(missing).text);
        cli_inspection_add(inspection, NULL, noun, pop_json_text(text.message));
    }
    cli_inspection_add(inspection, key, NULL, list);
}

/* The degree of the node that stands `rank` from the bottom. */
static uint32_t degree_at(const uint32_t *tally, uint32_t rank) {
    uint32_t degree = 0;
    for (; rank >= tally[degree]; degree++)
        rank -= tally[degree];
    return degree;
}

static pop_status add_degrees(cli_inspection *inspection, const pop_network *network,
                              pop_error *error) {
    uint32_t count = network->node_count, top = 0;
    uint32_t *degrees = calloc(2 * (size_t)count, sizeof *degrees);
    if (!degrees)
        return pop_error_no_memory(error);
    uint32_t *tally = degrees + count;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        degrees[network->sources[edge]]++;
        degrees[network->targets[edge]]++;
    }
    for (uint32_t node = 0; node < count; node++) {
        tally[degrees[node]]++;
        top = degrees[node] > degrees[top] ? node : top;
    }
    double median = ((double)degree_at(tally, (count - 1) / 2) + degree_at(tally, count / 2)) / 2;
    add_count(inspection, "isolated", "isolated nodes", tally[0]);
    add_count(inspection, "min_degree", "least degree", degree_at(tally, 0));
    cli_inspection_add(inspection, "median_degree", "median degree", pop_json_number(median));
    cli_inspection_add(inspection, "mean_degree", "mean degree",
                       pop_json_number(2.0 * network->edge_count / count));
    add_count(inspection, "max_degree", "greatest degree", degrees[top]);
    cli_inspection_add(inspection, "top_node", "a node that has it",
                       pop_json_text(network->names[top]));
    free(degrees);
    return POP_OK;
}

static pop_status read_table(const cli_inspection *inspection, const char *path,
                             pop_agent_table **table, pop_error *error) {
    pop_agent_table_options options = {pop_scenario_value(inspection->scenario, "id-column")};
    return pop_agent_table_read(path, &options, table, error);
}

static void add_table(cli_inspection *inspection, const pop_agent_table *table) {
    add_count(inspection, "agents", "agents", table->count);
    cli_inspection_add(inspection, "has_ids", "with ids", json_boolean(table->names));
    add_attributes(inspection, "columns", "column", table->attributes, table->attribute_count,
                   table->count);
}

/* With a model, the scenario says this. */
static pop_status add_join(cli_inspection *inspection, const pop_network *network,
                           pop_error *error) {
    const char *path = pop_scenario_value(inspection->scenario, "agent-table");
    if (!path || inspection->model)
        return POP_OK;
    pop_agent_table *table;
    pop_id_join join = {0};
    pop_status status = read_table(inspection, path, &table, error);
    if (!status && !(status = pop_id_join_make(network, table, path, &join, error))) {
        pop_error lines = {0};
        add_table(inspection, table);
        add_count(inspection, "only_in_table", "only in the table", join.only_in_table);
        add_count(inspection, "only_in_network", "only in the network", join.only_in_network);
        pop_id_join_describe(&join, path, &lines);
        cli_inspection_note(inspection, lines.message);
    }
    pop_id_join_free(&join);
    pop_agent_table_free(table);
    return status;
}

pop_status cli_inspection_add_network(cli_inspection *inspection, const pop_network *network,
                                      pop_error *error) {
    uint32_t components;
    pop_status status = pop_network_components(network, &components, error);
    if (status)
        return status;
    cli_inspection_add(inspection, "format", "format", pop_json_text(network->format));
    add_count(inspection, "nodes", "nodes", network->node_count);
    add_count(inspection, "edges", "edges", pop_network_starting_edges(network));
    cli_inspection_add(inspection, "directed", "directed", json_boolean(network->directed));
    add_count(inspection, "components", "components", components);
    add_count(inspection, "self_loops", "self-loops dropped", network->self_loops);
    add_count(inspection, "duplicates", "duplicates dropped", network->duplicates);
    if ((status = add_degrees(inspection, network, error)))
        return status;
    add_attributes(inspection, "node_attributes", "node attribute", network->node_attributes,
                   network->node_attribute_count, network->node_count);
    add_attributes(inspection, "edge_attributes", "edge attribute", network->edge_attributes,
                   network->edge_attribute_count,
                   network->listings ? network->listing_count : network->edge_count);
    cli_inspection_note(inspection, network->remarks);
    return add_join(inspection, network, error);
}

static pop_status read_network(cli_inspection *inspection, pop_error *error) {
    pop_network_options options = pop_scenario_network_options(inspection->scenario);
    pop_network *network;
    pop_status status = pop_network_read(inspection->path, &options, &network, error);
    inspection->kept = network;
    inspection->release = pop_scenario_release_network;
    return status;
}

static pop_status describe_network(cli_inspection *inspection, pop_error *error) {
    pop_status status = cli_inspection_add_network(inspection, inspection->kept, error);
    inspection->scenario->network_name = inspection->path;
    inspection->scenario->network_is_read = true;
    return status ? status
                  : pop_scenario_give_network(inspection->scenario, inspection->kept, error);
}

pop_status cli_inspect_network(cli_inspection *inspection, pop_error *error) {
    pop_status status = read_network(inspection, error);
    return status ? status : describe_network(inspection, error);
}

pop_status cli_inspect_agents(cli_inspection *inspection, pop_error *error) {
    pop_agent_table *table;
    pop_status status = read_table(inspection, inspection->path, &table, error);
    if (status)
        return status;
    cli_inspection_add(inspection, "format", "format", json_string("agent table"));
    add_table(inspection, table);
    pop_agent_table_free(table);
    return pop_scenario_add(inspection->scenario, "agent-table", inspection->path, error);
}

pop_status cli_inspect_either(cli_inspection *inspection, pop_error *error) {
    const pop_scenario *scenario = inspection->scenario;
    pop_network_options options = pop_scenario_network_options(scenario);
    if (options.columns || options.header || options.node_id || options.direction ||
        pop_scenario_value(scenario, "agent-table"))
        return cli_inspect_network(inspection, error);
    if (pop_scenario_value(scenario, "id-column") || pop_scenario_value(scenario, "network"))
        return cli_inspect_agents(inspection, error);
    pop_status status = read_network(inspection, error);
    const pop_network *network = inspection->kept;
    /* Read as edges, a table has a node for every row. */
    errno = 0;
    if (status != POP_ENOMEM && (status || network->edge_count <= network->node_count) &&
        pop_agent_table_recognise(inspection->path))
        return cli_inspect_agents(inspection, error);
    if (errno == ENOMEM)
        return pop_error_no_memory(error);
    return status ? status : describe_network(inspection, error);
}
