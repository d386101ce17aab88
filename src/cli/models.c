#include "cli/models.h"

#include "base/error.h"
#include "io/load/build.h"

#include <string.h>

const cli_interpreter *cli_python;

bool cli_names_python_model(const char *name) {
    const char *extension = name ? strrchr(name, '.') : NULL;
    return extension && strcmp(extension, ".py") == 0;
}

bool cli_names_model_source(const char *name) {
    return pop_names_model_file(name) || cli_names_python_model(name);
}

pop_status cli_model_open(const char *name, const pop_model_options *options, pop_model **model,
                          pop_error *error) {
    if (!cli_names_python_model(name))
        return pop_model_open(name, options, model, error);
    *model = NULL;
    if (!cli_python)
        return pop_error_set(error, POP_EINPUT,
                             "%s needs the Python package; install it and use its command, as in "
                             "\"python3 -m populace run %s\"",
                             name, name);
    const pop_model_def *def = cli_python->load(name, error);
    return def ? pop_model_from_def(def, options ? options->isa : POP_ISA_BEST, model, error)
               : POP_EINPUT;
}
