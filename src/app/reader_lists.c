/* The answers that list things: a study's outline, its points and its runs. */
#include "app/reader.h"

#include "base/error.h"

enum { PAGE_ROWS = 50 };

static json_t *describe_factor(const pop_question *question, uint32_t index) {
    const pop_factor_survey *factor = &question->survey->factors[index];
    json_t *levels = json_array();
    for (uint32_t i = 0; (factor->is_listed || question->survey->is_grid) && i < factor->count; i++)
        levels = pop_json_append(levels, pop_json_text(factor->levels[i].text));
    return json_pack("{ss so so}", "name", question->outline->factors[index], "levels", levels,
                     "first", pop_json_text(factor->first));
}

pop_status pop_answer_outline(const pop_question *question, json_t **answer, pop_error *error) {
    (void)error;
    const pop_results_outline *outline = question->outline;
    const pop_results_counts *counts = &question->counts;
    const json_t *manifest = question->manifest;
    json_t *factors = json_array();
    for (uint32_t i = 0; i < outline->factor_count; i++)
        factors = pop_json_append(factors, describe_factor(question, i));
    // clang-format off
    *answer = json_pack("{ss sf sf so sO sO sb sb sf sf sf sf sb so}",
        "model", pop_json_text_at(json_object_get(manifest, "model"), "id"),
        "steps", (double)outline->steps,
        "replicates", (double)outline->replicates,
        "factors", factors,
        "measures", json_object_get(manifest, "measures"),
        "series", json_object_get(manifest, "series"),
        "isSearch", outline->is_search,
        "isGrid", question->survey->is_grid,
        "points", (double)counts->points,
        "total", (double)counts->total,
        "done", (double)counts->done,
        "failed", (double)counts->failed,
        "finished", counts->finished,
        "secondsLeft", pop_json_number(question->seconds_left));
    // clang-format on
    return POP_OK;
}

/* One row more than a page is asked for, which tells whether there is a next. */
typedef struct {
    const pop_question *question;
    json_t *rows;
} page;

static json_t *finish_page(page *listed) {
    bool more = json_array_remove(listed->rows, PAGE_ROWS) == 0;
    return json_pack("{so sb}", "rows", listed->rows, "more", more);
}

static uint64_t rows_skipped(const pop_question *question) {
    json_int_t number = json_integer_value(json_object_get(question->asked, "page"));
    return number > 0 && number < INT64_MAX / PAGE_ROWS ? (uint64_t)number * PAGE_ROWS : 0;
}

static void list_point(void *context, const pop_results_point *point) {
    page *listed = context;
    listed->rows = pop_json_append(listed->rows, pop_question_point(listed->question, point));
}

pop_status pop_answer_points(const pop_question *question, json_t **answer, pop_error *error) {
    page listed = {question, json_array()};
    pop_slice slice = pop_question_slice(question);
    pop_status status = pop_slice_points(question->results, &slice, rows_skipped(question),
                                         PAGE_ROWS + 1, list_point, &listed, error);
    *answer = finish_page(&listed);
    return status;
}

static void list_run(void *context, const pop_results_run *run) {
    page *listed = context;
    json_t *row = pop_question_point(listed->question, &run->point), *measures = json_array();
    for (uint32_t i = 0; i < listed->question->outline->measure_count; i++)
        measures = pop_json_append(measures, pop_json_number(run->measures[i]));
    row = pop_json_set(row, "replicate", json_integer(run->replicate));
    row = pop_json_set(row, "seed", pop_json_seed(run->seed));
    row = pop_json_set(row, "status", json_string(pop_run_status_name(run->status)));
    row = pop_json_set(row, "reason", pop_json_text(run->reason));
    row = pop_json_set(row, "tick", pop_json_number((double)run->tick));
    row = pop_json_set(row, "hash", run->status ? json_null() : pop_json_hash(run->state_hash));
    listed->rows = pop_json_append(listed->rows, pop_json_set(row, "measures", measures));
}

static pop_status read_query(const pop_question *question, pop_results_query *query,
                             pop_error *error) {
    const json_t *asked = question->asked;
    *query = (pop_results_query){.skip = rows_skipped(question),
                                 .most = PAGE_ROWS + 1,
                                 .one_point = json_object_get(asked, "point"),
                                 .only_failed = json_is_true(json_object_get(asked, "failed")),
                                 .descending = json_is_true(json_object_get(asked, "descending"))};
    pop_status status = POP_OK;
    if (json_object_get(asked, "factor")) {
        query->order = POP_BY_FACTOR;
        status = pop_question_index(question, "factor", question->outline->factor_count,
                                    &query->order_column, error);
    } else if (json_object_get(asked, "measure")) {
        query->order = POP_BY_MEASURE;
        status = pop_question_index(question, "measure", question->outline->measure_count,
                                    &query->order_column, error);
    }
    return status || !query->one_point
               ? status
               : pop_results_find_point(question->results, pop_json_text_at(asked, "point"),
                                        &query->point, error);
}

pop_status pop_answer_runs(const pop_question *question, json_t **answer, pop_error *error) {
    pop_results_query query;
    pop_status status = read_query(question, &query, error);
    if (status)
        return status;
    page listed = {question, json_array()};
    if (!query.only_failed || question->counts.failed)
        status = pop_results_runs(question->results, &query, list_run, &listed, error);
    *answer = finish_page(&listed);
    return status;
}

static json_t *list_entries(const pop_scenario *scenario) {
    json_t *entries = json_array();
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++)
        entries = pop_json_append(entries, json_pack("{ss so}", "key", entry->key->name, "value",
                                                     pop_json_text(entry->value)));
    return entries;
}

/* This answer is for the server, which builds the run from it. No file but the study's is read. */
pop_status pop_answer_open(const pop_question *question, json_t **answer, pop_error *error) {
    pop_results_query query = {.most = 1, .one_point = true, .one_replicate = true};
    page listed = {question, json_array()};
    pop_scenario *scenario = NULL;
    pop_status status;
    if (!(status =
              pop_question_index(question, "replicate", UINT32_MAX, &query.replicate, error)) &&
        !(status =
              pop_results_find_point(question->results, pop_json_text_at(question->asked, "point"),
                                     &query.point, error)) &&
        !(status = pop_results_runs(question->results, &query, list_run, &listed, error)))
        status = json_array_size(listed.rows) || !listed.rows
                     ? pop_results_scenario(question->results, query.point, &scenario, error)
                     : pop_error_set(error, POP_EINPUT, "the study has no such run");
    const json_t *manifest = question->manifest;
    if (!status)
        *answer = json_pack("{sO ss so ss sO sO?}", "run", json_array_get(listed.rows, 0), "name",
                            question->outline->model, "entries", list_entries(scenario), "version",
                            pop_json_text_at(manifest, "version"), "model",
                            json_object_get(manifest, "model"), "inputs",
                            json_object_get(manifest, "inputs"));
    pop_scenario_free(scenario);
    json_decref(listed.rows);
    return status;
}
