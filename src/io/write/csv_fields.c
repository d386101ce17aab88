#include "io/write/csv_fields.h"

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

void pop_fields_word(pop_fields *fields, const char *word) {
    const size_t length = strlen(word);
    if (length < POP_NUMBER_ROOM)
        end_field(fields, mempcpy(make_room(fields), word, length));
    else
        pop_fields_text(fields, (pop_value_text){.words = word});
}

void pop_fields_text(pop_fields *fields, pop_value_text text) {
    if (text.words) {
        pop_fields_flush(fields);
        pop_write_text(fields->file, text);
    }
    end_field(fields, stpcpy(make_room(fields), text.words ? "" : text.number.text));
}

static bool is_plain_word(const char *word) {
    return !word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")];
}

pop_value_form pop_value_form_of(const pop_sim *sim, pop_lane lane) {
    const pop_lane_def *def = pop_sim_lane_def(sim, lane);
    uint32_t label_count;
    if (def->refers || pop_place_population(sim, lane) ||
        pop_sim_lane_labels(sim, lane, &label_count))
        return POP_AS_ANYTHING;
    for (uint32_t state = 0; state < def->state_count; state++)
        if (!is_plain_word(def->states[state].name))
            return POP_AS_ANYTHING;
    return def->type == POP_F32 ? POP_AS_REAL : def->state_count ? POP_AS_STATE : POP_AS_WHOLE;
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
