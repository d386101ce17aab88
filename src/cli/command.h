/* The commands of the program. Each lives in a file of its own and is listed in program.c. */
#ifndef POP_CLI_COMMAND_H
#define POP_CLI_COMMAND_H

#include <populace/error.h>

#include <stdbool.h>

typedef struct cli_command {
    const char *name;
    const char *operand;  /**< its operands, as "MODEL", "[MODEL]", "A B" or "DIR..."; or NULL */
    const char *summary;  /**< one line */
    const char *examples; /**< lines, each indented by two spaces */
    /** argv[0] is the command's name. cli_main prints a failure's message, unless it is empty, and
     *  exits with 2 for POP_EINPUT and POP_ENOMEM, and otherwise with 1. */
    pop_status (*run)(const struct cli_command *command, int argc, char **argv, pop_error *error);
    /** Shared options that it refuses, and so leaves out of its help. NULL, or ends with NULL. */
    const char *const *refused;
} cli_command;

extern const cli_command cli_list, cli_info, cli_run, cli_app, cli_bench, cli_inspect, cli_new,
    cli_check, cli_compare, cli_sweep, cli_search, cli_merge, cli_row, cli_sweep_worker;

/** Set by a study that finished with failed runs, for which the program exits with 3. */
extern bool cli_runs_failed;

#endif
