/* What `run` was asked for, shared by its options (run_options.c), its work (run.c) and its table
 * of outputs (run_outputs.c). */
#ifndef POP_CLI_RUN_H
#define POP_CLI_RUN_H

#include "cli/outputs.h"
#include "cli/progress.h"

#include <populace/view.h>

enum { CLI_MOST_OUTPUTS = 24 };

typedef struct {
    cli_scenario scenario;
    cli_output outputs[CLI_MOST_OUTPUTS]; /**< one of each kind, then more rasters */
    size_t output_count;
    const char *traced; /**< the agent of --trace, or NULL */
    const char *graph;  /**< that of --graph-out, or NULL */
    uint64_t steps, every;
    pop_picture_options picture;
    double colors[2]; /**< the ends of --color-range, or both 0 */
    bool params, json, chart;
} cli_request;

/** A run in progress, as its outputs see it. */
typedef struct {
    cli_request *request;
    pop_options options; /**< what it is to be built with */
    pop_sim *sim;        /**< NULL until it is built */
    uint64_t first_tick;
    bool has_ended;
    cli_progress progress; /**< clear it before printing */
} cli_job;

typedef pop_status cli_output_step(cli_job *job, cli_output *output, pop_error *error);

/** Its functions run only if the output was asked for, and each may be NULL. They write to
 *  `output->output.file`, which the run opens, checks and commits. */
typedef struct {
    const char *option, *value, *help;     /**< with no `value`, run_options.c sets the path */
    const char *every_option, *every_help; /**< if it can be written every N ticks */
    const char *stage;                     /**< what the progress line calls its last write */
    bool is_folder;
    bool is_binary; /**< and so refused a terminal */
    /** Whether it grows as the run goes, and is worth keeping if that fails. One with an
     *  `every_option` does only if that is given. */
    bool streams;
    bool shares_output;       /**< whether it may go to standard output before --json */
    cli_output_step *prepare; /**< before anything is read or built; it may change job->options */
    cli_output_step *start;   /**< once the run is built */
    /** At each tick that --every samples. */
    pop_status (*sample)(cli_job *job, cli_output *output, const double *columns, pop_error *error);
    /** At the last tick and, with `every`, at the first and at each multiple. */
    cli_output_step *write;
    void (*release)(void *kept); /**< NULL takes free */
} cli_output_kind;

extern const cli_output_kind cli_output_kinds[];
extern const size_t cli_output_kind_count;

/** The output of this option, which must be in the table. */
cli_output *cli_request_output(cli_request *request, const char *option);

/** Puts the rows so far of every output that streams on the disk, under its own name. */
pop_status cli_job_publish_rows(cli_job *job, pop_error *error);

/** Builds and runs an opened scenario, and writes and prints what was asked for. */
pop_status cli_request_run(cli_request *request, pop_error *error);

/* ---- run_pictures.c ---- */

cli_output_step cli_write_picture, cli_prepare_chart, cli_write_chart, cli_start_film,
    cli_write_frame;
pop_status cli_sample_chart(cli_job *job, cli_output *output, const double *columns,
                            pop_error *error);
void cli_release_chart(void *kept);
void cli_release_film(void *kept);

#endif
