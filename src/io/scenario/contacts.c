/* A scenario's timed contacts. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/checkpoint/checkpoint.h"
#include "io/files/dates.h"

const char *pop_scenario_tick_length(const pop_scenario *scenario) {
    const char *length = pop_scenario_value(scenario, "contacts-tick");
    for (size_t i = scenario->setting_count; i-- && !length;)
        if (strcmp(scenario->settings[i].id, POP_TICK_SECONDS) == 0)
            length = scenario->settings[i].value;
    return length || !scenario->checkpoint
               ? length
               : pop_checkpoint_value(scenario->checkpoint, POP_TICK_SECONDS);
}

pop_status pop_scenario_contacts_options(const pop_scenario *scenario,
                                         pop_contacts_options *options, pop_error *error) {
    const struct {
        const char *key;
        double *seconds;
        bool *given; /**< of a moment, which may be 0 */
    } times[] = {{"contacts-length", &options->row_seconds, NULL},
                 {"contacts-from", &options->from, &options->has_from},
                 {"contacts-until", &options->until, &options->has_until}};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        const char *text = pop_scenario_value(scenario, times[i].key);
        if (text && pop_seconds_parse(times[i].key, text, times[i].given, times[i].seconds, error))
            return POP_EINPUT;
        if (times[i].given)
            *times[i].given = text;
    }
    options->columns = pop_scenario_value(scenario, "contacts-columns");
    options->looped = pop_scenario_value(scenario, "contacts-loop");
    const char *tick = pop_scenario_tick_length(scenario);
    if (tick)
        return pop_seconds_parse("contacts-tick", tick, false, &options->tick_seconds, error);
    return options->tick_seconds > 0 ? POP_OK
                                     : pop_error_set(error, POP_EINPUT,
                                                     "--contacts needs the length of a tick, as in "
                                                     "--contacts-tick 20s, 1h or 1d");
}

pop_status pop_scenario_bind_contacts(pop_scenario *scenario, POP_UNUSED pop_scenario_item *item,
                                      pop_error *error) {
    pop_contacts_options options = {0};
    uint32_t graph;
    if (pop_scenario_value(scenario, "network"))
        return pop_error_set(error, POP_EINPUT,
                             "--contacts and --network would both give the edges; choose one");
    if (pop_model_find_graph(scenario->model, pop_scenario_value(scenario, "graph"), &graph, error))
        return POP_EINPUT;
    pop_status status = pop_scenario_open_checkpoint(scenario, error);
    return status ? status : pop_scenario_contacts_options(scenario, &options, error);
}

static pop_status report(pop_scenario *scenario, const char *path, const pop_contacts *contacts,
                         pop_error *error) {
    const pop_network *network = contacts->network;
    const pop_timeline *timeline = network->timeline;
    pop_status status = pop_scenario_note(
        scenario, error, "%s: read %s of %s and %s; dropped %s, %s and %s out of time; ignored %s",
        path, pop_count_format(contacts->rows, "row").text,
        pop_count_format(network->node_count, "node").text,
        pop_count_format(network->edge_count, "pair").text,
        pop_count_format(network->self_loops, "self-loop").text,
        pop_count_format(network->duplicates, "duplicate").text,
        pop_count_format(contacts->outside, "row").text,
        pop_count_format(contacts->ignored_columns, "column").text);
    if (status)
        return status;
    return pop_scenario_note(
        scenario, error, "%s: %s of %s s from %s, then %s; a row lasts %s%s %s its time", path,
        pop_count_format(timeline->tick_count, "tick").text,
        pop_number_format(timeline->tick_seconds, false).text,
        (contacts->dated ? pop_date_format(contacts->from)
                         : pop_number_format(contacts->from, false))
            .text,
        timeline->looped ? "the same again" : "no contacts",
        contacts->row_seconds > 0 ? pop_number_format(contacts->row_seconds, false).text
                                  : "as it says",
        contacts->row_seconds > 0 ? " s" : ",", contacts->rows_end_at_times ? "up to" : "from");
}

pop_status pop_scenario_read_contacts(pop_scenario *scenario, pop_scenario_item *item,
                                      pop_error *error) {
    pop_contacts_options options = {0};
    pop_contacts *contacts;
    pop_status status = pop_scenario_contacts_options(scenario, &options, error);
    if (status || (status = pop_contacts_read(item->text, &options, &contacts, error)))
        return status;
    item->kept = contacts;
    scenario->network_name = item->text;
    scenario->network_is_read = true;
    status = pop_scenario_give_network(scenario, contacts->network, error);
    return status ? status : report(scenario, item->text, contacts, error);
}

void pop_scenario_release_contacts(void *kept) {
    pop_contacts_free(kept);
}
