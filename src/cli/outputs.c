#include "cli/outputs.h"

#include "base/error.h"
#include "cli/models.h"
#include "cli/signals.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool leads_to(const char *path, const struct stat *file) {
    struct stat found;
    return path && stat(path, &found) == 0 && same_file(&found, file);
}

/* The file that an output would write or replace, if it exists already. */
static bool find_existing(const cli_output *output, struct stat *file) {
    return (output->output.file == stdout ? fstat(STDOUT_FILENO, file)
                                          : stat(output->path, file)) == 0;
}

static bool same_place(const cli_output *a, const cli_output *b) {
    struct stat first, second;
    if (find_existing(a, &first) && find_existing(b, &second))
        return same_file(&first, &second) && !leads_to("/dev/null", &first);
    return pop_output_same_destination(&a->output, &b->output);
}

static pop_status refuse_replacing_input(const cli_output *output, const cli_scenario *scenario,
                                         pop_error *error) {
    struct stat file;
    if (!find_existing(output, &file) || !S_ISREG(file.st_mode))
        return POP_OK;
    const char *input = NULL, *key = "";
    if (cli_names_model_source(scenario->model_name) && leads_to(scenario->model_name, &file))
        input = "the model's source";
    const pop_scenario_entry *entry;
    for (size_t i = 0; !input && (entry = pop_scenario_entry_at(scenario->given, i)); i++)
        if (leads_to(entry->file, &file) &&
            !(strcmp(output->option, "--save") == 0 && strcmp(entry->key->name, "resume") == 0)) {
            input = "the file given to --";
            key = entry->key->name;
        }
    return input
               ? pop_error_set(error, POP_EINPUT, "%s %s would overwrite %s%s; choose another name",
                               output->option, output->path, input, key)
               : POP_OK;
}

pop_status cli_outputs_open(cli_output *outputs, size_t count, const cli_scenario *scenario,
                            pop_error *error) {
    cli_signals_explain_crashes(scenario->model_name);
    for (cli_output *output = outputs; output < outputs + count; output++) {
        if (!output->path || output->is_folder)
            continue;
        pop_status status = pop_output_open(output->path, &output->output, error);
        if (status)
            return status;
        cli_signals_remove_on_end(output->output.temporary);
        if ((status = refuse_replacing_input(output, scenario, error)))
            return status;
        for (const cli_output *other = outputs; other < output; other++)
            if (other->output.file && same_place(other, output))
                return pop_error_set(
                    error, POP_EINPUT, "%s and %s would both write to %s; give each its own file",
                    other->option, output->option,
                    output->output.file == stdout ? "standard output" : output->path);
    }
    return POP_OK;
}
