/* A series that drives a live parameter. Each change of its value becomes an event. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/files/dates.h"
#include "io/read/series.h"

#include <math.h>
#include <stdlib.h>

/** What an item keeps. */
typedef struct {
    bool dated;
    double start;
    pop_number_text values[];
} driver;

static pop_status choose_column(const pop_scenario *scenario, const char *id,
                                const pop_series *series, size_t *column, pop_error *error) {
    const char *chosen = pop_scenario_value_for(scenario, "series-column", id);
    if (chosen)
        return pop_series_find(series, chosen, column, error);
    if (!pop_series_find(series, id, column, NULL))
        return POP_OK;
    pop_error names = {0};
    size_t count = 0;
    for (size_t i = 0; i < series->column_count; i++)
        if (pop_series_has_values(series, i)) {
            pop_error_append(&names, "%s%s", count++ ? ", " : "", series->names[i]);
            *column = i;
        }
    return count == 1 ? POP_OK
                      : pop_error_set(error, POP_EINPUT,
                                      "%s has no column %s; choose with --series-column %s=COLUMN "
                                      "among: %s",
                                      series->records.path, id, id, names.message);
}

pop_status pop_scenario_tick_seconds(pop_scenario *scenario, double *seconds, pop_error *error) {
    pop_status status = pop_scenario_open_checkpoint(scenario, error);
    if (status)
        return status;
    const char *length = pop_scenario_tick_length(scenario);
    uint32_t index;
    *seconds = pop_model_find_param(scenario->model, POP_TICK_SECONDS, &index, NULL)
                   ? POP_DAY_SECONDS
                   : pop_model_describe(scenario->model)->params[index].initial;
    return length ? pop_seconds_parse("contacts-tick", length, false, seconds, error) : POP_OK;
}

static pop_status find_start(const pop_scenario *scenario, const pop_scenario_item *item,
                             const pop_series *series, pop_error *error) {
    const char *given = pop_scenario_value(scenario, "series-start");
    driver *own = item->kept;
    if (!(own->dated = series->clock == POP_BY_DATE))
        return POP_OK;
    own->start = series->rows[0].time;
    if (given)
        return pop_date_parse(pop_field_of(given), &own->start)
                   ? POP_OK
                   : pop_error_set(error, POP_EINPUT,
                                   "--series-start takes a date such as 2024-03-09, not \"%s\"",
                                   given);
    for (pop_scenario_item **other = scenario->items; *other != item; other++) {
        const driver *earlier = (*other)->rule == item->rule ? (*other)->kept : NULL;
        if (earlier && earlier->dated && earlier->start != own->start)
            return pop_error_set(error, POP_EINPUT,
                                 "%s and %s begin on different dates; give the date of tick 0 with "
                                 "--series-start",
                                 (*other)->text, item->text);
    }
    return POP_OK;
}

bool pop_scenario_start_date(const pop_scenario *scenario, double *seconds) {
    for (size_t i = 0; i < scenario->item_count; i++) {
        const pop_scenario_item *item = scenario->items[i];
        const driver *own = item->rule->bind == pop_scenario_bind_series ? item->kept : NULL;
        if (own && own->dated) {
            *seconds = own->start;
            return true;
        }
    }
    return false;
}

static pop_status add_events(pop_scenario *scenario, pop_scenario_item *item,
                             const pop_series *series, const double *values, double tick_length,
                             pop_error *error) {
    driver *own = item->kept;
    size_t earlier = scenario->event_count, missing = 0;
    double last = (double)NAN;
    for (size_t row = 0; row < series->row_count; row++) {
        missing += isnan(values[row]) != 0;
        if (isnan(values[row]) || values[row] == last)
            continue;
        own->values[row] = pop_number_format(last = values[row], false);
        double tick = ceil((series->rows[row].time - own->start) / tick_length - 1e-9);
        pop_event event = {(uint64_t)fmin(fmax(tick, 0), 0x1p62), item->id, own->values[row].text,
                           NULL};
        pop_error cause;
        if (pop_model_check_events(scenario->model, &event, 1, &cause))
            return pop_error_set(error, POP_EINPUT, "%s:%zu: %s", item->text,
                                 series->rows[row].place.line, cause.message);
        if (pop_scenario_add_event(scenario, event, error))
            return POP_ENOMEM;
    }
    if (scenario->event_count == earlier)
        return pop_error_set(error, POP_EINPUT, "%s has no values for %s", item->text, item->id);
    pop_status status = pop_scenario_note(
        scenario, error, "%s: %s changes %s from tick %s to %s%s%s; skipped %s", item->text,
        item->id, pop_count_format(scenario->event_count - earlier, "time").text,
        pop_grouped_format(false, scenario->events[earlier].tick).text,
        pop_grouped_format(false, scenario->events[scenario->event_count - 1].tick).text,
        own->dated ? ", where tick 0 is " : "", own->dated ? pop_date_format(own->start).text : "",
        pop_count_format(missing, "missing value").text);
    pop_scenario_put_first(scenario, earlier); /* so that an edit typed for the same tick wins */
    return status;
}

static pop_status drive(pop_scenario *scenario, pop_scenario_item *item, pop_series *series,
                        pop_error *error) {
    size_t column = 0;
    double tick_length = 1, *values = calloc(series->row_count, sizeof *values);
    item->kept = calloc(1, sizeof(driver) + series->row_count * sizeof(pop_number_text));
    pop_status status = values && item->kept
                            ? choose_column(scenario, item->id, series, &column, error)
                            : pop_error_no_memory(error);
    if (!status && series->clock != POP_BY_TICK &&
        !(status = pop_scenario_tick_seconds(scenario, &tick_length, error)))
        scenario->series_tick_seconds = tick_length;
    if (!status && !(status = find_start(scenario, item, series, error)) &&
        !(status = pop_series_values(series, column, values, error)))
        status = add_events(scenario, item, series, values, tick_length, error);
    free(values);
    return status;
}

pop_status pop_scenario_bind_series(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    uint32_t index;
    if (pop_model_find_param(scenario->model, item->id, &index, error))
        return POP_EINPUT;
    if (pop_scenario_value_for(scenario, "series", item->id) != item->text)
        return pop_error_set(error, POP_EINPUT, "%s is given two series; choose one", item->id);
    pop_series series;
    pop_status status = pop_series_open(&series, item->text, NULL, error);
    if (!status)
        status = drive(scenario, item, &series, error);
    pop_series_close(&series);
    return status;
}

pop_status pop_scenario_check_series(const pop_scenario *scenario, const pop_sim *sim,
                                     pop_error *error) {
    uint32_t index;
    if (scenario->series_tick_seconds == 0 ||
        pop_model_find_param(scenario->model, POP_TICK_SECONDS, &index, NULL) ||
        (float)pop_sim_param(sim, index, 0) == (float)scenario->series_tick_seconds)
        return POP_OK;
    const pop_number_text seconds = pop_number_format(pop_sim_param(sim, index, 0), true);
    return pop_error_set(error, POP_EINPUT,
                         "this run's ticks last %s seconds, which a series of days must know; add "
                         "--set " POP_TICK_SECONDS "=%s",
                         seconds.text, seconds.text);
}
