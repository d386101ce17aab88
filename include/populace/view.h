/* Seeing a simulation: the spring layout, snapshots and pictures (docs/pictures.md).
 *
 * Nothing here changes the state hash or a later draw. A layout or a snapshot belongs to the
 * simulation that it was created for, and is freed before it. */
#ifndef POPULACE_VIEW_H
#define POPULACE_VIEW_H

#include <populace/populace.h>

#include <stdio.h>

/* ---- The spring layout ---- */

/** Moves the nodes of the model's POP_LAYOUT graph, or else of its first. It writes to their lanes
 *  x and y if both are VIEW lanes, and keeps positions of its own if there are none. It does
 *  nothing if there is no graph, or if x and y are part of the state. */
typedef struct pop_layout pop_layout;

/** Free the layout before its simulation. */
POP_API pop_status pop_layout_create(pop_sim *sim, pop_layout **layout, pop_error *error);
POP_API void pop_layout_free(pop_layout *layout);

/** An iteration is O(nodes + edges), and gives the same bits at any thread count. */
POP_API pop_status pop_layout_run(pop_layout *layout, uint32_t iterations, pop_error *error);

/** Iterates until `seconds` are spent, and at least once. `iterations`, if not NULL, gets how many
 *  were done. */
POP_API pop_status pop_layout_run_for(pop_layout *layout, double seconds, uint32_t *iterations,
                                      pop_error *error);

/** Does enough for a still picture: a number of iterations that the graph's size fixes, which
 *  settles a small graph and takes a few seconds on a huge one. Nodes that the rest have left far
 *  behind are brought in. */
POP_API pop_status pop_layout_settle(pop_layout *layout, pop_error *error);

/* ---- Snapshots ---- */

typedef struct {
    const char *name;
    uint32_t rgba; /**< 0xRRGGBBAA */
} pop_swatch;

/** The named states of the first VIEW lane that has them, or else of the first such lane of any
 *  kind. Without one, a single colour named after the population or graph. In a population or a
 *  grid, a VIEW lane of numbers other than x and y comes before states that are not VIEW. */
typedef struct {
    const char *lane; /**< NULL for the single colour */
    const pop_swatch *swatches;
    uint32_t count;
    /** Whether the lane holds plain numbers. Then the swatches are a ramp of 256 nameless colours,
     *  in equal steps from `low` to `high`, the least and greatest finite values. */
    bool numeric;
    double low, high;
} pop_palette;

/** A population. Each array has an entry for each slot. */
typedef struct {
    const char *id;
    uint32_t part;
    uint32_t slots, living;
    /** In world units; NaN in a retired slot. They are the f32 lanes x and y, or else the middle of
     *  the cell in a PLACE lane (NaN if it holds none). Agents that have neither, or whose VIEW
     *  lanes all hold one point, are scattered. */
    const float *x, *y;
    const uint8_t *colors; /**< indices into the palette */
    pop_palette palette;
    bool spatial;  /**< whether the positions are part of the state, and not only for drawing */
    bool on_cells; /**< whether they come from a PLACE lane */
} pop_agent_layer;

/** A grid, which covers the whole world. Its colours come from a VIEW lane if it has one, and among
 *  lanes of a kind from the first with named states, or else the first. */
typedef struct {
    const char *id;
    uint32_t part, form;
    uint32_t columns, rows;
    const uint8_t *colors; /**< for each cell, an index into the palette */
    pop_palette palette;
} pop_grid_layer;

/** A graph. Each array has an entry for each edge. */
typedef struct {
    const char *id;
    uint32_t part;
    uint32_t agent_layer; /**< whose slots the ends are */
    uint32_t count;
    const uint32_t *sources, *targets;
    const uint8_t *colors;
    pop_palette palette;
    bool directed;
    uint64_t version; /**< pop_sim_graph_version when the arrays were copied */
} pop_edge_layer;

/** Cohorts, which are shown as a table. Each array has an entry for each row. */
typedef struct {
    const char *id;
    uint32_t part;
    uint32_t rows, lane_count;
    const pop_lane_def *lanes; /**< the first is the count, an i64 */
    const void *const *values; /**< for each lane, an array of its type */
    const uint8_t *colors;
    pop_palette palette;
} pop_cohort_layer;

/** A copy of what there is to draw, which another thread may read while the simulation steps. */
typedef struct {
    uint64_t tick;
    /** world_width and world_height, or else the grid's size, or else 1000. A grid of hexagons sets
     *  the height so that they are regular. */
    float width, height;
    bool y_down; /**< y grows downwards in a model with a grid or a plane, and otherwise upwards */
    uint32_t agent_layer_count, edge_layer_count, grid_layer_count;
    const pop_agent_layer *agent_layers; /**< in order of declaration */
    const pop_edge_layer *edge_layers;
    const pop_grid_layer *grid_layers;
    uint32_t cohort_layer_count;
    const pop_cohort_layer *cohort_layers;
} pop_snapshot;

/** Its layers are empty until it is refreshed. */
POP_API pop_status pop_snapshot_create(pop_sim *sim, pop_snapshot **snapshot, pop_error *error);
POP_API void pop_snapshot_free(pop_snapshot *snapshot);

/** Runs pop_sim_prepare_view and copies the present state, which may move the layers' arrays. A
 *  graph is copied only if its version has changed. `layout` gives the positions that it keeps
 *  for itself, and may be NULL. */
POP_API pop_status pop_snapshot_refresh(pop_snapshot *snapshot, const pop_layout *layout,
                                        pop_error *error);

/** From now on a grid of plain numbers keeps the ends of its colours from one refresh to the next.
 *  They are `low` and `high` if the one is below the other. Otherwise they widen when a value
 * passes them, with room to spare. */
POP_API void pop_snapshot_hold_colors(pop_snapshot *snapshot, double low, double high);

/* ---- Pictures ---- */

enum { POP_MIN_PICTURE_SIDE = 16, POP_MAX_PICTURE_SIDE = 16384 };

typedef struct {
    uint32_t width, height; /**< in pixels */
    bool legend; /**< the tick and the palettes, in a strip at the bottom if there is room */
} pop_picture_options;

/** 1600 by 1600, with a legend. */
POP_API pop_picture_options pop_picture_options_default(void);

/** Refuses a size out of range or a path that cannot be written, and leaves nothing behind. For
 *  calling before a long run. `options` may be NULL, here and below. */
POP_API pop_status pop_picture_check(const char *path, const pop_picture_options *options,
                                     pop_error *error);

/** Draws a snapshot into a PNG file, which appears whole or not at all. "-" is standard output. */
POP_API pop_status pop_snapshot_write_picture(const pop_snapshot *snapshot, const char *path,
                                              const pop_picture_options *options, pop_error *error);

/** pop_layout_settle, a snapshot and its picture in one call. One seed gives one picture. */
POP_API pop_status pop_sim_write_picture(pop_sim *sim, const char *path,
                                         const pop_picture_options *options, pop_error *error);

/** The same into an open file. A failed write is left for the caller to find with ferror. */
POP_API pop_status pop_sim_write_png(pop_sim *sim, FILE *file, const pop_picture_options *options,
                                     pop_error *error);

#endif
