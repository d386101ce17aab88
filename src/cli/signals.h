/* How the program ends when it is told to. */
#ifndef POP_CLI_SIGNALS_H
#define POP_CLI_SIGNALS_H

#include "io/files/output.h"

#include <signal.h>

/** The signal that asked for a stop after cli_signals_defer, or 0. */
extern volatile sig_atomic_t cli_stop_signal;

/** From now on Ctrl-C, SIGTERM and a closed pipe end the program at once, and a file that passes
 *  its size limit is a failed write. */
void cli_signals_install(void);

/** From now on the first request to stop only sets cli_stop_signal. */
void cli_signals_defer(void);

/** Has a temporary file removed if a signal ends the program. Takes NULL. */
void cli_signals_remove_on_end(const char *path);

/** Has the rows written so far put in place if the model crashes or exits. NULL forgets all such
 *  outputs, which must be done before they cease to exist. */
void cli_signals_keep_on_crash(pop_output *output);

/** From now on a crash is blamed on `model`, on standard error, and removes the temporary files. */
void cli_signals_explain_crashes(const char *model);

#endif
