#include "app/series.h"

#include "app/channel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BUCKETS = 2048 };

static size_t row_bytes(const pop_series *series) {
    return ((size_t)series->columns + 1) * sizeof(double);
}

bool pop_series_start(pop_series *series, const json_t *stats) {
    *series = (pop_series){.charted = calloc(3 * json_array_size(stats) + 1, sizeof(uint32_t))};
    for (size_t i = 0; series->charted && i < json_array_size(stats); i++) {
        const json_t *stat = json_array_get(stats, i);
        const char *kind = pop_json_text_at(stat, "kind");
        series->columns += (uint32_t)json_integer_value(json_object_get(stat, "bins"));
        for (int n = strcmp(kind, "vector") == 0 ? 3 : strcmp(kind, "scalar") == 0; n; n--)
            series->charted[series->charted_count++] = series->columns++;
    }
    series->buckets = calloc((size_t)MOST_BUCKETS * series->charted_count + 1, sizeof(pop_bucket));
    series->latest = calloc(1, row_bytes(series));
    return series->charted && series->buckets && series->latest;
}

void pop_series_free(pop_series *series) {
    free(series->charted);
    free(series->buckets);
    free(series->latest);
    pop_spool_free(&series->spool);
    *series = (pop_series){0};
}

static pop_bucket joined(pop_bucket a, pop_bucket b) {
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    return (pop_bucket){a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max, a.sum + b.sum,
                        a.count + b.count};
}

static pop_bucket with_latest(const pop_series *series, pop_bucket bucket, uint32_t charted) {
    double value = series->latest[1 + series->charted[charted]];
    return isfinite(value) ? joined(bucket, (pop_bucket){value, value, value, 1}) : bucket;
}

static void widen(pop_series *series) {
    size_t across = series->charted_count, half = MOST_BUCKETS / 2 * across;
    for (size_t bucket = 0; bucket < MOST_BUCKETS / 2; bucket++)
        for (size_t i = 0; i < across; i++)
            series->buckets[bucket * across + i] =
                joined(series->buckets[2 * bucket * across + i],
                       series->buckets[(2 * bucket + 1) * across + i]);
    memset(series->buckets + half, 0, half * sizeof(pop_bucket));
    series->doublings++;
}

static void settle_latest(pop_series *series) {
    pop_bucket *buckets =
        series->buckets + (series->settled >> series->doublings) * series->charted_count;
    for (uint32_t i = 0; i < series->charted_count; i++)
        buckets[i] = with_latest(series, buckets[i], i);
    pop_spool_add(&series->spool, series->latest, row_bytes(series));
    if (++series->settled >> series->doublings == MOST_BUCKETS)
        widen(series);
}

void pop_series_add(pop_series *series, const double *rows, size_t bytes) {
    for (size_t count = bytes / row_bytes(series); count--; rows += series->columns + 1) {
        if (!series->has_latest)
            series->first_tick = (uint64_t)rows[0];
        else if (rows[0] == series->latest[0] + 1)
            settle_latest(series);
        else if (rows[0] != series->latest[0])
            continue;
        memcpy(series->latest, rows, row_bytes(series));
        series->has_latest = true;
    }
}

static json_t *column_message(const pop_series *series, uint32_t charted, size_t first,
                              size_t last) {
    json_t *min = json_array(), *max = json_array(), *mean = json_array();
    for (size_t i = first; i <= last; i++) {
        pop_bucket bucket = series->buckets[i * series->charted_count + charted];
        if (i == last)
            bucket = with_latest(series, bucket, charted);
        min = pop_json_append(min, pop_json_number(bucket.count > 0 ? bucket.min : NAN));
        max = pop_json_append(max, pop_json_number(bucket.count > 0 ? bucket.max : NAN));
        mean = pop_json_append(mean, pop_json_number(bucket.sum / bucket.count));
    }
    return json_pack("{sI so so so}", "column", (json_int_t)series->charted[charted], "min", min,
                     "max", max, "mean", mean);
}

json_t *pop_series_message(const pop_series *series, pop_series_cursor *cursor) {
    size_t first = cursor->doublings == series->doublings ? cursor->last_bucket : 0;
    size_t last = series->settled >> series->doublings;
    *cursor = (pop_series_cursor){series->doublings, last};
    json_t *ticks = json_array(), *columns = json_array();
    for (size_t i = first; i <= last; i++)
        ticks =
            pop_json_append(ticks, pop_json_count(series->first_tick + (i << series->doublings)));
    for (uint32_t i = 0; i < series->charted_count; i++)
        columns = pop_json_append(columns, column_message(series, i, first, last));
    return json_pack("{ss sI sI so so}", "type", "series", "first", (json_int_t)first, "width",
                     (json_int_t)1 << series->doublings, "ticks", ticks, "columns", columns);
}
