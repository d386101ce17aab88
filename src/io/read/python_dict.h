/* The attributes that networkx writes after an edge: {'weight': 3, 'kind': 'home'}. */
#ifndef POP_IO_PYTHON_DICT_H
#define POP_IO_PYTHON_DICT_H

#include "io/read/cells.h"

/** Puts each value under its key, a list or the like as its text. False if it is malformed. */
bool pop_python_dict_read(pop_field text, pop_cells *cells, uint32_t row);

#endif
