/* The values of levels. Only arithmetic and square roots, which every machine rounds alike. */
#include "study/levels.h"

#include <math.h>

/* base^share, as a product of the roots that the bits of `share` choose. */
static double power_below_one(double base, double share) {
    double power = 1;
    for (int bit = 0; bit < 52 && share > 0; bit++) {
        base = sqrt(base);
        share *= 2;
        if (share >= 1) {
            power *= base;
            share -= 1;
        }
    }
    return power;
}

double pop_levels_between(const pop_levels *span, double to, double share) {
    if (share >= 1)
        return to;
    if (span->logarithmic)
        return span->from * power_below_one(to / span->from, share);
    double value = span->from + (to - span->from) * share;
    return fabs(value) < 1e-13 * fabs(span->from) ? 0 : value;
}

double pop_levels_at(const pop_levels *levels, uint64_t index) {
    if (levels->list)
        return levels->list[index];
    double units =
        round(levels->from * levels->scale) + round(levels->step * levels->scale) * (double)index;
    return levels->real ? pop_shortest_real(units / levels->scale) : units;
}

double pop_levels_draw(const pop_levels *levels, double share) {
    if (levels->count) {
        uint64_t index = (uint64_t)(share * (double)levels->count);
        return pop_levels_at(levels, index < levels->count ? index : levels->count - 1);
    }
    if (!levels->real)
        return fmin(floor(pop_levels_between(levels, levels->to + 1, share)), levels->to);
    return pop_shortest_real(fmin(pop_levels_between(levels, levels->to, share), levels->to));
}

uint64_t pop_levels_find(const pop_levels *levels, double value) {
    if (levels->list) {
        uint64_t index = 0;
        while (index < levels->count && levels->list[index] != value)
            index++;
        return index;
    }
    double steps = levels->count ? round((value - levels->from) / levels->step) : -1;
    bool found = steps >= 0 && steps < (double)levels->count &&
                 pop_levels_at(levels, (uint64_t)steps) == value;
    return found ? (uint64_t)steps : levels->count;
}
