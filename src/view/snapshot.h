/* What a pop_snapshot lies in. snapshot.c makes its layers, and snapshot_copy.c fills them. */
#ifndef POP_VIEW_SNAPSHOT_H
#define POP_VIEW_SNAPSHOT_H

#include "view/ramp.h"

/** What one layer points into. */
typedef struct {
    pop_buffer swatches, colors;
    pop_buffer columns[2]; /**< x and y, or sources and targets, or all the lanes of cohorts */
    const void *lanes[POP_MAX_LANES];
    uint32_t color_lane; /**< or POP_NONE */
    bool copied;
} pop_layer_storage;

typedef struct {
    pop_snapshot shown; /* first, so that the public pointer is also this one */
    pop_sim *sim;
    pop_heap heap;
    bool holds_colors;
    pop_ramp_ends fixed_colors;
    pop_agent_layer agent_layers[POP_MAX_PARTS];
    pop_edge_layer edge_layers[POP_MAX_PARTS];
    pop_grid_layer grid_layers[POP_MAX_PARTS];
    pop_cohort_layer cohort_layers[POP_MAX_PARTS];
    pop_layer_storage stored[POP_MAX_PARTS]; /**< by part */
} pop_snapshot_owner;

#endif
