/* An observed series from a CSV file, by tick or by date. */
#include "study/plan.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/files/column_names.h"
#include "io/files/dates.h"
#include "io/read/series.h"
#include "io/scenario/scenario.h"

#include <math.h>

typedef struct {
    pop_study *study;
    const pop_node *map;
    pop_series series;
} reader;

static pop_status read_start_date(const reader *file, double *start, pop_error *error) {
    const pop_node *node = pop_node_get(file->map, "start");
    double driven = file->series.rows[0].time;
    bool is_driven = pop_scenario_start_date(file->study->outline.scenario, &driven);
    *start = driven;
    if (node && !pop_date_parse(pop_field_of(node->text), start))
        return pop_node_fail(node, error, "start is the date of tick 0, not \"%.200s\"; %s",
                             node->text, pop_date_advice(pop_field_of(node->text)));
    if (is_driven && *start != driven)
        return pop_node_fail(
            node, error, "the driving series has tick 0 on %s; give the date once, as series-start",
            pop_date_format(driven).text);
    return POP_OK;
}

static pop_status read_start(const reader *file, double *start, pop_error *error) {
    if (file->series.clock == POP_BY_DATE)
        return read_start_date(file, start, error);
    *start = 0;
    pop_status status = pop_node_number(file->map, "start", start, error);
    *start *= file->series.clock == POP_BY_DAY ? POP_DAY_SECONDS : 1;
    return status;
}

/* A checkpoint brings a length of its own. */
static pop_status find_tick_seconds(const pop_study *study, double *seconds, pop_error *error) {
    const pop_model *model = study->outline.model;
    uint32_t index;
    if (!study->outline.scenario->checkpoint ||
        pop_model_find_param(model, POP_TICK_SECONDS, &index, NULL))
        return pop_scenario_tick_seconds(study->outline.scenario, seconds, error);
    *seconds = pop_shortest_real(pop_params_get(&model->def.params[index], study->params, 0));
    return POP_OK;
}

/* In the series' own unit of time. */
static pop_status read_tick_length(const reader *file, double *length, pop_error *error) {
    pop_scenario *scenario = file->study->outline.scenario;
    const pop_node *node = pop_node_get(file->map, "ticks-per-day");
    bool by_tick = file->series.clock == POP_BY_TICK;
    double per_day = 0;
    *length = 1;
    file->study->observed.by_time = !by_tick;
    if ((!by_tick && find_tick_seconds(file->study, length, error)) ||
        pop_node_number(file->map, "ticks-per-day", &per_day, error))
        return POP_EINPUT;
    if (!node)
        return POP_OK;
    if (by_tick || per_day <= 0)
        return pop_node_fail(node, error,
                             "ticks-per-day must be above 0, and needs a column of dates or days");
    if (POP_DAY_SECONDS / per_day != *length && pop_scenario_start_date(scenario, &(double){0}))
        return pop_node_fail(node, error,
                             "the driving series has ticks of another length; leave ticks-per-day "
                             "out, and give the model a parameter " POP_TICK_SECONDS);
    *length = POP_DAY_SECONDS / per_day;
    return POP_OK;
}

static pop_status read_ticks(reader *file, pop_error *error) {
    const pop_series *series = &file->series;
    double start, length;
    if (read_start(file, &start, error) || read_tick_length(file, &length, error))
        return POP_EINPUT;
    for (size_t row = 0; row < series->row_count; row++) {
        double tick = (series->rows[row].time - start) / length;
        pop_node place = {.file = series->records.path, .line = series->rows[row].place.line};
        if (tick < 0)
            return pop_node_fail(&place, error, "this row is before the start; move one of them");
        if (!(fabs(tick - round(tick)) < 0.01))
            return pop_node_fail(&place, error,
                                 "this row falls between two ticks; set ticks-per-day to suit");
        file->study->observed.ticks[row] = round(tick);
    }
    return POP_OK;
}

static pop_status add_column(reader *file, uint32_t statistic, size_t column, pop_error *error) {
    pop_observed *observed = &file->study->observed;
    for (uint32_t i = 0; i < observed->column_count; i++)
        if (observed->columns[i] == statistic)
            return pop_error_set(error, POP_EINPUT, "%s has two columns called %s; remove one",
                                 file->series.records.path, file->series.names[column]);
    double *values = observed->values + observed->column_count * observed->row_count;
    observed->columns[observed->column_count++] = statistic;
    return pop_series_values(&file->series, column, values, error);
}

static pop_status add_chosen(reader *file, const pop_node *compare, pop_error *error) {
    pop_status status = POP_OK;
    for (const pop_node *node = compare->first; node && !status; node = node->next) {
        uint32_t statistic;
        size_t column;
        if (pop_study_find_column(file->study, node->key, &statistic, error) ||
            pop_series_find(&file->series, node->text, &column, error))
            return pop_node_blame(node, POP_EINPUT, error);
        status = add_column(file, statistic, column, error);
    }
    return status;
}

/* A column that is passed over may be misspelt, and the fit would then quietly lack it. */
static pop_status add_all(reader *file, pop_error *error) {
    const pop_model *model = file->study->outline.model;
    pop_status status = POP_OK;
    for (size_t column = 0; column < file->series.column_count && !status; column++) {
        if (!pop_series_has_values(&file->series, column))
            continue;
        const char *name = file->series.names[column];
        for (uint32_t i = 0; i < pop_model_column_count(model); i++)
            if (pop_names_alike(name, pop_model_column_name(model, i)))
                name = pop_model_column_name(model, i);
        uint32_t statistic;
        pop_error cause;
        if (pop_study_find_column(file->study, name, &statistic, &cause))
            return pop_error_set(error, POP_EINPUT,
                                 "%s: choose the columns to fit under observed, as in \"compare: "
                                 "{STATISTIC: COLUMN}\", since %s",
                                 file->series.records.path, cause.message);
        status = add_column(file, statistic, column, error);
    }
    return status;
}

static pop_status read_series(reader *file, pop_error *error) {
    const pop_node *compare = pop_node_get(file->map, "compare");
    if (compare && pop_node_expect(compare, POP_NODE_MAP, error))
        return POP_EINPUT;
    pop_status status =
        pop_observed_reserve(file->study, file->series.row_count,
                             compare ? compare->count : file->series.column_count, error);
    if (status || (status = read_ticks(file, error)))
        return status;
    return compare ? add_chosen(file, compare, error) : add_all(file, error);
}

pop_status pop_observed_read_file(pop_study *study, const pop_node *map, pop_error *error) {
    static const char *const keys[] = {"file",          "compare",  "time", "start",
                                       "ticks-per-day", "distance", NULL};
    const pop_node *name = pop_node_get(map, "file"), *time = pop_node_get(map, "time");
    if (pop_node_check_keys(map, keys, error) || pop_node_expect(name, POP_NODE_TEXT, error))
        return POP_EINPUT;
    const char *path = pop_node_path(name, name->text, &study->arena);
    if (!path)
        return pop_error_no_memory(error);
    reader file = {.study = study, .map = map};
    pop_status status = pop_series_open(&file.series, path, time ? time->text : NULL, error);
    if (!status)
        status = read_series(&file, error);
    pop_series_close(&file.series);
    return status;
}
