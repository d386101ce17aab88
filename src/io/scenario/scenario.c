/* A scenario's life. What each key means is in keys.c. */
#include "io/scenario/scenario.h"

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

/* An array of `count` items with room for one more, or NULL. It doubles at each power of two. */
static void *with_room(void *items, size_t count, size_t size) {
    return count & (count - 1) ? items : reallocarray(items, count ? 2 * count : 1, size);
}

pop_status pop_scenario_add_setting(pop_scenario *scenario, pop_setting setting, pop_error *error) {
    pop_setting *settings = with_room(scenario->settings, scenario->setting_count, sizeof setting);
    if (!settings)
        return pop_error_no_memory(error);
    scenario->settings = settings;
    settings[scenario->setting_count++] = setting;
    return POP_OK;
}

pop_status pop_scenario_add_event(pop_scenario *scenario, pop_event event, pop_error *error) {
    pop_event *events = with_room(scenario->events, scenario->event_count, sizeof event);
    if (!events)
        return pop_error_no_memory(error);
    scenario->events = events;
    events[scenario->event_count++] = event;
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
    pop_given_lane *lanes =
        with_room(scenario->given_lanes, scenario->given_lane_count, sizeof given);
    if (!lanes)
        return pop_error_no_memory(error);
    scenario->given_lanes = lanes;
    lanes[scenario->given_lane_count++] = given;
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

const char *pop_scenario_value(const pop_scenario *scenario, const char *key) {
    for (size_t i = 0; i < scenario->item_count; i++)
        if (strcmp(scenario->items[i]->entry.key->name, key) == 0)
            return scenario->items[i]->entry.value;
    return NULL;
}

const char *pop_scenario_value_for(const pop_scenario *scenario, const char *key, const char *id) {
    for (size_t i = 0; i < scenario->item_count; i++)
        if (strcmp(scenario->items[i]->entry.key->name, key) == 0 &&
            strcmp(scenario->items[i]->id, id) == 0)
            return scenario->items[i]->text;
    return NULL;
}

const pop_scenario_entry *pop_scenario_entry_at(const pop_scenario *scenario, size_t index) {
    return index < scenario->item_count ? &scenario->items[index]->entry : NULL;
}

pop_status pop_scenario_refuse_form(const pop_scenario_entry *entry, pop_error *error) {
    return pop_error_set(error, POP_EINPUT, "--%s takes %s, not \"%s\"", entry->key->name,
                         entry->key->form ? entry->key->form : "no value", entry->value);
}

static const pop_scenario_rule *find_rule(const char *key, pop_error *error) {
    const char *names[pop_scenario_rule_count];
    for (size_t i = 0; i < pop_scenario_rule_count; i++) {
        names[i] = pop_scenario_rules[i].key.name;
        if (strcmp(key, names[i]) == 0)
            return &pop_scenario_rules[i];
    }
    pop_error_set(error, POP_EINPUT, "a scenario has no key \"%s\"", key);
    pop_error_suggest(error, key, names, pop_scenario_rule_count);
    return NULL;
}

/* The item and both copies of its value are one allocation. */
static pop_scenario_item *make_item(const pop_scenario_rule *rule, const char *value) {
    size_t size = strlen(value) + 1;
    pop_scenario_item *item = malloc(sizeof *item + 2 * size);
    if (!item)
        return NULL;
    char *given = memcpy(item + 1, value, size);
    *item = (pop_scenario_item){.entry = {.key = &rule->key, .value = given},
                                .rule = rule,
                                .text = memcpy(given + size, value, size)};
    return item;
}

static pop_status take_item(pop_scenario *scenario, pop_scenario_item *item, pop_error *error) {
    const pop_scenario_key *key = item->entry.key;
    const char *text = item->text;
    bool has_id = key->form && strchr(key->form, '=');
    if (has_id ? !strchr(text, '=') : !key->form && *text)
        return pop_scenario_refuse_form(&item->entry, error);
    if (has_id)
        item->id = strsep(&item->text, "=");
    if (key->names_file)
        item->entry.file = item->entry.value + (item->text - text);
    return item->rule->take ? item->rule->take(scenario, item, error) : POP_OK;
}

pop_status pop_scenario_add(pop_scenario *scenario, const char *key, const char *value,
                            pop_error *error) {
    const pop_scenario_rule *rule = find_rule(key, error);
    if (!rule)
        return POP_EINPUT;
    if (scenario->model)
        return pop_error_set(error, POP_EINPUT, "a bound scenario takes no more entries");
    if (!rule->key.repeats && pop_scenario_value(scenario, key))
        return pop_error_set(error, POP_EINPUT, "--%s is given twice; it takes %s %s", key,
                             rule->key.form ? "one" : "no",
                             rule->key.form ? rule->key.form : "value");
    void *items = with_room((void *)scenario->items, scenario->item_count, sizeof(void *));
    if (!items)
        return pop_error_no_memory(error);
    scenario->items = (pop_scenario_item **)items;
    pop_scenario_item *item = make_item(rule, value);
    pop_status status = item ? take_item(scenario, item, error) : pop_error_no_memory(error);
    if (status)
        free(item);
    else
        scenario->items[scenario->item_count++] = item;
    return status;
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

static pop_status check_needs(const pop_scenario *scenario, pop_error *error) {
    for (size_t i = 0; i < scenario->item_count; i++) {
        const pop_scenario_rule *rule = scenario->items[i]->rule;
        if (rule->needs && !pop_scenario_value(scenario, rule->needs) &&
            !(scenario->network_is_read && strcmp(rule->needs, "network") == 0))
            return pop_error_set(error, POP_EINPUT, "--%s needs --%s %s", rule->key.name,
                                 rule->needs, find_rule(rule->needs, NULL)->key.form);
        const char *id = scenario->items[i]->id;
        if (rule->needs && rule->same_id && !pop_scenario_value_for(scenario, rule->needs, id))
            return pop_error_set(error, POP_EINPUT, "--%s %s=... needs --%s %s=FILE",
                                 rule->key.name, id, rule->needs, id);
    }
    return POP_OK;
}

pop_status pop_scenario_bind(pop_scenario *scenario, const pop_model *model, pop_error *error) {
    if (scenario->model)
        return pop_error_set(error, POP_EINPUT, "a scenario can be bound only once");
    scenario->model = model;
    pop_status status = check_needs(scenario, error);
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
