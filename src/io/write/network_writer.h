/* Writes a network from any source, one value at a time. */
#ifndef POP_IO_NETWORK_WRITER_H
#define POP_IO_NETWORK_WRITER_H

#include <populace/export.h>

#include "io/write/agent_fields.h"

typedef enum { POP_NODES, POP_EDGES } pop_element;

typedef struct {
    const char *name;
    const char *type; /**< GraphML's: "long", "double" or "string" */
} pop_written_column;

typedef struct {
    pop_value_text source, target;
    bool skipped;
} pop_written_edge;

typedef struct {
    void *context;
    bool directed;
    bool oriented; /**< if undirected: a model that turns directed reads each edge one way only */
    uint32_t counts[2], column_counts[2]; /**< by pop_element */
    pop_written_column (*column)(void *context, pop_element of, uint32_t column);
    pop_value_text (*node)(void *context, uint32_t nth);
    pop_written_edge (*edge)(void *context, uint32_t nth);
    pop_value_text (*value)(void *context, pop_element of, uint32_t column, uint32_t nth);
} pop_network_source;

void pop_network_source_write(FILE *file, const pop_network_source *source,
                              pop_network_format format);

#endif
