#include "base/parallel.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* libgomp hangs in a forked child if its threads were running, so they are stopped first. They
 * start again, in both processes, when next needed. LLVM's runtime sees to forks itself. */
#ifndef __clang__
static void stop_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(stop_threads, NULL, NULL);
}
#endif

typedef struct {
    _Alignas(64) _Atomic uint64_t next;
    uint64_t end;
} share;

void pop_parallel_for(uint32_t workers, uint32_t count, uint32_t grain, pop_task *task,
                      void *context) {
    uint32_t grains = count / grain + (count % grain != 0);
    workers = workers < grains ? workers : grains;
    if (workers <= 1) {
        if (count)
            task(context, 0, count, 0);
        return;
    }
    share shares[POP_MAX_THREADS];
    for (uint32_t i = 0; i < workers; i++) {
        atomic_init(&shares[i].next, (uint64_t)grains * i / workers);
        shares[i].end = (uint64_t)grains * (i + 1) / workers;
    }
#pragma omp parallel num_threads(workers)
    {
        uint32_t worker = (uint32_t)omp_get_thread_num();
        for (uint32_t i = 0; i < workers; i++) {
            /* Downwards, so that a task which depends on order shows it even if one thread does
             * all. */
            share *from = &shares[(worker + workers - i) % workers];
            while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
                uint64_t taken = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
                if (taken >= from->end)
                    break;
                uint64_t end = (taken + 1) * grain;
                task(context, (uint32_t)(taken * grain), end < count ? (uint32_t)end : count,
                     worker);
            }
        }
    }
}

double pop_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
