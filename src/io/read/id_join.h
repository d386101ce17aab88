/* Joins the rows of a table to the nodes of a network, by id. */
#ifndef POP_IO_ID_JOIN_H
#define POP_IO_ID_JOIN_H

#include <populace/network.h>

typedef struct {
    uint32_t count; /**< of the nodes, and of the agents that only the table has */
    char **names;   /**< NULL if neither has any */
    /** For each of them, its node and its row, or UINT32_MAX. The nodes keep their order if the
     *  table adds nobody. */
    uint32_t *nodes, *rows;
    uint32_t *slots; /**< for each node, its place among them */
    uint32_t only_in_table, only_in_network;
} pop_id_join;

/** Nodes without names count from 0. Refuses ids that hardly differ, and lists that share none;
 *  `table_name` is for those messages. Free `join` even if this fails. */
pop_status pop_id_join_make(const pop_network *network, const pop_agent_table *table,
                            const char *table_name, pop_id_join *join, pop_error *error);
void pop_id_join_free(pop_id_join *join);

/** Writes whole lines, each after `prefix`, on those whom only one side has. */
void pop_id_join_describe(const pop_id_join *join, const char *prefix, pop_error *text);

#endif
