#include "cli/outputs.h"

#include "base/error.h"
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

/* What the scenario reads from the file that an output would replace, or NULL. */
static const char *input_replaced(const cli_output *output, const cli_scenario *scenario) {
    struct stat file;
    if (!find_existing(output, &file) || !S_ISREG(file.st_mode))
        return NULL;
    const char *suffix = strrchr(scenario->model_name, '.');
    if (suffix && strcmp(suffix, ".c") == 0 && leads_to(scenario->model_name, &file))
        return "the model's source";
    for (size_t i = 0; i < scenario->table_count; i++)
        if (leads_to(scenario->tables[i].path, &file))
            return "the file given to --table";
    return leads_to(scenario->network_path, &file) ? "the file given to --network" : NULL;
}

pop_status cli_outputs_open(cli_output *outputs, size_t count, const cli_scenario *scenario,
                            pop_error *error) {
    cli_signals_explain_crashes(scenario->model_name);
    for (cli_output *output = outputs; output < outputs + count; output++) {
        if (!output->path)
            continue;
        pop_status status = pop_output_open(output->path, &output->output, error);
        if (status)
            return status;
        cli_signals_remove_on_end(output->output.temporary);
        const char *input = input_replaced(output, scenario);
        if (input)
            return pop_error_set(error, POP_EINPUT, "%s %s would overwrite %s; choose another name",
                                 output->option, output->path, input);
        for (const cli_output *other = outputs; other < output; other++)
            if (other->path && same_place(other, output))
                return pop_error_set(
                    error, POP_EINPUT, "%s and %s would both write to %s; give each its own file",
                    other->option, output->option,
                    output->output.file == stdout ? "standard output" : output->path);
    }
    return POP_OK;
}
