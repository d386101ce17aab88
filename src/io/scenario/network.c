/* A scenario's network and tables of agents, and their matching to its model. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "io/read/inputs.h"

#include <stdlib.h>
#include <string.h>

pop_network_options pop_scenario_network_options(const pop_scenario *scenario) {
    return (pop_network_options){.columns = pop_scenario_value(scenario, "columns"),
                                 .header = pop_scenario_value(scenario, "header"),
                                 .node_id = pop_scenario_value(scenario, "node-id"),
                                 .direction = pop_scenario_value(scenario, "direction"),
                                 .threads = scenario->threads};
}

static pop_status take_network(pop_scenario *scenario, const pop_network *network, const char *name,
                               pop_error *error) {
    if (scenario->data.network || scenario->state != POP_SCENARIO_UNREAD)
        return pop_error_set(error, POP_EINPUT, "a scenario takes one network, before it is read");
    if (!network->node_count)
        return pop_error_set(error, POP_EINPUT, "%s has no nodes", name);
    scenario->data.network = network;
    if (scenario->network_is_read)
        return POP_OK;
    return pop_scenario_note(scenario, error, "%s: read %s and %s; dropped %s and %s", name,
                             pop_count_format(network->node_count, "node").text,
                             pop_count_format(pop_network_starting_edges(network),
                                              network->directed ? "directed edge" : "edge")
                                 .text,
                             pop_count_format(network->self_loops, "self-loop").text,
                             pop_count_format(network->duplicates, "duplicate").text);
}

pop_status pop_scenario_give_network(pop_scenario *scenario, const pop_network *network,
                                     pop_error *error) {
    return take_network(scenario, network, "the network", error);
}

static pop_status note_lines(pop_scenario *scenario, const char *file, const char *lines,
                             pop_error *error) {
    pop_status status = POP_OK;
    for (size_t length; lines && *lines && !status; lines += length + (lines[length] != '\0')) {
        length = strcspn(lines, "\n");
        status = pop_scenario_note(scenario, error, "%s%s%.*s", file, *file ? ": " : "",
                                   (int)length, lines);
    }
    return status;
}

pop_status pop_scenario_read_network(pop_scenario *scenario, pop_scenario_item *item,
                                     pop_error *error) {
    pop_network_options options = pop_scenario_network_options(scenario);
    pop_network *network;
    pop_status status = pop_network_read(item->text, &options, &network, error);
    if (status || (status = take_network(scenario, item->kept = network, item->text, error)))
        return status;
    scenario->network_name = item->text;
    return note_lines(scenario, item->text, network->remarks, error);
}

void pop_scenario_release_network(void *kept) {
    pop_network_free(kept);
}

static bool has_key(const pop_scenario_item *item, const char *key) {
    return strcmp(item->entry.key->name, key) == 0;
}

/* The value of the last `key` that stands after this table and before the next. Those before the
 * first table are its too. */
static const char *table_value(const pop_scenario *scenario, const pop_scenario_item *table,
                               const char *key) {
    const char *value = NULL;
    const pop_scenario_item *current = NULL;
    for (size_t i = 0; i < scenario->item_count; i++) {
        const pop_scenario_item *item = scenario->items[i];
        if (has_key(item, key))
            value = item->text;
        if (!has_key(item, "agent-table"))
            continue;
        if (current == table)
            break;
        value = current ? NULL : value;
        current = item;
    }
    return value;
}

pop_status pop_scenario_read_agents(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    pop_agent_table_options options = {table_value(scenario, item, "id-column")};
    pop_agent_table *table;
    pop_status status = pop_agent_table_read(item->text, &options, &table, error);
    if (status)
        return status;
    item->kept = table;
    return pop_scenario_note(scenario, error, "%s: read %s%s", item->text,
                             pop_count_format(table->count, "agent").text,
                             table->names ? "" : ", with no column of ids");
}

void pop_scenario_release_agents(void *kept) {
    pop_agent_table_free(kept);
}

/* The caller frees its `tables` and `lanes`. */
static bool gather_sources(const pop_scenario *scenario, pop_sources *sources) {
    pop_table_source *tables = calloc(scenario->item_count + 1, sizeof *tables);
    pop_setting *lanes = calloc(scenario->item_count + 1, sizeof *lanes);
    *sources = (pop_sources){.network = scenario->data.network,
                             .graph = pop_scenario_value(scenario, "graph"),
                             .network_name = scenario->network_name,
                             .tables = tables,
                             .lanes = lanes,
                             .repeats = pop_scenario_value(scenario, "repeats")};
    for (size_t i = 0; tables && lanes && i < scenario->item_count; i++) {
        const pop_scenario_item *item = scenario->items[i];
        if (has_key(item, "lane"))
            lanes[sources->lane_count++] = (pop_setting){item->id, item->text};
        if (has_key(item, "agent-table"))
            tables[sources->table_count++] = (pop_table_source){
                item->kept, table_value(scenario, item, "population"), item->text};
    }
    return tables && lanes;
}

static pop_status match(pop_scenario *scenario, const pop_sources *sources, pop_error *error) {
    if (!sources->network && (sources->graph || sources->repeats))
        return pop_error_set(error, POP_EINPUT, "--%s needs --network FILE",
                             sources->graph ? "graph" : "repeats");
    if (!sources->network && !sources->table_count)
        return sources->lane_count
                   ? pop_error_set(error, POP_EINPUT,
                                   "--lane needs --network FILE or --agent-table FILE")
                   : POP_OK;
    pop_status status = pop_inputs_match(scenario->model, sources, &scenario->inputs, error);
    if (status)
        return status;
    pop_inputs_fill_options(scenario->inputs, &scenario->data);
    for (size_t i = 0; i < scenario->data.given_lane_count && !status; i++)
        status = pop_scenario_add_lane(scenario, scenario->data.given_lanes[i], error);
    return status ? status : note_lines(scenario, "", pop_inputs_report(scenario->inputs), error);
}

pop_status pop_scenario_match(pop_scenario *scenario, bool with_data, pop_error *error) {
    pop_sources sources;
    pop_repeats repeats;
    pop_status status = !gather_sources(scenario, &sources) ? pop_error_no_memory(error)
                        : with_data                         ? match(scenario, &sources, error)
                                    : pop_sources_check(scenario->model, &sources, &repeats, error);
    free((void *)sources.tables);
    free((void *)sources.lanes);
    return status;
}
