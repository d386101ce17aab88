#ifndef POP_IO_AGENT_TABLE_H
#define POP_IO_AGENT_TABLE_H

#include <stdbool.h>

/** Whether a regular file is more likely a table of agents than an edge list. If memory is too
 *  short to tell, errno is ENOMEM. */
bool pop_agent_table_recognise(const char *path);

#endif
