/* The one place where threads start. */
#ifndef POP_BASE_PARALLEL_H
#define POP_BASE_PARALLEL_H

#include <stdint.h>

enum { POP_MAX_THREADS = 256 };

/** Does the items from `first` up to `end`. No two running at once have the same `worker`. */
typedef void pop_task(void *context, uint32_t first, uint32_t end, uint32_t worker);

/** Covers `count` items, at most `grain` to a call unless there is one worker. Each worker starts
 *  on a share of its own, the same on every call so that it finds it in its cache, and then helps
 *  the others. Which worker gets an item must not affect any result. */
void pop_parallel_for(uint32_t workers, uint32_t count, uint32_t grain, pop_task *task,
                      void *context);

/** The same on every core that this process may use, for work outside any simulation. */
void pop_parallel_on_all(uint32_t count, uint32_t grain, pop_task *task, void *context);

/** A monotonic clock. */
double pop_seconds(void);

#endif
