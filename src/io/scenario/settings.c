/* A scenario's settings and schedule. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "io/read/matrix.h"

#include <populace/condition.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `at` is the "@" that ends the event's value or id. */
static pop_status add_event(pop_scenario *scenario, pop_event event, char *at, pop_error *error) {
    *at++ = '\0';
    if (strpbrk(at, "<>=")) {
        event.when = at;
    } else if (pop_count_parse("the tick after @", at, 0, INT64_MAX, &event.tick, error)) {
        if (*at >= 'A')
            pop_error_append(error, "; a condition needs quotes in a shell, as in '%s > 100'", at);
        return POP_EINPUT;
    }
    return pop_scenario_add_event(scenario, event, error);
}

pop_status pop_scenario_take_setting(pop_scenario *scenario, pop_scenario_item *item,
                                     pop_error *error) {
    char *at = strrchr(item->text, '@');
    return at ? add_event(scenario, (pop_event){.id = item->id, .value = item->text}, at, error)
              : pop_scenario_add_setting(scenario, (pop_setting){item->id, item->text}, error);
}

pop_status pop_scenario_take_action(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    char *at = strrchr(item->text, '@');
    if (at && strcmp(at, "@never") == 0) {
        *at = '\0';
        return POP_OK;
    }
    return at ? add_event(scenario, (pop_event){.id = item->text}, at, error)
              : pop_scenario_refuse_form(&item->entry, error);
}

/* One that is never to happen is no event, and would go unchecked. */
pop_status pop_scenario_bind_action(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    return pop_model_check_events(scenario->model, &(pop_event){.id = item->text}, 1, error);
}

pop_status pop_scenario_bind_stop(pop_scenario *scenario, pop_scenario_item *item,
                                  pop_error *error) {
    pop_condition condition;
    return pop_condition_parse(scenario->model, item->text, &condition, error);
}

/* Keeps the file's cells as a setting's text. */
static pop_status read_cells(const pop_param_def *param, pop_scenario_item *item,
                             pop_error *error) {
    size_t count = (size_t)param->rows * param->columns;
    float *cells = calloc(count, sizeof *cells);
    size_t widest_cell = sizeof(pop_number_text);
    char *end = item->kept = calloc(count + 1, widest_cell);
    pop_status status = cells && end
                            ? pop_matrix_read(item->text, param->rows, param->columns, cells, error)
                            : pop_error_no_memory(error);
    for (size_t i = 0; cells && end && i < count && !status; i++)
        end += sprintf(end, "%s ", pop_number_format(cells[i], true).text);
    free(cells);
    return status;
}

pop_status pop_scenario_bind_table(pop_scenario *scenario, pop_scenario_item *item,
                                   pop_error *error) {
    uint32_t index;
    pop_status status = pop_model_find_param(scenario->model, item->id, &index, error);
    if (status)
        return status;
    const pop_param_def *param = &pop_model_describe(scenario->model)->params[index];
    if (param->kind != POP_TABLE)
        return pop_error_set(error, POP_EINPUT, "%s is not a table; use --set %s=VALUE", item->id,
                             item->id);
    for (size_t i = 0; i < scenario->setting_count; i++)
        if (strcmp(scenario->settings[i].id, item->id) == 0)
            return pop_error_set(error, POP_EINPUT, "the table %s is given twice", item->id);
    if ((status = read_cells(param, item, error)))
        return status;
    pop_setting setting = {item->id, item->kept};
    pop_error cause;
    if ((status = pop_params_set(scenario->model, NULL, setting, false, &cause)))
        return pop_error_set(error, status, "%s: %s", item->text, cause.message);
    return pop_scenario_add_setting(scenario, setting, error);
}

pop_status pop_scenario_check_end(const pop_scenario *scenario, uint64_t last_tick,
                                  pop_error *error) {
    for (size_t i = scenario->driven_event_count; i < scenario->event_count; i++)
        if (scenario->events[i].tick > last_tick)
            return pop_error_set(error, POP_EINPUT,
                                 "%s is due at tick %" PRIu64 ", but the run ends at tick %" PRIu64
                                 "; raise --steps",
                                 scenario->events[i].id, scenario->events[i].tick, last_tick);
    return POP_OK;
}
