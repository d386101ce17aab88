#ifndef POP_VIEW_BOUNDS_H
#define POP_VIEW_BOUNDS_H

#include <populace/view.h>

/** In world units, with the least x and y first. */
typedef struct {
    float x0, y0, x1, y1;
} pop_rect;

/** Takes in the agents, and the whole world too if there is a grid or any positions are state. */
pop_rect pop_snapshot_bounds(const pop_snapshot *snapshot);

#endif
