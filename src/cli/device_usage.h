/* What `bench` says of the time in each phase, and of the bytes copied to a device. */
#ifndef POP_CLI_DEVICE_USAGE_H
#define POP_CLI_DEVICE_USAGE_H

#include "cli/json.h"

json_t *cli_json_phases(const pop_phase_time *phases, uint32_t count);
/** `calls` heads the column that counts them. */
void cli_print_phases(const pop_phase_time *phases, uint32_t count, const char *calls,
                      uint64_t ticks);

/** For a run on a device. */
json_t *cli_json_device_usage(const pop_sim *sim, const pop_device_usage *usage);

/** Prints nothing on the CPU. */
void cli_print_device_usage(const pop_sim *sim, const pop_device_usage *usage, uint64_t ticks);

#endif
