/* What a point's replicates come to. Sums go in order of replicate, so they are the same however
 * the runs were done. */
#include "study/results.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INTERVAL_MISSES 0.05

void pop_spread_add(pop_spread *values, double value) {
    pop_moments_add(&values->moments, value);
    values->sum += isfinite(value) ? value : 0;
}

pop_summary pop_spread_sum_up(pop_results *results, const pop_spread *values) {
    const pop_moments *moments = &values->moments;
    uint64_t count = moments->count;
    double mean =
        moments->squares > 0 && isfinite(values->sum) ? values->sum / (double)count : moments->mean;
    if (count < 2)
        return (pop_summary){count, count ? mean : (double)NAN, NAN, NAN, NAN};
    size_t slot = count % POP_QUANTILES_KEPT;
    if (results->student[slot].count != count) {
        results->student[slot].count = count;
        results->student[slot].t = pop_student_t(INTERVAL_MISSES, (double)(count - 1));
    }
    double deviation = pop_moments_deviation(moments);
    double margin = results->student[slot].t * deviation / sqrt((double)count);
    return (pop_summary){count, mean, deviation, mean - margin, mean + margin};
}

/* The measures come first in each array, and then their differences. */
typedef struct {
    pop_spread spreads[2 * POP_MAX_MEASURES];
    pop_summary summaries[2 * POP_MAX_MEASURES];
    double own[POP_MAX_MEASURES], paired[POP_MAX_MEASURES];
} tally;

/* `baseline` is a point's id, or 0. */
static void add_runs(pop_results *results, uint64_t point, uint32_t replicates, uint64_t baseline,
                     tally *sums, pop_results_summary *summary) {
    pop_database *database = &results->store.database;
    size_t count = results->outline.measure_count, size = count * sizeof(double);
    memset(sums->spreads, 0, 2 * count * sizeof(pop_spread));
    sqlite3_stmt *row = pop_database_query(database,
                                           "SELECT r.status, r.measures, b.measures FROM runs r "
                                           "LEFT JOIN runs b ON b.id = r.id - ?1 + ?3"
                                           " WHERE r.id >= ?1 AND r.id < ?2 ORDER BY r.id",
                                           "iii", pop_run_id(point, 0),
                                           pop_run_id(point, replicates), pop_run_id(baseline, 0));
    while (pop_database_next(database, row)) {
        summary->runs++;
        summary->failed += sqlite3_column_int(row, 0) != POP_RUN_OK;
        if (!pop_database_bytes(database, row, 1, sums->own, size))
            continue;
        bool has_pair = sqlite3_column_type(row, 2) != SQLITE_NULL &&
                        pop_database_bytes(database, row, 2, sums->paired, size);
        for (size_t i = 0; i < count; i++) {
            pop_spread_add(&sums->spreads[i], sums->own[i]);
            if (has_pair)
                pop_spread_add(&sums->spreads[count + i], sums->own[i] - sums->paired[i]);
        }
    }
    for (size_t i = 0; i < 2 * count; i++)
        sums->summaries[i] = pop_spread_sum_up(results, &sums->spreads[i]);
    summary->measures = sums->summaries;
    summary->differences = sums->summaries + count;
}

pop_status pop_results_summarize(pop_results *results, uint64_t first, uint64_t most,
                                 void (*visit)(void *context, const pop_results_summary *summary),
                                 void *context, pop_error *error) {
    tally *sums = malloc(sizeof *sums);
    if (!sums)
        return pop_error_no_memory(error);
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(
        database,
        "SELECT" POP_POINT_COLUMNS ", p.point, p.replicates, b.id, b.key FROM places p"
        " LEFT JOIN points b ON ?3 AND b.key = p.baseline_key AND b.place_count"
        " WHERE p.place >= ?1 ORDER BY p.place LIMIT ?2",
        "iiu", first, pop_results_limit(most), !results->outline.is_search);
    while (pop_database_next(database, row)) {
        int at = POP_AFTER_POINT;
        uint64_t baseline = (uint64_t)sqlite3_column_int64(row, at + 2);
        pop_point_name name = pop_point_name_of((uint64_t)sqlite3_column_int64(row, at + 3));
        pop_results_summary summary = {.baseline = baseline ? name.text : NULL};
        add_runs(results, (uint64_t)sqlite3_column_int64(row, at),
                 (uint32_t)sqlite3_column_int64(row, at + 1), baseline, sums, &summary);
        if (summary.runs && pop_results_read_point(results, row, &summary.point))
            visit(context, &summary);
    }
    free(sums);
    return pop_results_end(results, error);
}

typedef struct {
    double tick, value;
} sample;

static int compare_samples(const void *a, const void *b) {
    const sample *first = a, *second = b;
    if (first->tick != second->tick)
        return first->tick > second->tick ? 1 : -1;
    return (first->value > second->value) - (first->value < second->value);
}

static void gather_samples(pop_results *results, uint64_t point, uint32_t series, uint32_t stride,
                           pop_bytes *samples) {
    pop_database *database = &results->store.database;
    size_t columns = results->outline.series_count + 1;
    sqlite3_stmt *row = pop_database_query(database,
                                           "SELECT code FROM" POP_PLANNED_RUNS
                                           "JOIN series s ON s.id = r.id WHERE place = ?"
                                           " ORDER BY r.id LIMIT ?",
                                           "iu", point, POP_MAX_BAND_RUNS);
    while (pop_database_next(database, row)) {
        size_t rows = pop_results_read_series(results, row, 0);
        const double *at = (const double *)results->decoded.data;
        for (size_t i = 0; i < rows; i++, at += columns)
            if ((i % stride == 0 || at[0] == (double)results->outline.steps) && isfinite(at[0]) &&
                isfinite(at[1 + series]) &&
                !pop_bytes_append(samples, &(sample){at[0], at[1 + series]}, sizeof(sample)))
                pop_error_no_memory(&database->failure);
    }
}

/* Quantiles lie on straight lines between the sorted values, as by default in R and NumPy. */
static pop_band make_band(pop_results *results, const sample *sorted, size_t count) {
    static const double shares[] = {0.05, 0.25, 0.5, 0.75, 0.95};
    pop_spread values = {0};
    for (size_t i = 0; i < count; i++)
        pop_spread_add(&values, sorted[i].value);
    pop_band band = {.tick = (uint64_t)fmin(fmax(sorted->tick, 0), 0x1p63),
                     .summary = pop_spread_sum_up(results, &values)};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        double rank = shares[i] * (double)(count - 1), below = sorted[(size_t)rank].value;
        band.quantiles[i] =
            below + (rank - floor(rank)) * (sorted[(size_t)ceil(rank)].value - below);
    }
    return band;
}

pop_status pop_results_bands(pop_results *results, uint64_t point, uint32_t series,
                             void (*visit)(void *context, const pop_band *band), void *context,
                             pop_error *error) {
    return pop_results_thinned_bands(results, point, series, 1, visit, context, error);
}

pop_status pop_results_thinned_bands(pop_results *results, uint64_t point, uint32_t series,
                                     uint32_t stride,
                                     void (*visit)(void *context, const pop_band *band),
                                     void *context, pop_error *error) {
    if (series >= results->outline.series_count)
        return pop_error_set(error, POP_EINPUT, "%s has no series %u", results->store.folder,
                             series);
    pop_bytes gathered = {0};
    pop_results_begin(results);
    gather_samples(results, point, series, stride, &gathered);
    pop_status status = pop_results_end(results, error);
    sample *samples = (sample *)gathered.data;
    size_t count = status ? 0 : gathered.size / sizeof *samples;
    if (count)
        qsort(samples, count, sizeof *samples, compare_samples);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && samples[end].tick == samples[first].tick)
            end++;
        pop_band band = make_band(results, samples + first, end - first);
        visit(context, &band);
    }
    free(samples);
    return status;
}
