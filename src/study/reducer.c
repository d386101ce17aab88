#include <populace/study.h>

#include <math.h>

const char *pop_reduction_name(pop_reduction reduction) {
    static const char *const names[] = {"final", "mean", "min", "max", "sum", "peak_tick"};
    return names[reduction];
}

void pop_reducer_add(pop_reducer *reducer, uint64_t tick, double value) {
    reducer->last = value;
    if (isnan(value))
        return;
    if (!reducer->count || value < reducer->least)
        reducer->least = value;
    if (!reducer->count || value > reducer->most) {
        reducer->most = value;
        reducer->peak_tick = tick;
    }
    reducer->sum += value;
    reducer->count++;
}

double pop_reducer_result(const pop_reducer *reducer, pop_reduction reduction) {
    if (!reducer->count)
        return NAN;
    const double results[] = {
        [POP_FINAL] = reducer->last, [POP_MEAN] = reducer->sum / (double)reducer->count,
        [POP_MIN] = reducer->least,  [POP_MAX] = reducer->most,
        [POP_SUM] = reducer->sum,    [POP_PEAK_TICK] = (double)reducer->peak_tick};
    return results[reduction];
}
