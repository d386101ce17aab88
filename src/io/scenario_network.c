/* A scenario's network. */
#include "io/scenario.h"

#include "base/text.h"

pop_status pop_scenario_read_network(pop_scenario *scenario, pop_scenario_item *item,
                                     pop_error *error) {
    pop_network_options options = {.columns = pop_scenario_value(scenario, "columns")};
    pop_network *network;
    pop_status status = pop_network_read(item->text, &options, &network, error);
    if (status)
        return status;
    scenario->data.network = item->kept = network;
    scenario->data.network_graph = pop_scenario_value(scenario, "graph");
    return pop_scenario_note(scenario, error, "%s: read %s and %s; dropped %s and %s", item->text,
                             pop_count_format(network->node_count, "node").text,
                             pop_count_format(network->edge_count, "edge").text,
                             pop_count_format(network->self_loops, "self-loop").text,
                             pop_count_format(network->duplicates, "duplicate").text);
}

void pop_scenario_release_network(void *kept) {
    pop_network_free(kept);
}
