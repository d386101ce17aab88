/* The inside of pop_inputs: who the agents are (inputs.c), and what their lanes get
 * (input_lanes.c). */
#ifndef POP_IO_INPUTS_H
#define POP_IO_INPUTS_H

#include <populace/inputs.h>

#include "base/bytes.h"
#include "io/read/id_join.h"
#include "io/read/lane_match.h"

/** Attributes that are on offer to the lanes of one table. */
typedef struct {
    uint32_t part;
    const char *source;
    const pop_attribute *attributes;
    uint32_t attribute_count, rows;
    const uint32_t *order; /**< as pop_lane_match_agents takes it */
} pop_offer;

struct pop_inputs {
    const pop_model *model;
    uint32_t graph;      /**< POP_NONE without a network */
    pop_network network; /**< the source's, but for its nodes if a table adds to them */
    pop_id_join join;
    pop_roster rosters[POP_MAX_PARTS];
    pop_offer offers[POP_MAX_PARTS + 2]; /**< an earlier one wins */
    pop_given_lane *lanes;
    size_t roster_count, offer_count, lane_count;
    pop_bytes report;
};

/** Refuses, without any data, a lane or a rule for repeats that does not exist. */
pop_status pop_sources_check(const pop_model *model, const pop_sources *sources,
                             pop_repeats *repeats, pop_error *error);

pop_status pop_inputs_fill_lanes(pop_inputs *inputs, const pop_sources *sources, pop_error *error);

/** Adds the whole lines in `lines->message` to the report. */
pop_status pop_inputs_note(pop_inputs *inputs, const pop_error *lines, pop_error *error);

#endif
