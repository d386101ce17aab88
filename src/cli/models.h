/* Opening the model that a command names, in whichever language. */
#ifndef POP_CLI_MODELS_H
#define POP_CLI_MODELS_H

#include "cli/program.h"

/** NULL unless the Python package is the program, which it is only for a model in Python. */
extern const cli_interpreter *cli_python;

/** Takes NULL. */
bool cli_names_python_model(const char *name);

/** Whether it is a model's file, in C or in Python. */
bool cli_names_model_source(const char *name);

/** pop_model_open, which also takes a file whose name ends in ".py". */
pop_status cli_model_open(const char *name, const pop_model_options *options, pop_model **model,
                          pop_error *error);

#endif
