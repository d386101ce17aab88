/* What a data file may hold. docs/network-files.md states them. */
#ifndef POP_IO_INPUT_LIMITS_H
#define POP_IO_INPUT_LIMITS_H

enum {
    POP_LONGEST_LINE = 16 << 20, /**< also of one value in GraphML or GML, which need no lines */
    POP_MOST_COLUMNS = 1024,     /**< the attributes of nodes, of edges or of agents */
    POP_DEEPEST_NESTING = 64,
    /** A file may declare this many nodes, and one more for each of its bytes. */
    POP_UNLISTED_NODES = 1 << 22
};

#endif
