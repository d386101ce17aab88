/* The files that a run writes. */
#ifndef POP_CLI_OUTPUTS_H
#define POP_CLI_OUTPUTS_H

#include "cli/scenario.h"
#include "io/output.h"

typedef struct {
    const char *option; /**< such as "--stats" */
    const char *path;   /**< NULL if it was not asked for */
    pop_output output;
    bool is_folder; /**< then it is not opened */
    uint64_t every; /**< the ticks between its writes, or 0 to write at the end alone */
    bool continued; /**< whether it starts with the rows of the run that this one resumes */
    void *kept;     /**< by its kind's functions */
} cli_output;

/** Opens those that have a path. Refuses two that lead to one place, and one that would replace a
 *  file that the scenario reads. */
pop_status cli_outputs_open(cli_output *outputs, size_t count, const cli_scenario *scenario,
                            pop_error *error);

/** Copies in, after the header that has been written, the rows before tick `end` from the file that
 *  is to be replaced, if it has that header. Refuses one whose row of tick `end` is not `row`,
 *  which may be NULL. */
pop_status cli_output_continue(cli_output *output, uint64_t end, const char *row, pop_error *error);

#endif
