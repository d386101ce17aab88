/* The answers that are drawn from any study: bands and responses. */
#include "app/reader.h"

#include "study/results.h"

#include <math.h>

enum { MOST_SAMPLES = 1000, MOST_LINES = 8 };

static void list_band(void *context, const pop_band *band) {
    json_t **rows = context;
    const pop_summary *summary = &band->summary;
    const double *quantiles = band->quantiles;
    double row[] = {
        (double)band->tick, (double)summary->count, summary->mean, summary->low, summary->high,
        quantiles[0],       quantiles[1],           quantiles[2],  quantiles[3], quantiles[4]};
    *rows = pop_json_append(*rows, pop_json_numbers(row, sizeof row / sizeof *row));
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
                          is_map ? POP_MOST_MAP_SIDE : POP_MOST_AXIS_PARTS, query.y ? 2 : 1);
    query.slice.levels[x.factor] = NULL;
    if (query.y) {
        uint32_t lines = MOST_LINES - question->survey->factors[y.factor].has_never;
        pop_response_axis_cut(&y, question->survey, y.factor, is_map ? POP_MOST_MAP_SIDE : lines,
                              2);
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
