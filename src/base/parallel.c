#include "base/parallel.h"

#include <populace/machine.h>

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14. An older one refuses it, which costs only time. */
#endif

typedef struct {
    _Alignas(64) _Atomic uint64_t next;
    uint64_t end;
} share;

typedef struct {
    pop_task *task;
    void *context;
    uint32_t workers, count, grain;
    share shares[POP_MAX_THREADS];
} sharing;

static void work_through(void *context, uint32_t worker) {
    sharing *job = context;
    for (uint32_t i = 0; i < job->workers; i++) {
        /* Downwards, so that a task which depends on order shows it even if one thread does all. */
        share *from = &job->shares[(worker + job->workers - i) % job->workers];
        while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
            uint64_t taken = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
            if (taken >= from->end)
                break;
            uint64_t end = (taken + 1) * job->grain;
            job->task(job->context, (uint32_t)(taken * job->grain),
                      end < job->count ? (uint32_t)end : job->count, worker);
        }
    }
}

static void share_out(uint32_t workers, uint32_t count, uint32_t grain, uint32_t grains,
                      pop_task *task, void *context) {
    sharing job; /* with no initialiser, which would clear every share */
    job.task = task;
    job.context = context;
    job.workers = workers;
    job.count = count;
    job.grain = grain;
    for (uint32_t i = 0; i < workers; i++) {
        atomic_init(&job.shares[i].next, (uint64_t)grains * i / workers);
        job.shares[i].end = (uint64_t)grains * (i + 1) / workers;
    }
    pop_team_run(workers, work_through, &job);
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

enum { STRETCH_BYTES = 2 << 20, TOUCHED_FROM_BYTES = 64 << 10 };

typedef struct {
    char *start;
    size_t bytes;
} pages;

static void touch_stretches(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const pages *all = context;
    const size_t from = (size_t)first * STRETCH_BYTES, to = (size_t)end * STRETCH_BYTES;
    madvise(all->start + from, (to < all->bytes ? to : all->bytes) - from, MADV_POPULATE_WRITE);
}

void pop_parallel_touch(uint32_t workers, void *memory, size_t bytes) {
    if (bytes < TOUCHED_FROM_BYTES)
        return;
    const size_t before = (uintptr_t)memory % (size_t)getpagesize();
    pages all = {(char *)memory - before, bytes + before};
    pop_parallel_for(workers, (uint32_t)((all.bytes - 1) / STRETCH_BYTES + 1), 1, touch_stretches,
                     &all);
}

uint32_t pop_threads_chosen(uint32_t threads) {
    threads = threads ? threads : pop_cores_available();
    return threads < POP_MAX_THREADS ? threads : POP_MAX_THREADS;
}
