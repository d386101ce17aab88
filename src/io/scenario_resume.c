/* A scenario that starts from a checkpoint. */
#include "io/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "io/checkpoint.h"

#include <inttypes.h>
#include <string.h>

/* The command that made a run, given again, must not undo its own later edit. */
static bool was_edited_since(const pop_scenario *scenario, const char *id) {
    const pop_checkpoint *saved = scenario->checkpoint;
    const pop_archive_entry *triggered = pop_archive_find(&saved->archive, "triggered");
    for (size_t i = scenario->event_count; i--;) {
        const pop_event *event = &scenario->events[i];
        if (event->value && event->tick <= saved->info.tick && strcmp(event->id, id) == 0 &&
            (!event->when || (triggered && triggered->count)) &&
            pop_checkpoint_has_value(saved, scenario->model, (pop_setting){id, event->value}))
            return true;
    }
    return false;
}

pop_status pop_scenario_read_checkpoint(pop_scenario *scenario, pop_scenario_item *item,
                                        pop_error *error) {
    pop_checkpoint *saved;
    pop_status status = pop_checkpoint_read(item->text, &saved, error);
    scenario->checkpoint = item->kept = saved;
    if (status || (status = pop_checkpoint_match(saved, scenario->model, error)))
        return status;
    size_t kept = 0, past = 0;
    for (size_t i = 0; i < scenario->setting_count; i++)
        if (!was_edited_since(scenario, scenario->settings[i].id))
            scenario->settings[kept++] = scenario->settings[i];
    scenario->setting_count = kept;
    for (size_t i = 0; i < scenario->event_count; i++)
        past += !scenario->events[i].when && scenario->events[i].tick < saved->info.tick;
    return pop_scenario_note(scenario, error, "%s: resuming at tick %" PRIu64 "%s%s", item->text,
                             saved->info.tick, past ? "; passing over " : "",
                             past ? pop_count_format(past, "earlier event").text : "");
}

void pop_scenario_release_checkpoint(void *kept) {
    pop_checkpoint_free(kept);
}

static bool speaks_of(const pop_scenario *scenario, const pop_options *options, const char *id) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].id, id) == 0)
            return true;
    for (size_t i = 0; i < scenario->event_count; i++)
        if (scenario->events[i].value && strcmp(scenario->events[i].id, id) == 0)
            return true;
    return false;
}

pop_status pop_scenario_resume(const pop_scenario *scenario, const pop_options *options,
                               pop_sim **sim, pop_error *error) {
    const pop_checkpoint *saved = scenario->checkpoint;
    for (uint32_t i = 0; i < saved->info.param_count; i++) {
        pop_setting param = saved->info.params[i];
        const uint64_t *last =
            pop_held_values(pop_checkpoint_held(saved, 8, "held/edit/%s", param.id), 1);
        if (last && !speaks_of(scenario, options, param.id))
            return pop_error_set(
                error, POP_EINPUT,
                "the run in %s was still to change %s, up to tick %" PRIu64
                "; give that series or schedule again, or hold it with --set %s=%s",
                saved->name, param.id, *last, param.id, param.value);
    }
    return pop_sim_resume(scenario->model, saved, options, sim, error);
}
