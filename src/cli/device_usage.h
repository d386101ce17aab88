/* What `bench` says of a device: the time in each phase, and the bytes copied. */
#ifndef POP_CLI_DEVICE_USAGE_H
#define POP_CLI_DEVICE_USAGE_H

#include "cli/json.h"

/** NULL on the CPU. */
json_t *cli_json_device_usage(const pop_sim *sim, const pop_device_usage *usage);

/** Prints nothing on the CPU. */
void cli_print_device_usage(const pop_sim *sim, const pop_device_usage *usage, uint64_t ticks);

#endif
