#include "io/write/csv_fields.h"

#include "io/files/field.h"
#include "io/files/output.h"
#include "phase/places.h"
#include "store/lanes.h"

#include <math.h>
#include <string.h>

void pop_fields_flush(pop_fields *fields) {
    fwrite(fields->text, 1, (size_t)(fields->end - fields->text), fields->file);
    fields->end = fields->text;
}

static inline char *make_room(pop_fields *fields) {
    if (fields->end >= fields->text + sizeof fields->text - POP_NUMBER_ROOM)
        pop_fields_flush(fields);
    return fields->end;
}

static inline void end_field(pop_fields *fields, char *end) {
    *end = ',';
    fields->end = end + 1;
}

void pop_fields_whole(pop_fields *fields, int64_t value) {
    end_field(fields, pop_whole_put(make_room(fields), value));
}

void pop_fields_real(pop_fields *fields, double value, bool as_float) {
    char *start = make_room(fields);
    end_field(fields, isnan(value) ? start : pop_number_put(start, value, as_float));
}

void pop_fields_bytes(pop_fields *fields, const char *bytes, size_t length) {
    if (length < POP_NUMBER_ROOM) {
        end_field(fields, mempcpy(make_room(fields), bytes, length));
        return;
    }
    pop_fields_flush(fields);
    fwrite(bytes, 1, length, fields->file);
    end_field(fields, fields->end);
}

static bool is_plain_word(const char *word) {
    while (pop_is_digit(*word) || (uint8_t)((*word | ' ') - 'a') < 26 || *word == '_')
        word++;
    return !*word;
}

void pop_fields_text(pop_fields *fields, pop_value_text text) {
    if (!text.words || is_plain_word(text.words)) {
        pop_fields_word(fields, text.words ? text.words : text.number.text);
        return;
    }
    pop_fields_flush(fields);
    pop_output_csv_text(fields->file, text.words);
    end_field(fields, fields->end);
}

static bool holds_agents_or_labels(const pop_sim *sim, pop_lane lane) {
    uint32_t label_count;
    return pop_sim_lane_def(sim, lane)->refers || pop_place_population(sim, lane) ||
           pop_sim_lane_labels(sim, lane, &label_count);
}

pop_value_form pop_value_form_of(const pop_sim *sim, pop_lane lane) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    if (holds_agents_or_labels(sim, lane))
        return POP_AS_ANYTHING;
    for (uint32_t state = 0; state < def->state_count; state++)
        if (!is_plain_word(def->states[state].name))
            return POP_AS_ANYTHING;
    return def->type == POP_F32 ? POP_AS_REAL : def->state_count ? POP_AS_STATE : POP_AS_WHOLE;
}

void pop_fields_past_value(pop_fields *fields, const pop_sim *sim, pop_lane lane,
                           pop_past_value value) {
    if (lane.state_count || holds_agents_or_labels(sim, lane))
        pop_fields_text(fields, pop_past_text(sim, lane, value));
    else if (lane.type == POP_F32)
        pop_fields_real(fields, (double)value.real, true);
    else
        pop_fields_whole(fields, value.whole);
}

void pop_fields_agent_id(pop_fields *fields, const pop_sim *sim, pop_population population,
                         uint64_t id) {
    if (pop_sim_agents_named(sim, population))
        pop_fields_text(fields, pop_agent_id_text(sim, population, id));
    else
        pop_fields_whole(fields, (int64_t)id);
}

void pop_fields_value(pop_fields *fields, pop_sim *sim, pop_lane lane, pop_value_form form,
                      uint32_t row) {
    const int64_t whole =
        form == POP_AS_WHOLE || form == POP_AS_STATE ? pop_get(sim, lane, row) : 0;
    if (form == POP_AS_REAL)
        pop_fields_real(fields, (double)pop_get_real(sim, lane, row), true);
    else if (form == POP_AS_ANYTHING)
        pop_fields_text(fields, pop_row_text(sim, lane, row));
    else if (form == POP_AS_STATE && whole < lane.state_count)
        pop_fields_word(fields, pop_sim_lane_def(sim, lane)->states[whole].name);
    else
        pop_fields_whole(fields, whole);
}
