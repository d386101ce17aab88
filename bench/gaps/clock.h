/* The least processor time, user and system, of a few rounds of a loop. */
#ifndef BENCH_GAPS_CLOCK_H
#define BENCH_GAPS_CLOCK_H

#include <stdbool.h>
#include <time.h>

typedef struct {
    int rounds;
    double started, total, least;
} stopwatch;

static inline double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/** Ends any round, and says whether to do another: at least two, and up to eight if they are quick.
 */
static inline bool stopwatch_again(stopwatch *watch) {
    if (watch->rounds) {
        double spent = processor_seconds() - watch->started;
        watch->least = watch->rounds == 1 || spent < watch->least ? spent : watch->least;
        watch->total += spent;
    }
    watch->started = processor_seconds();
    return ++watch->rounds <= 2 || (watch->rounds <= 8 && watch->total < 0.08);
}

#endif
