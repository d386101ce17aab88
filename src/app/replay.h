/* The command that replays a run. Each typed event, whether scheduled, conditional or live, is
 * given at the tick and in the order in which it happened, so nothing is left to decide. */
#ifndef POP_APP_REPLAY_H
#define POP_APP_REPLAY_H

#include <populace/scenario.h>

#include <jansson.h>

/** What the command needs from the worker, of a run that has just been built. */
json_t *pop_replay_start(const char *model, const pop_scenario *scenario, const pop_sim *sim);

/** The whole command. `start` is from above, and `log` is an array of {tick, id, value}. */
json_t *pop_replay_command(char *const *program, const json_t *start, const json_t *log,
                           uint64_t tick);

/** An array of words as one line for a shell. */
json_t *pop_command_line(const json_t *words);

#endif
