/* The answer about a search: its progress, and its best point or the pattern that it has filled. */
#include "app/reader.h"

#include "base/error.h"
#include "study/results.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TRIALS = 2000 };

/* A pattern's grid. A larger one than can be shown has square blocks of its cells joined. */
typedef struct {
    int64_t columns, rows, block;
    struct {
        uint64_t hits;
        pop_point_name first;
    } cells[POP_MOST_MAP_SIDE][POP_MOST_MAP_SIDE];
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
    search->trials = pop_json_append(search->trials, pop_json_numbers(search->row, 3));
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
    if (!trial->is_best || !json_is_null(search->best))
        return;
    json_t *best = pop_question_point(search->question, &trial->point);
    best = pop_json_set(best, "objective", pop_json_number(trial->outputs[0]));
    best = pop_json_set(best, "confirmed", pop_json_number(trial->confirmed));
    search->best = pop_json_set(best, "error", pop_json_number(trial->confirmed_error));
}

/* 0 unless the search fills a pattern. */
static int64_t count_cells(const json_t *output) {
    json_int_t cells = json_integer_value(json_object_get(output, "cells"));
    return cells > 0 && cells <= INT32_MAX ? cells : 0;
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
    for (int y = 0; y < POP_MOST_MAP_SIDE; y++)
        for (int x = 0; x < POP_MOST_MAP_SIDE; x++)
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
    search->best = json_null();
    pattern *grid = &search->grid;
    grid->columns = count_cells(json_array_get(outputs, 0));
    grid->rows = count_cells(json_array_get(outputs, 1));
    if (grid->columns && grid->rows)
        grid->block =
            ((grid->columns > grid->rows ? grid->columns : grid->rows) - 1) / POP_MOST_MAP_SIDE + 1;
    pop_status status = pop_results_trials(question->results, 0, 0, note_trial, search, error);
    if (search->seen % search->stride)
        end_stride(search);
    // clang-format off
    *answer = json_pack("{ss ss sb sI so so so}",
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
