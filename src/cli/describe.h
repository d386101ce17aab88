#ifndef POP_CLI_DESCRIBE_H
#define POP_CLI_DESCRIBE_H

#include <populace/populace.h>

/** Prints a model's parameters, actions and statistics on standard output. */
void cli_describe(const pop_model *model);

#endif
