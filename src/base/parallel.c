#include "base/parallel.h"

#include <populace/machine.h>

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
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

/* OpenMP waits for every thread of a team, and on a busy machine one that has lost its core keeps
 * the rest waiting for milliseconds. So after such a wait the caller works alone for a while, and
 * for twice as long each time that it soon happens again. */
static _Thread_local struct {
    double alone_until, patience;
    uint32_t smooth_runs;
} crowding;

static void note_wait(double now, double waited, double worked) {
    crowding.smooth_runs++;
    if (waited < 0.0005 || waited < worked)
        return;
    crowding.patience = crowding.smooth_runs > 16 ? 1 : fmin(2 * crowding.patience + 1, 64);
    crowding.alone_until = now + fmin(crowding.patience * waited, 0.5);
    crowding.smooth_runs = 0;
}

/* Kept apart, since clang starts its runtime on entry to a function with a parallel region, and
 * that takes longer than a small run. */
__attribute__((noinline)) static void share_out(uint32_t workers, uint32_t count, uint32_t grain,
                                                uint32_t grains, pop_task *task, void *context) {
    share shares[POP_MAX_THREADS];
    for (uint32_t i = 0; i < workers; i++) {
        atomic_init(&shares[i].next, (uint64_t)grains * i / workers);
        shares[i].end = (uint64_t)grains * (i + 1) / workers;
    }
    double start = pop_seconds(), worked = 0;
    bool together = start >= crowding.alone_until;
#pragma omp parallel num_threads(workers) if (together)
    {
        uint32_t worker = (uint32_t)omp_get_thread_num();
        double began = worker ? 0 : pop_seconds();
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
        if (!worker)
            worked = pop_seconds() - began;
    }
    double now = pop_seconds();
    if (together)
        note_wait(now, now - start - worked, worked);
}

void pop_parallel_for(uint32_t workers, uint32_t count, uint32_t grain, pop_task *task,
                      void *context) {
    uint32_t grains = count / grain + (count % grain != 0);
    workers = workers < grains ? workers : grains;
    if (workers > 1)
        share_out(workers, count, grain, grains, task, context);
    else if (count)
        task(context, 0, count, 0);
}

uint32_t pop_threads_chosen(uint32_t threads) {
    threads = threads ? threads : pop_cores_available();
    return threads < POP_MAX_THREADS ? threads : POP_MAX_THREADS;
}

double pop_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
