/* The fields of many CSV rows, made in place and handed to their file a few thousand bytes at a
 * time. A call of stdio for each would cost more than its digits. */
#ifndef POP_IO_CSV_FIELDS_H
#define POP_IO_CSV_FIELDS_H

#include "io/write/agent_fields.h"

#include <string.h>

/** Each field is followed by a comma, of which the end of a row takes the last. */
typedef struct {
    FILE *file;
    char *end;
    char text[4096];
} pop_fields;

static inline void pop_fields_start(pop_fields *fields, FILE *file) {
    fields->file = file;
    fields->end = fields->text;
}

/** Not between a row's last field and its end. */
void pop_fields_flush(pop_fields *fields);

void pop_fields_whole(pop_fields *fields, int64_t value);

/** NaN is empty. */
void pop_fields_real(pop_fields *fields, double value, bool as_float);

/** As they are, with whatever quotes they need. */
void pop_fields_bytes(pop_fields *fields, const char *bytes, size_t length);

/** A word that needs no quotes, such as an id of the model's. */
static inline void pop_fields_word(pop_fields *fields, const char *word) {
    pop_fields_bytes(fields, word, strlen(word));
}

void pop_fields_text(pop_fields *fields, pop_value_text text);

/** Replaces the last field's comma. */
static inline void pop_fields_end_with(pop_fields *fields, char separator) {
    fields->end[-1] = separator;
}

static inline void pop_fields_end_row(pop_fields *fields) {
    pop_fields_end_with(fields, '\n');
}

typedef enum { POP_AS_ANYTHING, POP_AS_WHOLE, POP_AS_REAL, POP_AS_STATE } pop_value_form;

/** The quickest way to write all of a lane's values. */
pop_value_form pop_value_form_of(const pop_sim *sim, pop_lane lane);

/** As pop_row_text. POP_AS_ANYTHING suits every lane. */
void pop_fields_value(pop_fields *fields, pop_sim *sim, pop_lane lane, pop_value_form form,
                      uint32_t row);

/** As pop_past_text and pop_agent_id_text. */
void pop_fields_past_value(pop_fields *fields, const pop_sim *sim, pop_lane lane,
                           pop_past_value value);
void pop_fields_agent_id(pop_fields *fields, const pop_sim *sim, pop_population population,
                         uint64_t id);

#endif
