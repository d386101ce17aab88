/* The files that a run writes. */
#ifndef POP_CLI_OUTPUTS_H
#define POP_CLI_OUTPUTS_H

#include "cli/scenario.h"
#include "io/files/output.h"

typedef struct {
    const char *option; /**< such as "--stats" */
    const char *path;   /**< NULL if it was not asked for */
    pop_output output;
    bool is_folder; /**< then it is not opened */
    uint64_t every; /**< the ticks between its writes, or 0 to write at the end alone */
    bool continued; /**< whether it starts with the rows of the run that this one resumes */
    /** How far a regular file of rows by tick has been hashed. Zero for any other output. */
    struct {
        bool is_kept;
        bool ends_with_tick; /**< a resumed run does not write its first tick's rows again */
        int64_t bytes;
        uint64_t hash;
    } past;
    const char *lane; /**< of a raster, or NULL for the default */
    void *kept;       /**< by its kind's functions */
} cli_output;

/** Opens those that have a path. Refuses two that lead to one place, and one that would replace a
 *  file that the scenario reads. */
pop_status cli_outputs_open(cli_output *outputs, size_t count, const cli_scenario *scenario,
                            pop_error *error);

/* ---- earlier_rows.c ---- */

/** Starts a file of rows by tick, once its header is written. A resumed run copies in the earlier
 *  rows of the file that is to be replaced, and refuses any that the saved run did not write. */
pop_status cli_output_continue(cli_output *output, const pop_sim *sim, pop_error *error);

/** Brings `past.hash` up to the present tick, from a file that has been published. */
pop_status cli_output_hash_past(cli_output *output, const pop_sim *sim, pop_error *error);

#endif
