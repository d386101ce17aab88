/* Columns of the user's data, and tables of agents. All are plain data that a caller may fill in;
 * inputs.h matches them to a model's lanes. */
#ifndef POPULACE_ATTRIBUTES_H
#define POPULACE_ATTRIBUTES_H

#include <populace/error.h>

#include <stdint.h>

#define POP_MISSING_WHOLE INT64_MIN
#define POP_MISSING_CODE UINT32_MAX

/** One value for each row, in exactly one of the three arrays. */
typedef struct {
    char *name;      /**< a column with no header is named by its place, from "1" */
    int64_t *wholes; /**< or POP_MISSING_WHOLE */
    double *reals;   /**< or NaN */
    uint32_t *codes; /**< for text: an index into `labels`, or POP_MISSING_CODE */
    /** Distinct. Readers sort them, with runs of digits in order of value. */
    char **labels;
    uint32_t label_count;
} pop_attribute;

/** A row for each agent. */
typedef struct {
    uint32_t count;
    char **names; /**< the agents' distinct ids, or NULL if the rows have none */
    pop_attribute *attributes;
    uint32_t attribute_count;
} pop_agent_table;

typedef struct {
    /** The column of ids: its name in the header, its place from 1, or "none". With NULL it is the
     *  one with a name such as id, or the first of a file with no header. */
    const char *id_column;
} pop_agent_table_options;

/** Reads a text table (docs/agent-tables.md), and sorts its rows by id as a network's nodes are.
 *  `options` may be NULL. A file that is missing, has no rows, repeats an id or could be read in
 *  two ways is POP_EINPUT, and `*table` is then NULL. */
POP_API pop_status pop_agent_table_read(const char *path, const pop_agent_table_options *options,
                                        pop_agent_table **table, pop_error *error);
/** Frees what pop_agent_table_read gave, never a table that the caller filled in. Takes NULL. */
POP_API void pop_agent_table_free(pop_agent_table *table);

#endif
