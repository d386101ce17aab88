/* An agent's id and values as fields of a CSV file. */
#ifndef POP_IO_AGENT_FIELDS_H
#define POP_IO_AGENT_FIELDS_H

#include <populace/populace.h>

#include "base/text.h"

#include <stdio.h>

/** A value before any format has quoted it. Zeroed, it is empty. */
typedef struct {
    const char *words;      /**< anybody's text, or NULL */
    pop_number_text number; /**< otherwise this, which no format needs to quote */
} pop_value_text;

void pop_write_text(FILE *file, pop_value_text text);

/** What the user calls the agent with this id, living or not. */
pop_value_text pop_agent_id_text(const pop_sim *sim, pop_population population, uint64_t id);

/** Reads such a name. False if no agent could ever have it. */
bool pop_parse_agent_id(const pop_sim *sim, pop_population population, const char *text,
                        uint64_t *id);

/** A state by its name, a reference or a place that is an agent by its id, and anything else as a
 *  number. */
pop_value_text pop_past_text(const pop_sim *sim, pop_lane lane, pop_past_value value);

/** The same for a row's present value. A reference to the dead is empty. */
pop_value_text pop_row_text(pop_sim *sim, pop_lane lane, uint32_t row);

#endif
