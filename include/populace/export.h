/* A simulation's results as CSV. Numbers read back exactly, in any locale, and a missing value is
 * an empty field. A failed write is left for the caller to find with ferror. */
#ifndef POPULACE_EXPORT_H
#define POPULACE_EXPORT_H

#include <populace/populace.h>

#include <stdio.h>

/** Writes `tick` and the name of each column of statistics. */
POP_API void pop_stats_write_header(FILE *file, const pop_model *model);

/** Writes what pop_sim_stats gave. */
POP_API void pop_stats_write_row(FILE *file, const pop_model *model, uint64_t tick,
                                 const double *columns);

/** Writes a header and one row for each living agent, in order of id: `id`, then every lane, with
 *  states by name and VIEW lanes brought up to date.
 *
 *  An agent of a given network has the network's id, and one born into it later has "new-" and its
 *  own. Several populations follow one another under a first column `population`, and share the
 *  columns of lanes with one name. A lane called id or population is headed `lane.id` or
 *  `lane.population`.
 *
 *  Cohorts follow the populations. Each row has its number for `id`, its exact `count`, and the
 *  lanes that are not SCRATCH.
 *
 *  A model with no population gives its grids' cells in the same way, with `x` and `y` for `id`.
 * One with neither is POP_EINPUT. */
POP_API pop_status pop_agents_write(FILE *file, pop_sim *sim, pop_error *error);

typedef struct {
    bool cells; /**< the grids' cells, also in a model that has agents */
    bool ticks; /**< a first column `tick`, so that many ticks can share a file */
} pop_rows_form;

/** The two halves of pop_agents_write. Rows are made on the simulation's threads, a few thousand at
 *  a time. A lane called tick is headed `lane.tick` where that would clash. */
POP_API pop_status pop_rows_write_header(FILE *file, const pop_model *model, pop_rows_form form,
                                         pop_error *error);
POP_API pop_status pop_rows_write(FILE *file, pop_sim *sim, pop_rows_form form, pop_error *error);

typedef enum { POP_EDGE_CSV, POP_GRAPHML } pop_network_format;

/** GraphML for a name that ends in .graphml or .xml, and otherwise CSV. The ending of another
 *  format, such as .gml, is POP_EINPUT. */
POP_API pop_status pop_network_format_for(const char *path, pop_network_format *format,
                                          pop_error *error);

/** Streams a graph's edges in their order, with ids and values as pop_agents_write gives them. CSV
 *  has `source`, `target` and the edges' lanes. GraphML also has the direction and every living
 *  node with its lanes. */
POP_API pop_status pop_graph_write(FILE *file, pop_sim *sim, pop_graph graph,
                                   pop_network_format format, pop_error *error);

/** Writes a network that no model has had, whole or not at all, in the format for `path`. GraphML
 *  reads back as one that gives any model the same start, if its nodes were in order of id. */
POP_API pop_status pop_network_write(const pop_network *network, const char *path,
                                     pop_error *error);

/** One agent, followed from its birth to its death. */
typedef struct {
    pop_population population;
    uint64_t id;
    uint64_t rows; /**< written so far */
    uint32_t slot; /**< POP_NONE unless it lives */
    bool born;
} pop_trace;

/** Writes a header: `tick`, then every lane. `who` is an id as pop_agents_write gives it, after
 *  "POPULATION:" if the model has several. The agent need not be born yet. */
POP_API pop_status pop_trace_start(FILE *file, const pop_sim *sim, const char *who,
                                   pop_trace *trace, pop_error *error);

/** Writes the agent's row for this tick, if it lives. */
POP_API pop_status pop_trace_write(FILE *file, pop_sim *sim, pop_trace *trace, pop_error *error);

/** Writes all that pop_record has kept, under `lane,tick,id,value`, and counts the records. */
POP_API pop_status pop_history_write(FILE *file, const pop_sim *sim, uint64_t *records,
                                     pop_error *error);

/** Where a population's first agents have names, those born later are written as "new-" and a
 *  number. This is the first such number: the count of names, or more if a name has that form. */
POP_API uint64_t pop_sim_first_newborn(const pop_sim *sim, pop_population population);

#endif
