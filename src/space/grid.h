#ifndef POP_SPACE_GRID_H
#define POP_SPACE_GRID_H

#include "store/table.h"

#include <populace/host/grid.h>

/** Whether `part` is a grid and the neighbourhood a valid one. If not, the simulation has failed.
 */
bool pop_grid_expect_neighborhood(pop_sim *sim, uint32_t part, pop_neighborhood shape,
                                  uint32_t radius);

#endif
