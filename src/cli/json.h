#ifndef POP_CLI_JSON_H
#define POP_CLI_JSON_H

#include "io/files/json.h"

/** Prints one line on standard output, and releases `value`. */
pop_status cli_json_print(json_t *value, pop_error *error);

#endif
