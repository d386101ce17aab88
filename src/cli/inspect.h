/* What `inspect` says of a file. A kind of file is a row of the table in inspect.c. */
#ifndef POP_CLI_INSPECT_H
#define POP_CLI_INSPECT_H

#include "cli/json.h"

#include <populace/scenario.h>

typedef struct {
    const char *path;
    /** The options that were given, such as --columns. With a model, a describer adds its file to
     *  this, and `inspect` then reads it and reports what went where. */
    pop_scenario *scenario;
    const pop_model *model; /**< or NULL */
    const char *point;      /**< of --at, or NULL */
    void *kept;             /**< data that the scenario borrows, for `release` */
    void (*release)(void *kept);
    json_t *facts, *rows, *notes; /**< private */
} cli_inspection;

/** Adds a fact under a JSON key and a label for people, either of which may be NULL. It takes over
 *  `value`. People are shown numbers, truths and text. */
void cli_inspection_add(cli_inspection *inspection, const char *key, const char *label,
                        json_t *value);

/** Adds whole lines, or nothing for NULL. */
void cli_inspection_note(cli_inspection *inspection, const char *lines);

typedef pop_status cli_describer(cli_inspection *inspection, pop_error *error);

/* ---- inspect_checkpoint.c ---- */

cli_describer cli_inspect_checkpoint;

/* ---- inspect_network.c ---- */

cli_describer cli_inspect_network, cli_inspect_agents;

/** A network, or a table of agents if it looks more like one. */
cli_describer cli_inspect_either;

/** The facts of a network that has been read, and how the tables of --agent-table join it. */
pop_status cli_inspection_add_network(cli_inspection *inspection, const pop_network *network,
                                      pop_error *error);

/* ---- inspect_data.c ---- */

cli_describer cli_inspect_contacts, cli_inspect_raster, cli_inspect_series;
bool cli_is_raster(const char *path);
bool cli_is_series(const char *path);

#endif
