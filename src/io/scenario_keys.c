/* Every key of a scenario, and so every model option of the command line. */
#include "io/scenario.h"

const pop_scenario_rule pop_scenario_rules[] = {
    {{"set", "ID=VALUE[@WHEN]", "set a parameter: from the start, at a tick or on a condition",
      .repeats = true},
     .take = pop_scenario_take_setting},
    {{"act", "ID@WHEN", "run an action at a tick, or when a condition first holds",
      .repeats = true},
     .take = pop_scenario_take_action},
    {{"stop", "CONDITION", "end the run early, such as 'infected == 0'", .repeats = false},
     .bind = pop_scenario_bind_stop},
    {{"table", "ID=FILE", "read a table parameter from a file", .repeats = true,
      .names_file = true},
     .bind = pop_scenario_bind_table},
    {{"network", "FILE", "take the graph from an edge list, GraphML, GML, Pajek or .mtx",
      .names_file = true},
     .read = pop_scenario_read_network,
     .release = pop_scenario_release_network},
    {{"columns", "A,B", "its two columns of node ids, by name or from 1", .repeats = false},
     .needs = "network"},
    {{"header", "yes|no", "whether its first line is a header, if that is not plain",
      .repeats = false},
     .needs = "network"},
    {{"node-id", "NAME", "the node attribute that holds your ids", .repeats = false},
     .needs = "network"},
    {{"direction", "WORD", "directed or undirected, in place of what the file says",
      .repeats = false},
     .needs = "network"},
    {.key = {"repeats", "RULE", "a repeated pair's value: sum, mean, min, max, first or last",
             .repeats = false}},
    {.key = {"graph", "ID", "the graph that it is for (default the first)", .repeats = false}},
    {{"agent-table", "FILE", "take agents from a table, joined to the network by id",
      .repeats = true, .names_file = true},
     .read = pop_scenario_read_agents,
     .release = pop_scenario_release_agents},
    {{"id-column", "COLUMN", "that table's ids, by name or from 1; or none", .repeats = true},
     .needs = "agent-table"},
    {{"population", "ID", "the population that it is for", .repeats = true},
     .needs = "agent-table"},
    {.key = {"lane", "LANE=COLUMN", "fill a lane from a column of another name, or from none",
             .repeats = true}},
    /* Last, since it looks at every other key's settings and events. */
    {{"resume", "FILE", "start from a checkpoint that --save wrote", .names_file = true},
     .read = pop_scenario_read_checkpoint,
     .release = pop_scenario_release_checkpoint},
};

const size_t pop_scenario_rule_count = sizeof pop_scenario_rules / sizeof *pop_scenario_rules;

const pop_scenario_key *pop_scenario_key_at(size_t index) {
    return index < pop_scenario_rule_count ? &pop_scenario_rules[index].key : NULL;
}
