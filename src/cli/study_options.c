/* The options of sweep and search. */
#include "cli/study.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/scenario.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_CORES = 4096 };

static pop_status take_entry(const cli_option *option, char *text, POP_UNUSED pop_error *error) {
    cli_study_options *options = option->target;
    options->entries[options->entry_count++] =
        (cli_entry){option->name + strlen("--"), text ? text : ""};
    return POP_OK;
}

/* Job arrays count from 0 or from 1, so both 0 and N name the last shard. */
static pop_status take_shard(const cli_option *option, char *text, pop_error *error) {
    pop_sweep_options *sweep = option->target;
    char index[32] = "";
    const char *slash = strchr(text, '/');
    uint64_t shard, count;
    if (slash)
        snprintf(index, sizeof index, "%.*s", (int)(slash - text), text);
    if (!slash || pop_count_parse("N", slash + 1, 1, UINT32_MAX, &count, NULL) ||
        pop_count_parse("I", index, 0, count, &shard, NULL))
        return pop_error_set(error, POP_EINPUT,
                             "--shard takes I/N, such as 3/10, with I at most N; not \"%s\"", text);
    sweep->shard = (uint32_t)shard;
    sweep->shard_count = (uint32_t)count;
    return POP_OK;
}

static pop_status take_bytes(const cli_option *option, char *text, pop_error *error) {
    static const char units[] = "KMGT";
    char *end;
    double number = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    double bytes = unit ? ldexp(number, 10 * (int)(unit - units + 1)) : 0;
    if (!(bytes >= 1 && bytes < 0x1p62) ||
        (end[1] && strcasecmp(end + 1, "B") != 0 && strcasecmp(end + 1, "iB") != 0))
        return pop_error_set(error, POP_EINPUT, "%s takes a size such as 500M or 16G, not \"%s\"",
                             option->name, text);
    *(size_t *)option->target = (size_t)bytes;
    return POP_OK;
}

static pop_status take_seconds(const cli_option *option, char *text, pop_error *error) {
    double *seconds = option->target;
    if (!pop_number_parse(text, seconds) || *seconds <= 0)
        return pop_error_set(error, POP_EINPUT, "%s takes a number of seconds above 0, not \"%s\"",
                             option->name, text);
    return POP_OK;
}

pop_status cli_study_parse(cli_study_options *options, const cli_command *command, int argc,
                           char **argv, pop_error *error) {
    static cli_key_options keys; /* the entries keep its names */
    uint64_t cores = 0, workers = 0, device_number = 0;
    unsigned device = 0;
    const cli_option own[] = {
        CLI_TEXT("--out", "DIR", "the study's folder; the same command resumes it",
                 &options->sweep.folder),
        CLI_FLAG("--dry-run", "estimate the runs, time, memory and disk, and write nothing",
                 &options->dry_run),
        CLI_FLAG("--json", "print a JSON object in place of the summary", &options->json),
        CLI_FLAG("--retry", "do the folder's failed runs again", &options->sweep.retry),
        CLI_CUSTOM("--shard", "I/N", "do one Nth of a sweep's runs, for merge to join", take_shard,
                   &options->sweep),
        CLI_COUNT("--threads", "N", "cores to use in all (default 0: every one)", &cores, 0,
                  MOST_CORES),
        CLI_COUNT("--workers", "N", "the most runs at once (default 0: one for each core)",
                  &workers, 0, MOST_CORES),
        CLI_CUSTOM("--memory", "SIZE", "for all runs together, such as 16G (default what is free)",
                   take_bytes, &options->crew.memory),
        CLI_CUSTOM("--hang-after", "SECONDS",
                   "give up on a tick that takes this long (default 600)", take_seconds,
                   &options->crew.hang_seconds),
        CLI_DEVICE_OPTIONS(&device, &device_number),
        CLI_FLAG("--no-mpi", "work alone, also under mpirun or srun", &options->no_mpi),
        {0}};
    if (!(options->entries = calloc((size_t)argc, sizeof *options->entries)))
        return pop_error_no_memory(error);
    cli_add_keys(&keys, pop_spec_key_at, take_entry, options);
    cli_add_keys(&keys, pop_scenario_key_at, take_entry, options);
    pop_status status = cli_parse(command, argc, argv, own, keys.options, &options->operand, error);
    options->crew.cores = (uint32_t)cores;
    options->crew.workers = (uint32_t)workers;
    options->crew.device = (pop_device_kind)device;
    options->crew.device_number = (uint32_t)device_number;
    if (!status && !options->sweep.folder && !options->dry_run)
        return pop_error_set(error, POP_EINPUT, "%s needs --out DIR, or --dry-run", command->name);
    return status ? status : cli_check_device(device, device_number, error);
}

static bool names_specification(const char *operand) {
    const char *dot = strrchr(operand, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 ||
                   strcasecmp(dot, ".json") == 0);
}

pop_status cli_study_specify(const cli_study_options *options, pop_spec **spec, pop_error *error) {
    bool from_file = names_specification(options->operand);
    pop_status status =
        from_file ? pop_spec_read(options->operand, spec, error) : pop_spec_create(spec, error);
    if (!status && !from_file)
        status = pop_spec_add(*spec, "model", options->operand, error);
    for (size_t i = 0; i < options->entry_count && !status; i++)
        status = pop_spec_add(*spec, options->entries[i].key, options->entries[i].value, error);
    if (!status && !pop_spec_model(*spec))
        return pop_error_set(error, POP_EINPUT, "%s names no model; add a line like \"model: sir\"",
                             options->operand);
    return status;
}
