/* Runs a check in a child process, and watches it for a crash or a hang. */
#ifndef POP_CHECK_ISOLATE_H
#define POP_CHECK_ISOLATE_H

#include <populace/check.h>

#include <stdatomic.h>
#include <sys/types.h>

/** Shared between a check and its watcher. */
typedef struct {
    pop_verdict verdict;
    pop_error error; /**< the message, and a status if checking cannot go on */
    /** What is under way, such as "at tick 12", for the message about a crash or a hang. */
    char doing[256];
    bool compiling;
    bool crash_skips;   /**< the model's own code is not running yet */
    double run_seconds; /**< of processor time, if the check timed a run */
    bool finished;
    _Atomic uint64_t beats;
} pop_finding;

/** These return false, so that a check can end with them. Giving up ends all checking, and no later
 * verdict undoes it. */
bool pop_finding_set(pop_finding *finding, pop_verdict verdict, const char *format, ...)
    POP_PRINTF(3);
bool pop_finding_give_up(pop_finding *finding, const pop_error *cause);
bool pop_finding_no_memory(pop_finding *finding);
/** For a build that cannot be made here. It gives up if memory was short. */
bool pop_finding_skip(pop_finding *finding, const pop_error *cause);

/** Says what happens next, and shows that the check is alive. */
void pop_finding_doing(pop_finding *finding, const char *format, ...) POP_PRINTF(2);

/** Until the next pop_finding_doing, it may take much longer than a tick may. */
static inline void pop_finding_compiling(pop_finding *finding) {
    finding->compiling = true;
}

typedef struct {
    pid_t pid; /**< 0 unless it is running */
    int errors;
    pop_finding *finding;
    uint64_t beats;
    double patience, beat_at;
    size_t printed_size;
    char printed[16384]; /**< the end of its standard error */
} pop_child;

/** Zeroed memory that children write and their parent reads, or NULL. */
void *pop_shared_make(size_t count, size_t size);
void pop_shared_free(void *memory, size_t count, size_t size);

typedef void pop_child_work(const void *context, pop_finding *finding);

/** `finding` is in shared memory. The child is killed if it shows no life for `patience` seconds.
 */
pop_status pop_child_start(pop_child *child, pop_child_work *work, const void *context,
                           pop_finding *finding, double patience, pop_error *error);

/** Waits a few milliseconds at most. True once the child has ended and its finding is complete. */
bool pop_child_poll(pop_child *child);

/** Kills it, if it is running, with any compiler that it started. */
void pop_child_end(pop_child *child);

#endif
