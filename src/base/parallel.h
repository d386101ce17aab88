/* Sharing a loop among threads. */
#ifndef POP_BASE_PARALLEL_H
#define POP_BASE_PARALLEL_H

#include "base/clock.h"
#include "base/team.h"

#include <stdatomic.h>
#include <stddef.h>

/** Does the items from `first` up to `end`. No two running at once have the same `worker`. */
typedef void pop_task(void *context, uint32_t first, uint32_t end, uint32_t worker);

/** Covers `count` items, at most `grain` to a call unless there is one worker. Each worker starts
 *  on a share of its own, the same on every call so that it finds it in its cache, and then helps
 *  the others. Which worker gets an item must not affect any result. */
void pop_parallel_for(uint32_t workers, uint32_t count, uint32_t grain, pop_task *task,
                      void *context);

/** Keeps the least of what workers find, so that the fault reported is the same on every run. */
static inline void pop_lower_to(_Atomic uint64_t *least, uint64_t value) {
    uint64_t known = atomic_load_explicit(least, memory_order_relaxed);
    while (value < known && !atomic_compare_exchange_weak(least, &known, value))
        continue;
}

/** Takes the pages of memory that is about to be written, and changes none of it. Otherwise workers
 *  that write in no order each clear the same huge page. A page that is read first faults twice,
 *  and the second fault stops every thread. */
void pop_parallel_touch(uint32_t workers, void *memory, size_t bytes);

/** The number of threads that a user's choice stands for: 0 is one for each available core. */
uint32_t pop_threads_chosen(uint32_t threads);

#endif
