#include "base/error.h"
#include "base/text.h"
#include "cli/format.h"
#include "cli/options.h"
#include "cli/study.h"

#include <stdlib.h>

static pop_status merge_folders(const char *folder, const char *const *sources, bool partial,
                                bool json, pop_error *error) {
    size_t count = 0;
    while (sources[count])
        count++;
    pop_sweep_progress runs;
    pop_status status = pop_sweep_merge(folder, sources, count, partial, &runs, error);
    if (status || runs.finished)
        return status ? status : cli_study_print_outcome(folder, json, error);
    return pop_error_set(error, POP_EINPUT,
                         "%s has only %s of %s, so it has no tables yet; merge the other shards "
                         "into it, run the study with --out %s, or add --partial",
                         folder, cli_format_number((double)runs.done).text,
                         pop_count_format(runs.total, "run").text, folder);
}

static pop_status merge(const cli_command *command, int argc, char **argv, pop_error *error) {
    const char *folder = NULL;
    bool partial = false, json = false;
    const cli_option options[] = {
        CLI_TEXT("--out", "DIR", "the folder for the whole study, which may be a shard's", &folder),
        CLI_FLAG("--partial", "write the tables even if runs are missing", &partial),
        CLI_FLAG("--json", "print a JSON object in place of the summary", &json),
        {0}};
    const char **sources = (const char **)calloc((size_t)argc + 1, sizeof *sources);
    pop_status status = sources ? cli_parse(command, argc, argv, options, NULL, sources, error)
                                : pop_error_no_memory(error);
    if (!status)
        status = folder ? merge_folders(folder, sources, partial, json, error)
                        : pop_error_set(error, POP_EINPUT, "merge needs --out DIR");
    free((void *)sources);
    return status;
}

const cli_command cli_merge = {"merge", "DIR...", "Join the shards of a sweep",
                               "  populace merge shards/* --out results\n", .run = merge};
