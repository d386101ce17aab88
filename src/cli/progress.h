/* One line on standard error that says how far a command is. It shows only on a terminal. */
#ifndef POP_CLI_PROGRESS_H
#define POP_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/** A zeroed one shows nothing. */
typedef struct {
    bool enabled, shown;
    double started_at, hidden_until;
    uint64_t first_tick;
    const char *unit; /**< what the bar counts; NULL means "tick" */
} cli_progress;

cli_progress cli_progress_create(void);

/** Keeps out of the way of results that are being written to `file`. */
void cli_progress_give_way(cli_progress *progress, FILE *file);

/** Names a stage of unknown length, and restarts the clock. */
void cli_progress_stage(cli_progress *progress, const char *stage);

/** Draws a bar, with the time left. */
void cli_progress_tick(cli_progress *progress, uint64_t tick, uint64_t last_tick);

/** Call it before anything else is printed. */
void cli_progress_clear(cli_progress *progress);

#endif
