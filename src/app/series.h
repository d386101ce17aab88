/* Every sample of a run, in bounded memory: as buckets for charts, and exactly in a spool. */
#ifndef POP_APP_SERIES_H
#define POP_APP_SERIES_H

#include "app/spool.h"

#include <jansson.h>

typedef struct {
    double min, max, sum, count;
} pop_bucket;

/** A row is the tick and then the columns. It follows the last or replaces it, and any other is
 *  passed over: a tray may still hold rows that were sent. */
typedef struct {
    uint32_t columns;
    uint32_t *charted, charted_count; /**< the columns that are no histogram's */
    pop_bucket *buckets;              /**< by bucket, then by charted column */
    unsigned doublings;               /**< of a bucket's width, from one tick */
    uint64_t first_tick, settled;     /**< the rows in the buckets and the spool */
    double *latest;                   /**< the row after those, which an action may yet change */
    bool has_latest;
    pop_spool spool;
} pop_series;

/** What a viewer has been sent. Starts zeroed. */
typedef struct {
    unsigned doublings;
    size_t last_bucket;
} pop_series_cursor;

/** `stats` is from pop_json_model. False if memory is short. Free it either way. */
bool pop_series_start(pop_series *series, const json_t *stats);
void pop_series_free(pop_series *series);

void pop_series_add(pop_series *series, const double *rows, size_t bytes);

/** The Series message that brings a viewer up to date. There must be a row. */
json_t *pop_series_message(const pop_series *series, pop_series_cursor *cursor);

#endif
