/* The answers that are drawn: bands, responses and a search's progress. */
#include "app/reader.h"

#include "base/error.h"
#include "study/results.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 1000, MOST_LINES = 8, MOST_MAP_SIDE = 100, MOST_TRIALS = 2000 };

static json_t *list_numbers(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = pop_json_append(list, pop_json_number(numbers[i]));
    return list;
}

static void list_band(void *context, const pop_band *band) {
    json_t **rows = context;
    const pop_summary *summary = &band->summary;
    const double *quantiles = band->quantiles;
    double row[] = {
        (double)band->tick, (double)summary->count, summary->mean, summary->low, summary->high,
        quantiles[0],       quantiles[1],           quantiles[2],  quantiles[3], quantiles[4]};
    *rows = pop_json_append(*rows, list_numbers(row, sizeof row / sizeof *row));
}

pop_status pop_answer_bands(const pop_question *question, json_t **answer, pop_error *error) {
    uint32_t series;
    if (pop_question_index(question, "series", question->outline->series_count, &series, error))
        return POP_EINPUT;
    const json_t *plan = json_object_get(question->manifest, "plan");
    double ticks =
        (double)question->outline->steps - json_number_value(json_object_get(plan, "warmup"));
    double samples = ticks / fmax(1, json_number_value(json_object_get(plan, "every")));
    uint32_t stride = (uint32_t)fmin(fmax(1, ceil(samples / MOST_SAMPLES)), UINT32_MAX);
    const json_t *names = json_object_get(question->asked, "points");
    json_t *points = json_array();
    pop_status status = POP_OK;
    for (size_t i = 0; i < json_array_size(names) && i < MOST_LINES && !status; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        json_t *rows = json_array();
        uint64_t point;
        if (!(status = pop_results_find_point(question->results, name ? name : "", &point, error)))
            status = pop_results_thinned_bands(question->results, point, series, stride, list_band,
                                               (void *)&rows, error);
        points = pop_json_append(points, json_pack("{ss so}", "point", name, "bands", rows));
    }
    *answer = json_pack("{so sI}", "points", points, "stride", (json_int_t)stride);
    return status;
}

static json_t *describe_axis(const pop_question *question, const pop_response_axis *axis) {
    const pop_factor_survey *factor = &question->survey->factors[axis->factor];
    json_t *parts = json_array();
    for (const pop_axis_part *part = axis->parts; part < axis->parts + axis->count; part++)
        parts = pop_json_append(
            parts, json_pack("{so so so so}", "low", pop_json_number(part->low), "high",
                             pop_json_number(part->high), "middle", pop_json_number(part->middle),
                             "level", part->level ? pop_json_text(part->level) : json_null()));
    bool has_words = factor->has_never || question->outline->factor_has_labels[axis->factor];
    const char *scale = has_words ? "words" : factor->logarithmic ? "log" : "linear";
    return json_pack("{ss ss so}", "name", question->outline->factors[axis->factor], "scale", scale,
                     "parts", parts);
}

static void list_cell(void *context, const pop_response_cell *cell) {
    json_t **cells = context;
    // clang-format off
    *cells = pop_json_append(*cells, json_pack("{si si ss sI sI sI so so so}",
        "x", (int)cell->x,
        "y", (int)cell->y,
        "point", cell->point,
        "points", (json_int_t)cell->points,
        "runs", (json_int_t)cell->runs,
        "values", (json_int_t)cell->values,
        "mean", pop_json_number(cell->summary.mean),
        "low", pop_json_number(cell->summary.low),
        "high", pop_json_number(cell->summary.high)));
    // clang-format on
}

pop_status pop_answer_response(const pop_question *question, json_t **answer, pop_error *error) {
    const pop_results_outline *outline = question->outline;
    bool is_map = json_is_true(json_object_get(question->asked, "map"));
    pop_response_axis x = {0}, y = {0};
    pop_response_query query = {.x = &x,
                                .y = json_object_get(question->asked, "y") ? &y : NULL,
                                .slice = pop_question_slice(question)};
    if (pop_question_index(question, "measure", outline->measure_count, &query.measure, error) ||
        pop_question_index(question, "x", outline->factor_count, &x.factor, error) ||
        (query.y && pop_question_index(question, "y", outline->factor_count, &y.factor, error)))
        return POP_EINPUT;
    pop_response_axis_cut(&x, question->survey, x.factor,
                          is_map ? MOST_MAP_SIDE : POP_MOST_AXIS_PARTS, query.y ? 2 : 1);
    query.slice.levels[x.factor] = NULL;
    if (query.y) {
        uint32_t lines = MOST_LINES - question->survey->factors[y.factor].has_never;
        pop_response_axis_cut(&y, question->survey, y.factor, is_map ? MOST_MAP_SIDE : lines, 2);
        query.slice.levels[y.factor] = NULL;
    }
    json_t *cells = json_array();
    pop_status status =
        pop_results_response(question->results, &query, list_cell, (void *)&cells, error);
    *answer = json_pack("{ss so so so}", "measure", outline->measures[query.measure], "x",
                        describe_axis(question, &x), "y",
                        query.y ? describe_axis(question, &y) : json_null(), "cells", cells);
    return status;
}

/* A pattern's grid. A larger one than can be shown has square blocks of its cells joined. */
typedef struct {
    int64_t columns, rows, block;
    struct {
        uint64_t hits;
        pop_point_name first;
    } cells[MOST_MAP_SIDE][MOST_MAP_SIDE];
} pattern;

typedef struct {
    const pop_question *question;
    uint64_t stride, seen;
    bool maximizes;
    double objective, row[3]; /**< the best of the stride so far, and what will be listed for it */
    json_t *trials, *best;
    pattern grid;
} progress;

static void note_hit(pattern *grid, const pop_results_trial *trial) {
    if (!grid->block || trial->cell < 0 || trial->cell / grid->columns >= grid->rows)
        return;
    int64_t x = trial->cell % grid->columns / grid->block;
    int64_t y = trial->cell / grid->columns / grid->block;
    if (!grid->cells[y][x].hits++)
        snprintf(grid->cells[y][x].first.text, sizeof(pop_point_name), "%s", trial->point.name);
}

static void end_stride(progress *search) {
    search->trials = pop_json_append(search->trials, list_numbers(search->row, 3));
    search->objective = NAN;
}

static void note_trial(void *context, const pop_results_trial *trial) {
    progress *search = context;
    search->objective = (search->maximizes ? fmax : fmin)(search->objective, trial->outputs[0]);
    search->row[0] = (double)++search->seen;
    search->row[1] = search->objective;
    search->row[2] = trial->best_so_far;
    if (search->seen % search->stride == 0)
        end_stride(search);
    note_hit(&search->grid, trial);
    if (!trial->is_best || search->best)
        return;
    json_t *best = pop_question_point(search->question, &trial->point);
    best = pop_json_set(best, "objective", pop_json_number(trial->outputs[0]));
    best = pop_json_set(best, "confirmed", pop_json_number(trial->confirmed));
    search->best = pop_json_set(best, "error", pop_json_number(trial->confirmed_error));
}

static json_t *describe_output(const json_t *output, int64_t cells, int64_t block) {
    double low = json_number_value(json_object_get(output, "low"));
    double high = json_number_value(json_object_get(output, "high"));
    json_t *parts = json_array();
    for (int64_t i = 0; i < cells; i += block) {
        double from = low + (high - low) * (double)i / (double)cells;
        double to = low + (high - low) * fmin(1, (double)(i + block) / (double)cells);
        parts = pop_json_append(parts, json_pack("{so so so sn}", "low", pop_json_number(from),
                                                 "high", pop_json_number(to), "middle",
                                                 pop_json_number((from + to) / 2), "level"));
    }
    return json_pack("{ss ss so}", "name", pop_json_text_at(output, "measure"), "scale", "linear",
                     "parts", parts);
}

static json_t *describe_pattern(const pattern *grid, const json_t *outputs) {
    json_t *cells = json_array();
    for (int y = 0; y < MOST_MAP_SIDE; y++)
        for (int x = 0; x < MOST_MAP_SIDE; x++)
            if (grid->cells[y][x].hits)
                cells = pop_json_append(cells, json_pack("{si si sI ss}", "x", x, "y", y, "points",
                                                         (json_int_t)grid->cells[y][x].hits,
                                                         "point", grid->cells[y][x].first.text));
    return json_pack("{so so so sI}", "x",
                     describe_output(json_array_get(outputs, 0), grid->columns, grid->block), "y",
                     describe_output(json_array_get(outputs, 1), grid->rows, grid->block), "cells",
                     cells, "size", (json_int_t)grid->columns * grid->rows);
}

pop_status pop_answer_search(const pop_question *question, json_t **answer, pop_error *error) {
    json_t *goal = json_object_get(question->manifest, "goal");
    json_t *outputs = json_object_get(goal, "outputs");
    progress *search = calloc(1, sizeof *search);
    if (!search)
        return pop_error_no_memory(error);
    search->question = question;
    search->stride = question->counts.points / (MOST_TRIALS + 1) + 1;
    search->maximizes = json_is_true(json_object_get(goal, "maximizes"));
    search->objective = NAN;
    search->trials = json_array();
    int columns, rows;
    pattern *grid = &search->grid;
    if (json_unpack(outputs, "[{si}{si}]", "cells", &columns, "cells", &rows) == 0 && columns > 0 &&
        rows > 0) {
        grid->columns = columns;
        grid->rows = rows;
        grid->block = ((columns > rows ? columns : rows) - 1) / MOST_MAP_SIDE + 1;
    }
    pop_status status = pop_results_trials(question->results, 0, 0, note_trial, search, error);
    if (search->seen % search->stride)
        end_stride(search);
    // clang-format off
    *answer = json_pack("{ss ss sb sI so so? so}",
        "method", pop_json_text_at(goal, "method"),
        "measure", pop_json_text_at(json_array_get(outputs, 0), "measure"),
        "maximizes", search->maximizes,
        "stride", (json_int_t)search->stride,
        "trials", search->trials,
        "best", search->best,
        "pattern", grid->block ? describe_pattern(grid, outputs) : json_null());
    // clang-format on
    free(search);
    return status;
}
