#include "io/agent_fields.h"

#include "base/text.h"
#include "io/output.h"
#include "phase/places.h"
#include "store/lanes.h"

#include <populace/kernel/references.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A newborn's own number could be another node's id in a given network. */
static const char newborn_prefix[] = "new-";

void pop_write_agent_id(FILE *file, const pop_sim *sim, pop_population population, uint64_t id) {
    pop_roster roster = pop_sim_roster(sim, population);
    if (roster.names && id < roster.count) {
        pop_output_csv_text(file, roster.names[id]);
        return;
    }
    if (roster.names)
        fputs(newborn_prefix, file);
    fputs(pop_whole_format((int64_t)id).text, file);
}

bool pop_parse_agent_id(const pop_sim *sim, pop_population population, const char *text,
                        uint64_t *id) {
    uint64_t first_number = 0;
    pop_roster roster = pop_sim_roster(sim, population);
    if (roster.names) {
        for (*id = 0; *id < roster.count; ++*id)
            if (strcmp(roster.names[*id], text) == 0)
                return true;
        if (strncmp(text, newborn_prefix, strlen(newborn_prefix)) != 0)
            return false;
        text += strlen(newborn_prefix);
        first_number = roster.count;
    }
    errno = 0;
    *id = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && !errno && *id >= first_number;
}

void pop_write_past_value(FILE *file, const pop_sim *sim, pop_lane lane, pop_past_value value) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    uint32_t label_count;
    char *const *labels = pop_sim_lane_labels(sim, lane, &label_count);
    if (def->refers) {
        if (value.whole != POP_NOBODY)
            pop_write_agent_id(file, sim, (pop_population){pop_lane_target(sim->def, def)},
                               (uint64_t)value.whole >> POP__REF_SLOT_BITS);
    } else if (pop_place_population(sim, lane)) {
        if (value.whole >= 0)
            pop_write_agent_id(file, sim, (pop_population){def->place - 1}, (uint64_t)value.whole);
    } else if (def->type == POP_F32) {
        if (!isnan(value.real))
            fputs(pop_number_format(value.real, true).text, file);
    } else if (value.whole >= 0 && value.whole < def->state_count) {
        pop_output_csv_text(file, def->states[value.whole].name);
    } else if (value.whole >= 0 && value.whole < label_count) {
        pop_output_csv_text(file, labels[value.whole]);
    } else {
        fputs(pop_whole_format(value.whole).text, file);
    }
}

void pop_write_value(FILE *file, pop_sim *sim, pop_lane lane, uint32_t row) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    if (def->refers) {
        pop_population target = {pop_lane_target(sim->def, def)};
        uint32_t slot = pop_get_ref(sim, lane, row);
        if (slot != POP_NONE)
            pop_write_agent_id(file, sim, target, pop_id(sim, target, slot));
        return;
    }
    pop_past_value value = lane.type == POP_F32
                               ? (pop_past_value){.real = pop_get_real(sim, lane, row)}
                               : (pop_past_value){.whole = pop_get(sim, lane, row)};
    const pop_table *places = pop_place_population(sim, lane);
    if (places)
        value.whole = pop_place_id(places, (uint32_t)value.whole);
    pop_write_past_value(file, sim, lane, value);
}
