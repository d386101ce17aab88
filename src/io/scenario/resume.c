/* A scenario that starts from a checkpoint. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "io/checkpoint/checkpoint.h"

#include <inttypes.h>
#include <string.h>

/* The command that made a run, given again, must not undo its own later edit. */
static pop_status drop_edited_settings(pop_scenario *scenario, pop_error *error) {
    const pop_checkpoint *saved = scenario->checkpoint;
    const pop_archive_entry *triggered = pop_archive_find(&saved->archive, "triggered");
    size_t kept = 0;
    for (size_t i = 0; i < scenario->setting_count; i++) {
        const char *id = scenario->settings[i].id;
        bool edited = false;
        for (size_t nth = scenario->event_count; nth-- && !edited;) {
            const pop_event *event = &scenario->events[nth];
            if (event->value && event->tick <= saved->info.tick && strcmp(event->id, id) == 0 &&
                (!event->when || (triggered && triggered->count)) &&
                pop_checkpoint_has_value(saved, scenario->model, (pop_setting){id, event->value},
                                         &edited, error))
                return POP_ENOMEM;
        }
        if (!edited)
            scenario->settings[kept++] = scenario->settings[i];
    }
    scenario->setting_count = kept;
    return POP_OK;
}

pop_status pop_scenario_open_checkpoint(pop_scenario *scenario, pop_error *error) {
    for (size_t i = 0; i < scenario->item_count && !scenario->checkpoint; i++) {
        pop_scenario_item *item = scenario->items[i];
        if (item->rule->read != pop_scenario_read_checkpoint)
            continue;
        pop_checkpoint *saved;
        pop_status status = pop_checkpoint_read(item->text, &saved, error);
        scenario->checkpoint = item->kept = saved;
        return status ? status : pop_checkpoint_match(saved, scenario->model, error);
    }
    return POP_OK;
}

static bool speaks_of(const pop_scenario *scenario, const char *id) {
    for (size_t i = 0; i < scenario->item_count; i++) {
        const pop_scenario_item *item = scenario->items[i];
        const char *key = item->entry.key->name;
        if (strcmp(key, "act") == 0 ? strcmp(item->text, id) == 0
                                    : (strcmp(key, "set") == 0 || strcmp(key, "table") == 0 ||
                                       strcmp(key, "series") == 0) &&
                                          strcmp(item->id, id) == 0)
            return true;
    }
    return false;
}

/* Adds an id to a list for the report, unless it is there. */
static void list_once(pop_error *list, const char *id) {
    pop_error item;
    pop_error_set(&item, POP_OK, " %s,", id);
    if (!strstr(list->message, item.message))
        pop_error_append(list, "%s", item.message);
}

static pop_status note_list(pop_scenario *scenario, const char *verb, const pop_error *list,
                            pop_error *error) {
    int length = (int)strlen(list->message);
    return length ? pop_scenario_note(scenario, error, "%s: %s the saved schedule for%.*s",
                                      scenario->checkpoint->name, verb, length - 1, list->message)
                  : POP_OK;
}

/* What the saved run had still to come goes on, unless the scenario speaks of the same id. */
static pop_status keep_agenda(pop_scenario *scenario, pop_error *error) {
    const pop_checkpoint *saved = scenario->checkpoint;
    const pop_held *agenda = pop_checkpoint_held(saved, 1, "text/agenda");
    size_t given = scenario->event_count;
    pop_error kept = {0}, replaced = {0}, cause;
    for (size_t i = 0; agenda && i < agenda->count / POP_AGENDA_TEXTS; i++) {
        char **texts = pop_held_texts(agenda) + i * POP_AGENDA_TEXTS;
        pop_event event = {.id = texts[POP_AGENDA_ID],
                           .value = *texts[POP_AGENDA_VALUE] ? texts[POP_AGENDA_VALUE] : NULL,
                           .when = *texts[POP_AGENDA_WHEN] ? texts[POP_AGENDA_WHEN] : NULL};
        bool is_replaced = speaks_of(scenario, event.id);
        list_once(is_replaced ? &replaced : &kept, event.id);
        if (is_replaced)
            continue;
        if (pop_count_parse("its tick", texts[POP_AGENDA_TICK], 0, INT64_MAX, &event.tick,
                            &cause) ||
            pop_model_check_events(scenario->model, &event, 1, &cause))
            return pop_error_set(error, POP_EINPUT,
                                 "%s has an event to come that does not suit the model: %s",
                                 saved->name, cause.message);
        if (pop_scenario_add_event(scenario, event, error))
            return POP_ENOMEM;
    }
    scenario->saved_event_count = scenario->event_count - given;
    pop_scenario_put_first(scenario, given);
    pop_status status = note_list(scenario, "keeping", &kept, error);
    return status ? status : note_list(scenario, "what is given now replaces", &replaced, error);
}

pop_status pop_scenario_replace_saved(pop_scenario *scenario, const char *id, pop_error *error) {
    size_t kept = pop_scenario_series_event_count(scenario);
    for (size_t i = kept; i < scenario->event_count; i++)
        if (i >= scenario->driven_event_count || strcmp(scenario->events[i].id, id) != 0)
            scenario->events[kept++] = scenario->events[i];
    size_t dropped = scenario->event_count - kept;
    scenario->saved_event_count -= dropped;
    scenario->driven_event_count -= dropped;
    scenario->event_count = kept;
    return dropped
               ? pop_scenario_note(scenario, error, "%s: %s varies, in place of its saved schedule",
                                   scenario->checkpoint->name, id)
               : POP_OK;
}

static pop_status note_new_parameters(pop_scenario *scenario, pop_error *error) {
    const pop_model_def *def = pop_model_describe(scenario->model);
    pop_status status = POP_OK;
    for (uint32_t i = 0; i < def->param_count && !status; i++)
        if (!pop_checkpoint_value(scenario->checkpoint, def->params[i].id))
            status = pop_scenario_note(scenario, error,
                                       "%s: the model has since gained the parameter %s",
                                       scenario->checkpoint->name, def->params[i].id);
    return status;
}

pop_status pop_scenario_read_checkpoint(pop_scenario *scenario, pop_scenario_item *item,
                                        pop_error *error) {
    bool is_new = pop_scenario_value(scenario, "new-schedule");
    pop_status status = pop_scenario_open_checkpoint(scenario, error);
    if (status || (!is_new && (status = drop_edited_settings(scenario, error))))
        return status;
    uint64_t tick = scenario->checkpoint->info.tick;
    size_t past = 0;
    for (size_t i = 0; i < scenario->event_count; i++)
        past += !scenario->events[i].when && scenario->events[i].tick < tick;
    if ((status = pop_scenario_note(scenario, error, "%s: resuming at tick %" PRIu64 "%s%s",
                                    item->text, tick, past ? "; passing over " : "",
                                    past ? pop_count_format(past, "earlier event").text : "")) ||
        (status = note_new_parameters(scenario, error)))
        return status;
    return is_new ? POP_OK : keep_agenda(scenario, error);
}

void pop_scenario_release_checkpoint(void *kept) {
    pop_checkpoint_free(kept);
}
