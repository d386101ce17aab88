/* What `run` prints at the end. */
#ifndef POP_CLI_REPORT_H
#define POP_CLI_REPORT_H

#include <populace/populace.h>

typedef struct {
    double build_seconds, step_seconds;
} cli_timing;

/** Prints the state that a run has reached on standard output, as JSON or as a short summary. */
pop_status cli_report(pop_sim *sim, cli_timing timing, bool as_json, pop_error *error);

#endif
