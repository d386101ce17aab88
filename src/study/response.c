/* A measure against one factor or two, in one pass over the runs. */
#include "study/survey.h"

#include "base/error.h"
#include "study/results.h"

#include <math.h>
#include <stdlib.h>

/* Of a factor that was drawn: enough to show a shape, and few enough to hold several points. */
enum { MOST_RANGES = 40 };

static double between(const pop_factor_survey *factor, double low, double high, double share) {
    return factor->logarithmic ? low * pow(high / low, share) : low + (high - low) * share;
}

static void cut_levels(pop_response_axis *axis, const pop_factor_survey *factor, uint32_t most) {
    uint32_t count = factor->count - factor->has_never, width = (count + most - 1) / most;
    for (uint32_t first = 0; first < count; first += width) {
        const pop_surveyed_level *low = &factor->levels[first];
        const pop_surveyed_level *high =
            &factor->levels[(first + width < count ? first + width : count) - 1];
        axis->parts[axis->count++] =
            (pop_axis_part){low->value, high->value, between(factor, low->value, high->value, 0.5),
                            low == high ? low->text : NULL};
    }
}

static void cut_span(pop_response_axis *axis, const pop_factor_survey *factor, uint32_t count) {
    double low = factor->low, high = factor->high;
    for (double i = 0; axis->count < count; i = axis->count)
        axis->parts[axis->count++] = (pop_axis_part){
            between(factor, low, high, i / count), between(factor, low, high, (i + 1) / count),
            between(factor, low, high, (i + 0.5) / count), NULL};
}

void pop_response_axis_cut(pop_response_axis *axis, const pop_survey *survey, uint32_t factor,
                           uint32_t most, uint32_t dimensions) {
    const pop_factor_survey *seen = &survey->factors[factor];
    axis->factor = factor;
    axis->count = 0;
    most = most < POP_MOST_AXIS_PARTS ? most : POP_MOST_AXIS_PARTS - 1;
    double ranges = sqrt((double)survey->points / (3.0 * dimensions));
    if (seen->is_listed)
        cut_levels(axis, seen, most);
    else
        cut_span(axis, seen, (uint32_t)fmin(fmax(ranges, 2), fmin(most, MOST_RANGES)));
    if (seen->has_never)
        axis->parts[axis->count++] = (pop_axis_part){INFINITY, INFINITY, INFINITY, "never"};
}

/* The last part that starts at or below the point's value. */
static uint32_t find_part(const pop_response_axis *axis, const pop_results_point *point) {
    uint32_t at = 0;
    for (uint32_t end = axis ? axis->count : 0; at + 1 < end;) {
        uint32_t middle = (at + end) / 2;
        if (axis->parts[middle].low <= point->values[axis->factor])
            at = middle;
        else
            end = middle;
    }
    return at;
}

typedef struct {
    uint64_t key, points, runs, values;
    pop_spread means, replicates; /**< the second is of the last point that had a value */
} tally;

static void add_point(pop_results *results, sqlite3_stmt *place, uint32_t measure, tally *cell) {
    pop_database *database = &results->store.database;
    uint64_t id = (uint64_t)sqlite3_column_int64(place, POP_AFTER_POINT), runs = 0;
    uint32_t replicates = (uint32_t)sqlite3_column_int64(place, POP_AFTER_POINT + 1);
    sqlite3_stmt *row = pop_database_query(
        database, "SELECT number_at(measures, ?) FROM runs WHERE id >= ? AND id < ? ORDER BY id",
        "uii", measure, pop_run_id(id, 0), pop_run_id(id, replicates));
    pop_spread spread = {0};
    for (; pop_database_next(database, row); runs++)
        pop_spread_add(&spread, pop_database_real(row, 0));
    if (runs && !cell->points++)
        cell->key = (uint64_t)sqlite3_column_int64(place, 1);
    cell->runs += runs;
    cell->values += spread.moments.count;
    if (spread.moments.count) {
        pop_spread_add(&cell->means, spread.moments.mean);
        cell->replicates = spread;
    }
}

pop_status pop_results_response(pop_results *results, const pop_response_query *query,
                                void (*visit)(void *context, const pop_response_cell *cell),
                                void *context, pop_error *error) {
    uint32_t columns = query->x->count, count = columns * (query->y ? query->y->count : 1);
    if (!count)
        return POP_OK;
    tally *cells = calloc(count, sizeof *cells);
    if (!cells)
        return pop_error_no_memory(error);
    pop_database *database = pop_results_begin(results);
    sqlite3_stmt *row = pop_database_query(database,
                                           "SELECT" POP_POINT_COLUMNS ", point, replicates"
                                           " FROM places p WHERE NOT repeated ORDER BY place",
                                           "");
    pop_results_point point;
    while (pop_database_next(database, row) && pop_results_read_point(results, row, &point))
        if (pop_slice_holds(&query->slice, results->outline.factor_count, &point))
            add_point(results, row, query->measure,
                      &cells[find_part(query->y, &point) * columns + find_part(query->x, &point)]);
    sqlite3_reset(row);
    pop_status status = pop_results_end(results, error);
    for (uint32_t i = 0; i < count && !status; i++) {
        const tally *cell = &cells[i];
        const pop_spread *spread = cell->means.moments.count > 1 ? &cell->means : &cell->replicates;
        pop_point_name name = pop_point_name_of(cell->key);
        if (cell->runs)
            visit(context, &(pop_response_cell){i % columns, i / columns, cell->points, cell->runs,
                                                cell->values, name.text,
                                                pop_spread_sum_up(results, spread)});
    }
    free(cells);
    return status;
}
