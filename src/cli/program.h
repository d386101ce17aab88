/* The whole command line as a function, so that a Python interpreter can be the program. */
#ifndef POP_CLI_PROGRAM_H
#define POP_CLI_PROGRAM_H

#include <populace/populace.h>

/** What an interpreter supplies for the files whose names end in ".py". */
typedef struct {
    /** The descriptor of a file's model, which lasts until the program ends. If it is NULL, `error`
     *  says why. */
    const pop_model_def *(*load)(const char *path, pop_error *error);
    /** For the model of a study or of the app, as in pop_crew_options and pop_app_options. */
    const char *const *sweep_worker, *const *app_worker;
    const char *model_text;
    const char *const *c_sweep_worker; /**< for the shipped models that the app offers beside it */
} cli_interpreter;

/** Returns the exit status. It takes over the process's signals. `interpreter` may be NULL. */
int cli_main(int argc, char **argv, const cli_interpreter *interpreter);

#endif
