#include "io/write/agent_fields.h"

#include "base/text.h"
#include "engine/given.h"
#include "io/files/output.h"
#include "phase/places.h"
#include "store/lanes.h"

#include <populace/export.h>
#include <populace/kernel/references.h>

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static pop_value_text whole_text(int64_t value) {
    return (pop_value_text){.number = pop_whole_format(value)};
}

pop_value_text pop_agent_id_text(const pop_sim *sim, pop_population population, uint64_t id) {
    pop_roster roster = pop_sim_roster(sim, population);
    if (!roster.names)
        return whole_text((int64_t)id);
    if (id < roster.count)
        return (pop_value_text){.words = roster.names[id]};
    pop_value_text text = {0};
    snprintf(text.number.text, sizeof text.number.text, POP_NEWBORN_PREFIX "%" PRIu64,
             id - roster.count + pop_sim_first_newborn(sim, population));
    return text;
}

bool pop_parse_agent_id(const pop_sim *sim, pop_population population, const char *text,
                        uint64_t *id) {
    pop_roster roster = pop_sim_roster(sim, population);
    if (!roster.names) {
        errno = 0;
        *id = strtoull(text, NULL, 10);
        return *text && !text[strspn(text, "0123456789")] && !errno;
    }
    for (*id = 0; *id < roster.count; ++*id)
        if (strcmp(roster.names[*id], text) == 0)
            return true;
    uint64_t number, first = pop_sim_first_newborn(sim, population);
    if (!pop_newborn_number(text, &number) || number < first)
        return false;
    *id = number - first + roster.count;
    return true;
}

pop_value_text pop_past_text(const pop_sim *sim, pop_lane lane, pop_past_value value) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    const pop_value_text empty = {0};
    if (def->refers)
        return value.whole == POP_NOBODY
                   ? empty
                   : pop_agent_id_text(sim, (pop_population){pop_lane_target(sim->def, def)},
                                       (uint64_t)value.whole >> POP__REF_SLOT_BITS);
    if (pop_place_population(sim, lane))
        return value.whole < 0 ? empty
                               : pop_agent_id_text(sim, (pop_population){def->place - 1},
                                                   (uint64_t)value.whole);
    if (def->type == POP_F32)
        return isnan(value.real) ? empty
                                 : (pop_value_text){.number = pop_number_format(value.real, true)};
    if (value.whole >= 0 && value.whole < def->state_count)
        return (pop_value_text){.words = def->states[value.whole].name};
    uint32_t label_count;
    char *const *labels = pop_sim_lane_labels(sim, lane, &label_count);
    return value.whole >= 0 && value.whole < label_count
               ? (pop_value_text){.words = labels[value.whole]}
               : whole_text(value.whole);
}

pop_value_text pop_row_text(pop_sim *sim, pop_lane lane, uint32_t row) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    if (def->refers) {
        pop_population target = {pop_lane_target(sim->def, def)};
        uint32_t slot = pop_get_ref(sim, lane, row);
        return slot == POP_NONE ? (pop_value_text){0}
                                : pop_agent_id_text(sim, target, pop_id(sim, target, slot));
    }
    pop_past_value value = lane.type == POP_F32
                               ? (pop_past_value){.real = pop_get_real(sim, lane, row)}
                               : (pop_past_value){.whole = pop_get(sim, lane, row)};
    const pop_table *places = pop_place_population(sim, lane);
    if (places)
        value.whole = pop_place_id(places, (uint32_t)value.whole);
    return pop_past_text(sim, lane, value);
}

void pop_write_text(FILE *file, pop_value_text text) {
    if (text.words)
        pop_output_csv_text(file, text.words);
    else
        for (const char *digit = text.number.text; *digit; digit++)
            putc_unlocked(*digit, file);
}
