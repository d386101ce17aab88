#ifndef POP_CLI_DESCRIBE_H
#define POP_CLI_DESCRIBE_H

#include <populace/populace.h>

/** Print a model's parameters, actions and statistics on standard output. */
void cli_describe(const pop_model *model);
pop_status cli_describe_as_json(const pop_model *model, pop_error *error);

#endif
