/* What every command that builds a model shares: the model, its settings, events and network. */
#ifndef POP_CLI_SCENARIO_H
#define POP_CLI_SCENARIO_H

#include "cli/options.h"

#include <populace/populace.h>

typedef struct {
    const char *id, *path;
    char *cells; /**< as a setting's text, once the file is read */
} cli_table_file;

/** Starts zeroed. Call parse, open, read_network and then build, and close after any of them. */
typedef struct {
    const char *model_name, *network_path, *network_columns, *network_graph;
    const char *second_operand; /**< for a command that has two */
    uint64_t seed, threads;
    unsigned isa, device;
    uint64_t device_number;
    bool time_phases;
    pop_setting *settings;
    pop_event *events;
    cli_table_file *tables;
    size_t setting_count, event_count, table_count;
    pop_model *model;
    pop_network *network;
} cli_scenario;

/** Parses the shared options along with the command's `own`. */
pop_status cli_scenario_parse(cli_scenario *scenario, const cli_command *command, int argc,
                              char **argv, const cli_option *own, pop_error *error);

/* A scenario within another: reserve it, point options of these kinds at it, parse the other, and
 * inherit. Its own settings then follow the shared ones, and so win. The other keeps the seed, the
 * threads and the network. */
pop_status cli_scenario_reserve(cli_scenario *scenario, int argc, pop_error *error);
pop_status cli_take_setting(const cli_option *option, char *text, pop_error *error);
pop_status cli_take_action(const cli_option *option, char *text, pop_error *error);
void cli_scenario_inherit(cli_scenario *scenario, const cli_scenario *shared);

/** Opens the model, reads the tables, and refuses any setting or event that would fail later. */
pop_status cli_scenario_open(cli_scenario *scenario, uint64_t last_tick, pop_error *error);

/** Reads the network, if there is one, and says on standard error what it held. */
pop_status cli_scenario_read_network(cli_scenario *scenario, pop_error *error);

/** The options for building it, which borrow from the scenario. */
pop_options cli_scenario_options(const cli_scenario *scenario);

pop_status cli_scenario_build(const cli_scenario *scenario, pop_sim **sim, double *seconds,
                              pop_error *error);

/** Free its simulations first. */
void cli_scenario_close(cli_scenario *scenario);

#endif
