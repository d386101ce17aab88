/* What a study cannot vary. */
#include "study/plan.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/scenario/scenario.h"

#include <inttypes.h>
#include <string.h>

pop_status pop_factor_check_action(const pop_study *study, const char *id, pop_error *error) {
    const pop_scenario *scenario = study->outline.scenario;
    uint32_t part;
    if (pop_model_find_part(study->outline.model, POP_ACTION_PART, id, &part, error))
        return POP_EINPUT;
    if (pop_scenario_replace_saved(study->outline.scenario, id, error))
        return POP_ENOMEM;
    for (size_t i = 0; i < scenario->event_count; i++)
        if (!scenario->events[i].value && strcmp(scenario->events[i].id, id) == 0)
            return pop_error_set(error, POP_EINPUT,
                                 "the action %s is both varied and scheduled by act; keep one", id);
    return POP_OK;
}

/* The key of an input that holds for one value of the parameter only, or NULL. Where there are
 * several populations, only reading the input would tell whose size it gives. */
static const char *key_that_fixes(const pop_study *study, const pop_param_def *param) {
    const pop_scenario *scenario = study->outline.scenario;
    bool sizes =
        param->sizes && pop_model_part(study->outline.model, POP_POPULATION_PART, 1) == POP_NONE;
    bool of_grid = strcmp(param->id, "grid_width") == 0 || strcmp(param->id, "grid_height") == 0;
    bool of_clock = strcmp(param->id, POP_TICK_SECONDS) == 0;
    const struct {
        const char *key;
        bool fixes;
    } inputs[] = {{"resume", param->reload},
                  {"network", sizes},
                  {"contacts", sizes || of_clock},
                  {"agent-table", sizes},
                  {"raster", of_grid},
                  {"series", of_clock && scenario->series_tick_seconds > 0}};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (inputs[i].fixes && pop_scenario_value(scenario, inputs[i].key))
            return inputs[i].key;
    return of_clock && study->observed.by_time ? "observed" : NULL;
}

pop_status pop_factor_check_param(const pop_study *study, const pop_param_def *param,
                                  pop_error *error) {
    const pop_scenario *scenario = study->outline.scenario;
    const char *key = key_that_fixes(study, param);
    if (key)
        return pop_error_set(error, POP_EINPUT,
                             "%s cannot vary, since the file given to %s fixes it", param->id, key);
    if (pop_scenario_replace_saved(study->outline.scenario, param->id, error))
        return POP_ENOMEM;
    for (size_t i = 0; i < scenario->event_count; i++) {
        const pop_event *event = &scenario->events[i];
        if (event->value && !event->when && event->tick == study->first_tick &&
            strcmp(event->id, param->id) == 0)
            return pop_error_set(error, POP_EINPUT,
                                 "%s cannot vary, since %s replaces its value at tick %" PRIu64
                                 ", before any step; remove that, or start it later",
                                 param->id, i < scenario->driven_event_count ? "series" : "set",
                                 event->tick);
    }
    if (pop_tables_have_column(param->id))
        return pop_error_set(
            error, POP_EINPUT,
            "the tables already have a column \"%s\"; rename that parameter in the "
            "model to vary it",
            param->id);
    return POP_OK;
}
