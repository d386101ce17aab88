/* One run's measures and series, gathered from its statistics at as few ticks as they need. */
#ifndef POP_STUDY_MEASURING_H
#define POP_STUDY_MEASURING_H

#include "study/plan.h"

typedef struct {
    const pop_study *study;
    double *measures;
    double *series; /**< `rows` rows: the tick, then the study's series */
    size_t rows;

    /* Private. */
    pop_reducer *reducers;
    double *latest; /**< the statistics at the tick `latest_tick` */
    uint64_t latest_tick;
    bool keep_series;
    size_t capacity, next_observed, compared;
    double gaps;
    /** The measures of a tick or of a condition that have not been taken. */
    uint32_t *waiting, waiting_count;
} pop_measuring;

/** Free it even if this fails. */
pop_status pop_measuring_init(pop_measuring *self, const pop_study *study, pop_error *error);
void pop_measuring_free(pop_measuring *self);

/** Makes every measure missing, and the series empty. */
void pop_measuring_start(pop_measuring *self, bool keep_series);

/** The first tick from `tick` on whose statistics are needed, or UINT64_MAX. The last always is. */
uint64_t pop_measuring_next(const pop_measuring *self, uint64_t tick);

/** Ticks rise. One that is not needed does no harm. */
pop_status pop_measuring_add(pop_measuring *self, uint64_t tick, const double *columns,
                             pop_error *error);

/** The latest tick was the run's last. */
pop_status pop_measuring_finish(pop_measuring *self, pop_error *error);

#endif
