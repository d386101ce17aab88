#include "study/measuring.h"

#include "base/bytes.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

pop_status pop_measuring_init(pop_measuring *self, const pop_study *study, pop_error *error) {
    size_t measures = study->outline.measure_count + 1;
    *self = (pop_measuring){
        .study = study,
        .measures = calloc(measures, sizeof(double)),
        .waiting = calloc(measures, sizeof(uint32_t)),
        .reducers = calloc(study->window_count + 1, sizeof(pop_reducer)),
        .latest = calloc(pop_model_column_count(study->outline.model) + 1, sizeof(double))};
    return self->measures && self->waiting && self->reducers && self->latest
               ? POP_OK
               : pop_error_no_memory(error);
}

void pop_measuring_free(pop_measuring *self) {
    free(self->measures);
    free(self->waiting);
    free(self->reducers);
    free(self->latest);
    free(self->series);
}

void pop_measuring_start(pop_measuring *self, bool keep_series) {
    const pop_study *study = self->study;
    self->keep_series = keep_series && study->outline.series_count;
    self->rows = self->next_observed = self->compared = self->waiting_count = 0;
    self->gaps = 0;
    memset(self->reducers, 0, study->window_count * sizeof(pop_reducer));
    for (uint32_t i = 0; i < study->outline.measure_count; i++) {
        self->measures[i] = NAN;
        if (study->measures[i].kind == POP_MEASURE_AT ||
            study->measures[i].kind == POP_MEASURE_FIRST)
            self->waiting[self->waiting_count++] = i;
    }
}

static uint64_t sample_from(const pop_study *study, uint64_t tick) {
    return study->every == 1 ? tick : (tick + study->every - 1) / study->every * study->every;
}

uint64_t pop_measuring_next(const pop_measuring *self, uint64_t tick) {
    const pop_study *study = self->study;
    uint64_t next = UINT64_MAX;
    if (self->keep_series)
        next = tick <= study->warmup ? study->warmup : sample_from(study, tick);
    for (uint32_t i = 0; i < study->window_count && next > tick; i++) {
        uint64_t sample = sample_from(study, MAX(tick, study->windows[i].from));
        if (sample <= study->windows[i].to)
            next = MIN(next, sample);
    }
    for (uint32_t i = 0; i < self->waiting_count; i++) {
        const pop_measure *measure = &study->measures[self->waiting[i]];
        next = MIN(next, MAX(tick, measure->condition ? study->warmup : measure->tick));
    }
    if (self->next_observed < study->observed.row_count)
        next = MIN(next, MAX(tick, (uint64_t)study->observed.ticks[self->next_observed]));
    return next;
}

static pop_status add_row(pop_measuring *self, pop_error *error) {
    const pop_study *study = self->study;
    size_t width = study->outline.series_count + 1;
    if (!pop_array_reserve((void *)&self->series, &self->capacity, self->rows + 1,
                           width * sizeof(double)))
        return pop_error_no_memory(error);
    double *row = self->series + self->rows++ * width;
    row[0] = (double)self->latest_tick;
    for (size_t i = 1; i < width; i++)
        row[i] = self->latest[study->series_columns[i - 1]];
    return POP_OK;
}

static void reduce_latest(pop_measuring *self) {
    for (uint32_t i = 0; i < self->study->window_count; i++) {
        const pop_window *window = &self->study->windows[i];
        if (self->latest_tick >= window->from && self->latest_tick <= window->to)
            pop_reducer_add(&self->reducers[i], self->latest_tick, self->latest[window->column]);
    }
}

/* Whether the measure needs no more ticks. */
static bool settle(pop_measuring *self, uint32_t index) {
    const pop_measure *measure = &self->study->measures[index];
    uint64_t tick = self->latest_tick;
    if (!measure->condition) {
        if (tick == measure->tick)
            self->measures[index] = self->latest[measure->column];
        return tick == measure->tick;
    }
    if (tick < self->study->warmup || !pop_condition_holds(measure->condition, tick, self->latest))
        return false;
    self->measures[index] = (double)tick;
    return true;
}

static void compare_observed(pop_measuring *self, uint64_t until) {
    const pop_observed *observed = &self->study->observed;
    for (; self->next_observed < observed->row_count; self->next_observed++) {
        uint64_t tick = (uint64_t)observed->ticks[self->next_observed];
        if (tick > until)
            return;
        if (tick >= self->latest_tick)
            self->gaps +=
                pop_observed_gap(observed, self->next_observed, self->latest, &self->compared);
    }
}

pop_status pop_measuring_add(pop_measuring *self, uint64_t tick, const double *columns,
                             pop_error *error) {
    const pop_study *study = self->study;
    bool on_period = sample_from(study, tick) == tick;
    self->latest_tick = tick;
    memcpy(self->latest, columns, pop_model_column_count(study->outline.model) * sizeof *columns);
    if (on_period)
        reduce_latest(self);
    for (uint32_t i = self->waiting_count; i--;)
        if (settle(self, self->waiting[i]))
            self->waiting[i] = self->waiting[--self->waiting_count];
    compare_observed(self, tick);
    bool has_row = self->keep_series && tick >= study->warmup && (on_period || !self->rows);
    return has_row ? add_row(self, error) : POP_OK;
}

pop_status pop_measuring_finish(pop_measuring *self, pop_error *error) {
    const pop_study *study = self->study;
    if (sample_from(study, self->latest_tick) != self->latest_tick)
        reduce_latest(self);
    /* A run that stopped early is taken to stay as it ended. */
    compare_observed(self, UINT64_MAX);
    for (uint32_t i = 0; i < study->outline.measure_count; i++) {
        const pop_measure *measure = &study->measures[i];
        if (measure->kind == POP_MEASURE_FINAL)
            self->measures[i] = self->latest[measure->column];
        if (measure->kind == POP_MEASURE_WINDOW)
            self->measures[i] =
                pop_reducer_result(&self->reducers[measure->window], measure->reduction);
        if (measure->kind == POP_MEASURE_DISTANCE)
            self->measures[i] = pop_observed_distance(&study->observed, self->gaps, self->compared);
    }
    size_t width = study->outline.series_count + 1;
    bool has_row =
        self->rows && self->series[(self->rows - 1) * width] == (double)self->latest_tick;
    return self->keep_series && !has_row ? add_row(self, error) : POP_OK;
}
