/* The one place where threads start. Each thread that calls has helpers of its own, kept until it
 * ends or forks. */
#ifndef POP_BASE_TEAM_H
#define POP_BASE_TEAM_H

#include <stdint.h>

enum { POP_MAX_THREADS = 256 };

typedef void pop_duty(void *context, uint32_t worker);

/** Calls `duty` as worker 0, and offers it to workers 1 to `workers` - 1 until that call returns.
 *  Waits only for those that took it up, so worker 0 must be able to do everything alone. */
void pop_team_run(uint32_t workers, pop_duty *duty, void *context);

#endif
