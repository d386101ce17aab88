/* Starting values for single agents, who are named by the user's own ids. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/given.h"
#include "engine/model.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool pop_scenario_parse_value(const pop_lane_def *lane, const char *text, double *value) {
    for (uint32_t state = 0; state < lane->state_count; state++)
        if (strcasecmp(text, lane->states[state].name) == 0) {
            *value = state;
            return true;
        }
    return pop_number_parse(text, value);
}

static uint32_t find_row(pop_roster roster, const char *agent) {
    for (uint32_t row = 0; row < roster.count; row++)
        if (strcmp(agent, roster.names ? roster.names[row] : pop_whole_format(row).text) == 0)
            return row;
    return POP_NONE;
}

/* Among the populations that have the lane, exactly one must have the agent. */
static pop_status find_agent(const pop_scenario *scenario, const char *agent, const char *id,
                             pop_given_lane *found, uint32_t *row, pop_error *error) {
    const pop_model *model = scenario->model;
    uint32_t graph, networked = POP_NONE, matches = 0;
    if (!pop_model_find_graph(model, scenario->data.network_graph, &graph, NULL))
        networked = model->def.parts[graph]->owner;
    pop_error_set(error, POP_EINPUT,
                  "--initial needs --network, --contacts or --agent-table, which name the agents");
    for (uint32_t part = 0; part < model->def.part_count; part++) {
        pop_roster roster;
        pop_lane lane;
        if (!pop_options_find_roster(&scenario->data, networked, part, &roster) ||
            pop_model_find_lane(model, model->def.parts[part]->id, id, &lane, error))
            continue;
        uint32_t at = find_row(roster, agent);
        if (at == POP_NONE) {
            pop_error_set(error, POP_EINPUT, "--initial: no agent has the id \"%s\"", agent);
            continue;
        }
        *found = (pop_given_lane){.lane = lane, .count = roster.count};
        *row = at;
        if (matches++)
            return pop_error_set(error, POP_EINPUT,
                                 "--initial: two populations have an agent \"%s\" with a lane %s; "
                                 "give the value in a table of agents",
                                 agent, id);
    }
    return matches ? POP_OK : POP_EINPUT;
}

static bool encode(const pop_scenario *scenario, const pop_given_lane *given, const char *text,
                   int64_t *bits) {
    const pop_lane_def *def =
        &scenario->model->def.parts[given->lane.part]->lanes[given->lane.index];
    for (*bits = 0; *bits < given->label_count; ++*bits)
        if (strcasecmp(text, given->labels[*bits]) == 0)
            return true;
    double value;
    return !def->refers && !def->place && !given->label_count &&
           pop_scenario_parse_value(def, text, &value) && pop_lane_encode(given->lane, value, bits);
}

/* The item keeps a copy of the lane as it has been given so far: the values, then the gaps. */
static pop_status change_row(pop_scenario_item *item, pop_given_lane *given, uint32_t row,
                             int64_t bits, pop_error *error) {
    uint32_t size = pop_type_size(given->lane.type);
    char *values = item->kept = calloc(given->count, size + sizeof(bool));
    if (!values)
        return pop_error_no_memory(error);
    bool *missing = (bool *)(values + (size_t)given->count * size);
    if (given->values)
        memcpy(values, given->values, (size_t)given->count * size);
    for (uint32_t i = 0; i < given->count; i++)
        missing[i] = i != row && (!given->values || (given->missing && given->missing[i]));
    pop__store(values, size, row, bits);
    given->values = values;
    given->missing = missing;
    return POP_OK;
}

static pop_status give_initial(pop_scenario *scenario, pop_scenario_item *item, pop_error *error) {
    char *lane = strrchr(item->id, '.');
    if (!lane)
        return pop_scenario_refuse_form(&item->entry, error);
    *lane++ = '\0';
    pop_given_lane fresh = {0};
    uint32_t row = 0;
    pop_error cause;
    if (find_agent(scenario, item->id, lane, &fresh, &row, &cause))
        return pop_error_set(error, POP_EINPUT, "%s", cause.message);
    size_t nth = 0;
    while (nth < scenario->given_lane_count &&
           pop_lane_key(scenario->given_lanes[nth].lane) != pop_lane_key(fresh.lane))
        nth++;
    if (nth == scenario->given_lane_count && pop_scenario_add_lane(scenario, fresh, error))
        return POP_ENOMEM;
    int64_t bits;
    if (!encode(scenario, &scenario->given_lanes[nth], item->text, &bits))
        return pop_error_set(error, POP_EINPUT, "--initial: the lane %s cannot start as \"%s\"",
                             lane, item->text);
    return change_row(item, &scenario->given_lanes[nth], row, bits, error);
}

pop_status pop_scenario_give_initials(pop_scenario *scenario, pop_error *error) {
    pop_status status = POP_OK;
    for (size_t i = 0; i < scenario->item_count && !status; i++)
        if (strcmp(scenario->items[i]->entry.key->name, "initial") == 0)
            status = give_initial(scenario, scenario->items[i], error);
    return status;
}
