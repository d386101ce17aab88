/* What every command that builds a model shares: the model, its scenario and where it runs. */
#ifndef POP_CLI_SCENARIO_H
#define POP_CLI_SCENARIO_H

#include "cli/options.h"

#include <populace/scenario.h>

/** Starts zeroed. Call parse, open, read and then build, and close after any of them. */
typedef struct {
    const char *model_name;
    const char *second_operand; /**< for a command that has two */
    uint64_t seed, threads;
    unsigned isa, device;
    uint64_t device_number;
    bool seed_given, time_phases;
    bool data_only; /**< set before parsing: there is no run, so no seed, threads or device */
    pop_scenario *given;
    pop_model *model;
} cli_scenario;

extern const char *const cli_device_names[];

/* Their targets are an unsigned and a uint64_t. */
#define CLI_DEVICE_OPTIONS(device, number)                                                        \
    CLI_CHOICE("--device", "NAME", "cpu (default), gpu, or opencl for any OpenCL device", device, \
               cli_device_names),                                                                 \
        CLI_COUNT("--device-number", "N", "which of the devices that info lists", number, 1,      \
                  UINT32_MAX)

pop_status cli_check_device(unsigned device, uint64_t number, pop_error *error);

/** Parses the shared options along with the command's `own`. */
pop_status cli_scenario_parse(cli_scenario *scenario, const cli_command *command, int argc,
                              char **argv, const cli_option *own, pop_error *error);

/** Opens the model, and refuses any setting or event that would fail later. */
pop_status cli_scenario_open(cli_scenario *scenario, uint64_t last_tick, pop_error *error);

/** Reads the data files, and says on standard error what they held. */
pop_status cli_scenario_read(cli_scenario *scenario, pop_error *error);

/** The seed, the threads and the device, with nothing of `given`. */
pop_options cli_scenario_options(const cli_scenario *scenario);

/** A plan with its events and stop condition, and nothing else. */
pop_plan cli_scenario_plan(const cli_scenario *scenario);

pop_status cli_scenario_build(const cli_scenario *scenario, pop_sim **sim, double *seconds,
                              pop_error *error);

/** Free its simulations first. */
void cli_scenario_close(cli_scenario *scenario);

#endif
