/* What the commands for studies share. */
#ifndef POP_CLI_STUDY_H
#define POP_CLI_STUDY_H

#include "cli/command.h"

#include <populace/results.h>
#include <populace/sweep.h>

#include <stdio.h>

typedef struct {
    const char *key, *value;
} cli_entry;

/** Starts zeroed, and ends with free(entries). */
typedef struct {
    const char *operand;
    cli_entry *entries; /**< the options that belong to the plan */
    size_t entry_count;
    pop_crew_options crew;
    pop_sweep_options sweep;
    bool dry_run, json, no_mpi;
} cli_study_options;

pop_status cli_study_parse(cli_study_options *options, const cli_command *command, int argc,
                           char **argv, pop_error *error);

/** Reads the operand, if it is a file, and adds the entries. */
pop_status cli_study_specify(const cli_study_options *options, pop_spec **spec, pop_error *error);

pop_status cli_study_print_estimate(const pop_study *study, pop_crew *crew,
                                    const cli_study_options *options, pop_error *error);

/** Tells what a folder with tables holds, and has the program exit with 3 if runs failed. */
pop_status cli_study_print_outcome(const char *folder, bool json, pop_error *error);

/** Prints the `populace run` that repeats a run. */
pop_status cli_study_print_command(FILE *file, pop_results *results, uint64_t point, uint64_t seed,
                                   pop_error *error);

#endif
