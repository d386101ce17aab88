/* What the parts of the reader share. */
#ifndef POP_STUDY_RESULTS_H
#define POP_STUDY_RESULTS_H

#include "base/bytes.h"
#include "study/store.h"

#include <populace/results.h>
#include <populace/study.h>

/** The first columns of a query that pop_results_read_point can take. */
#define POP_POINT_COLUMNS " p.place, p.key, p.repeated, p.block, p.numbers, p.levels "
enum { POP_AFTER_POINT = 6, POP_QUANTILES_KEPT = 256 };

typedef struct {
    char text[16];
} pop_point_name;

struct pop_results {
    pop_store store;
    pop_results_outline outline;
    const char *factors[POP_MAX_FACTORS], *measures[POP_MAX_MEASURES], **series;
    bool factor_has_labels[POP_MAX_FACTORS];

    /* What the point last read refers to. */
    pop_point_name name;
    double values[POP_MAX_FACTORS];
    const char *levels[POP_MAX_FACTORS];

    pop_bytes decoded;
    struct {
        uint64_t count;
        double t;
    } student[POP_QUANTILES_KEPT]; /**< finding one takes far longer than a quick run */
};

/** A letter first, so that no spreadsheet takes it for a number. */
pop_point_name pop_point_name_of(uint64_t key);

/** Between these, the study stands still. A failure sticks until the end, which reports it. */
pop_database *pop_results_begin(pop_results *results);
pop_status pop_results_end(pop_results *results, pop_error *error);

/** The point lasts as long as the row. */
bool pop_results_read_point(pop_results *results, sqlite3_stmt *row, pop_results_point *point);

/** Decodes a column into results->decoded, and gives its rows. */
size_t pop_results_read_series(pop_results *results, sqlite3_stmt *row, int column);

/** A running mean of whole numbers has a tail of rounding, which their sum lacks. Starts zeroed. */
typedef struct {
    pop_moments moments;
    double sum;
} pop_spread;

void pop_spread_add(pop_spread *values, double value);
pop_summary pop_spread_sum_up(pop_results *results, const pop_spread *values);

/** pop_results_bands for every `stride`th sample, and that of the plan's last tick. */
pop_status pop_results_thinned_bands(pop_results *results, uint64_t point, uint32_t series,
                                     uint32_t stride,
                                     void (*visit)(void *context, const pop_band *band),
                                     void *context, pop_error *error);

/** A LIMIT, where 0 stands for none. */
static inline int64_t pop_results_limit(uint64_t most) {
    return most && most <= INT64_MAX ? (int64_t)most : -1;
}

#endif
