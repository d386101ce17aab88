/* A scenario's life. What each key means is in keys.c. */
#include "io/scenario/scenario.h"

#include "base/bytes.h"
#include "base/error.h"
#include "engine/model.h"

#include <populace/checkpoint.h>
#include <populace/inputs.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pop_status pop_scenario_create(pop_scenario **scenario, pop_error *error) {
    *scenario = calloc(1, sizeof **scenario);
    return *scenario ? POP_OK : pop_error_no_memory(error);
}

void pop_scenario_free(pop_scenario *scenario) {
    if (!scenario)
        return;
    pop_inputs_free(scenario->inputs);
    for (size_t i = 0; i < scenario->item_count; i++) {
        pop_scenario_item *item = scenario->items[i];
        if (item->kept)
            (item->rule->release ? item->rule->release : free)(item->kept);
        free(item);
    }
    free((void *)scenario->items);
    free(scenario->settings);
    free(scenario->events);
    free(scenario->given_lanes);
    free(scenario->report);
    free(scenario);
}

pop_status pop_scenario_add_setting(pop_scenario *scenario, pop_setting setting, pop_error *error) {
    if (!pop_array_reserve((void *)&scenario->settings, &scenario->setting_room,
                           scenario->setting_count + 1, sizeof setting))
        return pop_error_no_memory(error);
    scenario->settings[scenario->setting_count++] = setting;
    return POP_OK;
}

pop_status pop_scenario_add_event(pop_scenario *scenario, pop_event event, pop_error *error) {
    if (!pop_array_reserve((void *)&scenario->events, &scenario->event_room,
                           scenario->event_count + 1, sizeof event))
        return pop_error_no_memory(error);
    scenario->events[scenario->event_count++] = event;
    return POP_OK;
}

static void reverse(pop_event *events, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        pop_event first = events[i];
        events[i] = events[count - 1 - i];
        events[count - 1 - i] = first;
    }
}

void pop_scenario_put_first(pop_scenario *scenario, size_t earlier) {
    if (earlier == scenario->event_count)
        return;
    size_t driven = scenario->driven_event_count;
    reverse(scenario->events + driven, earlier - driven);
    reverse(scenario->events + earlier, scenario->event_count - earlier);
    reverse(scenario->events + driven, scenario->event_count - driven);
    scenario->driven_event_count += scenario->event_count - earlier;
}

pop_status pop_scenario_add_lane(pop_scenario *scenario, pop_given_lane given, pop_error *error) {
    if (!pop_array_reserve((void *)&scenario->given_lanes, &scenario->given_lane_room,
                           scenario->given_lane_count + 1, sizeof given))
        return pop_error_no_memory(error);
    scenario->given_lanes[scenario->given_lane_count++] = given;
    return POP_OK;
}

pop_status pop_scenario_note(pop_scenario *scenario, pop_error *error, const char *format, ...) {
    pop_error line;
    va_list values;
    va_start(values, format);
    pop_error_vset(&line, POP_OK, format, values);
    va_end(values);
    char *report;
    if (asprintf(&report, "%s%s\n", pop_scenario_report(scenario), line.message) < 0)
        return pop_error_no_memory(error);
    free(scenario->report);
    scenario->report = report;
    return POP_OK;
}

const char *pop_scenario_report(const pop_scenario *scenario) {
    return scenario->report ? scenario->report : "";
}

static pop_status run_stage(pop_scenario *scenario, bool reading, pop_error *error) {
    pop_status status = POP_OK;
    for (size_t r = 0; r < pop_scenario_rule_count; r++) {
        const pop_scenario_rule *rule = &pop_scenario_rules[r];
        pop_scenario_stage *stage = reading ? rule->read : rule->bind;
        for (size_t i = 0; stage && i < scenario->item_count && !status; i++)
            if (scenario->items[i]->rule == rule)
                status = stage(scenario, scenario->items[i], error);
    }
    if (status || (status = pop_scenario_match(scenario, reading, error)))
        return status;
    return reading ? pop_scenario_give_initials(scenario, error) : POP_OK;
}

pop_status pop_scenario_bind(pop_scenario *scenario, const pop_model *model, pop_error *error) {
    if (scenario->model)
        return pop_error_set(error, POP_EINPUT, "a scenario can be bound only once");
    scenario->model = model;
    pop_status status = pop_scenario_check_needs(scenario, error);
    for (size_t i = 0; i < scenario->setting_count && !status; i++)
        status = pop_params_set(model, NULL, scenario->settings[i], false, error);
    if (status || (status = run_stage(scenario, false, error)) ||
        (status = pop_model_check_events(model, scenario->events, scenario->event_count, error)))
        scenario->state = POP_SCENARIO_BROKEN;
    return status;
}

void pop_scenario_use_threads(pop_scenario *scenario, uint32_t threads) {
    scenario->threads = threads;
}

pop_status pop_scenario_read(pop_scenario *scenario, pop_error *error) {
    if (!scenario->model || scenario->state == POP_SCENARIO_BROKEN)
        return pop_error_set(error, POP_EINPUT, "the scenario is not bound, or has failed");
    pop_status status =
        scenario->state == POP_SCENARIO_READ ? POP_OK : run_stage(scenario, true, error);
    scenario->state = status ? POP_SCENARIO_BROKEN : POP_SCENARIO_READ;
    return status;
}

void pop_scenario_fill_options(const pop_scenario *scenario, pop_options *options) {
    options->settings = scenario->settings;
    options->setting_count = scenario->setting_count;
    if (scenario->data.network) {
        options->network = scenario->data.network;
        options->network_graph = scenario->data.network_graph;
    }
    if (scenario->data.roster_count) {
        options->rosters = scenario->data.rosters;
        options->roster_count = scenario->data.roster_count;
    }
    if (scenario->data.map)
        options->map = scenario->data.map;
    if (scenario->given_lane_count) {
        options->given_lanes = scenario->given_lanes;
        options->given_lane_count = scenario->given_lane_count;
    }
}

void pop_scenario_fill_plan(const pop_scenario *scenario, pop_plan *plan) {
    plan->events = scenario->events;
    plan->event_count = scenario->event_count;
    plan->stop_when = pop_scenario_value(scenario, "stop");
}

pop_status pop_scenario_build(const pop_scenario *scenario, const pop_options *options,
                              pop_sim **sim, pop_error *error) {
    *sim = NULL;
    if (scenario->state != POP_SCENARIO_READ)
        return pop_error_set(error, POP_EINPUT, "read the scenario before building it");
    pop_options joined = *options;
    pop_scenario_fill_options(scenario, &joined);
    joined.setting_count += options->setting_count;
    pop_setting *settings = calloc(joined.setting_count + 1, sizeof *settings);
    if (!settings)
        return pop_error_no_memory(error);
    for (size_t i = 0, own = scenario->setting_count; i < joined.setting_count; i++)
        settings[i] = i < own ? scenario->settings[i] : options->settings[i - own];
    joined.settings = settings;
    pop_status status = scenario->checkpoint ? pop_sim_resume(scenario->model, scenario->checkpoint,
                                                              &joined, sim, error)
                                             : pop_sim_create(scenario->model, &joined, sim, error);
    free(settings);
    if (!status && (status = pop_scenario_check_series(scenario, *sim, error))) {
        pop_sim_free(*sim);
        *sim = NULL;
    }
    return status;
}
