/* Fits a network and tables of agents to a model: joins them by id, and turns their attributes into
 * the values of lanes (docs/agent-tables.md). A scenario does this for its own files. */
#ifndef POPULACE_INPUTS_H
#define POPULACE_INPUTS_H

#include <populace/populace.h>

typedef struct {
    const pop_agent_table *table;
    const char *population; /**< NULL takes the network's, or else the model's only one */
    const char *name;       /**< what messages call it. May be NULL */
} pop_table_source;

typedef struct {
    const pop_network *network; /**< may be NULL */
    const char *graph;          /**< NULL takes the first */
    const char *network_name;   /**< what messages call it. May be NULL */
    const pop_table_source *tables;
    size_t table_count;
    /** A lane takes the column of its own name, in any case, unless it is listed here: the id is
     *  LANE or TABLE.LANE, and the value a column's name, or "" for none. */
    const pop_setting *lanes;
    size_t lane_count;
    /** What a pair that is listed with several values gets: "sum", "mean", "min", "max", "first" or
     *  "last". With NULL, values that differ are refused. */
    const char *repeats;
} pop_sources;

typedef struct pop_inputs pop_inputs;

/** The model, and the networks and tables that `sources` points to, must outlive the result. An
 *  agent that only a table has joins the network with no edges; the edges keep their order. A value
 *  that its lane cannot hold is POP_EINPUT. */
POP_API pop_status pop_inputs_match(const pop_model *model, const pop_sources *sources,
                                    pop_inputs **inputs, pop_error *error);

/** Free its simulations first. Takes NULL. */
POP_API void pop_inputs_free(pop_inputs *inputs);

/** Sets the network, the rosters and the given lanes, which stay the inputs'. */
POP_API void pop_inputs_fill_options(const pop_inputs *inputs, pop_options *options);

/** Which column went to which lane, and what was left over or unmatched: whole lines, or "". */
POP_API const char *pop_inputs_report(const pop_inputs *inputs);

#endif
