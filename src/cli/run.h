/* What `run` was asked for, shared by its options (run_options.c) and its work (run.c). */
#ifndef POP_CLI_RUN_H
#define POP_CLI_RUN_H

#include "cli/outputs.h"

#include <populace/view.h>

enum { CLI_STATS, CLI_AGENTS, CLI_PICTURE, CLI_HISTORY, CLI_TRACE, CLI_OUTPUT_COUNT };

typedef struct {
    cli_scenario scenario;
    cli_output outputs[CLI_OUTPUT_COUNT];
    const char *traced; /**< the agent of --trace, or NULL */
    uint64_t steps, every;
    pop_picture_options picture;
    bool params, json, chart;
} cli_request;

/** Builds and runs an opened scenario, and writes and prints what was asked for. */
pop_status cli_request_run(cli_request *request, pop_error *error);

#endif
