#ifndef POP_SPACE_GRID_H
#define POP_SPACE_GRID_H

#include "store/table.h"

#include <populace/host/grid.h>

/** Whether `part` is a grid and the neighbourhood a valid one. If not, the simulation has failed.
 */
bool pop_grid_expect_neighborhood(pop_sim *sim, uint32_t part, pop_neighborhood shape,
                                  uint32_t radius);

/** A tile is a run of cells in reading order. Its mark says what the next sweep has to redo. */
enum {
    POP_TILE_BUSY = 1, /**< the tile itself */
    POP_TILE_STIRS = 2 /**< the tile and all that hold a neighbour of its cells */
};

typedef struct {
    uint32_t count;
    uint32_t reach; /**< how many tiles away a cell's neighbour may be */
    bool wraps;
} pop_tiling;

pop_tiling pop_grid_tiling(const pop_sim *sim, uint32_t part, uint32_t tile_cells, uint32_t radius);

/** Lists the tiles to redo, in order, and returns their number. `list` has room for all. */
uint32_t pop_tiling_list(pop_tiling tiling, const uint8_t *marks, uint32_t *list);

#endif
