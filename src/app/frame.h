/* A snapshot reduced to what a viewport can show (docs/app-protocol.md). */
#ifndef POP_APP_FRAME_H
#define POP_APP_FRAME_H

#include "app/viewport.h"
#include "base/heap.h"
#include "io/files/json.h"

#include <math.h>

/** The edges of one layer that a viewer has. */
typedef struct {
    bool sent;
    uint64_t version;
    pop_viewport viewport;
    uint32_t count, node_count;
    pop_buffer slots; /**< of the nodes that they touch */
} pop_edge_memory;

typedef struct {
    const pop_snapshot *snapshot;
    json_t *readout;
    const pop_viewport *viewport;
    pop_edge_memory *edges; /**< by layer */
    uint64_t client;
    json_int_t run;
} pop_frame_order;

/** Starts zeroed, and keeps its memory from one frame to the next. */
typedef struct {
    pop_heap heap;
    pop_buffer arrays, scratch, message;
    size_t used;   /**< of `arrays` */
    pop_rect view; /**< with a margin, for what reaches in from outside */
    double pixel;  /**< its side, in world units */
    pop_rect bounds;
} pop_frame_maker;

/** A POP_APP_FRAME that is good until the next, or NULL if memory is short. */
const void *pop_frame_make(pop_frame_maker *maker, const pop_frame_order *order, size_t *size);

/* For the layers. Each gives NULL if memory is short. */

/** Room for an array, which moves when the next is added. */
void *pop_frame_add_array(pop_frame_maker *maker, size_t bytes, json_int_t *offset);
/** Zeroed memory, which moves at the next call. */
void *pop_frame_scratch(pop_frame_maker *maker, size_t bytes);
json_t *pop_frame_image(pop_rect rect, uint32_t width, uint32_t height, json_int_t offset);
json_t *pop_palette_json(const pop_palette *palette);

json_t *pop_frame_grid(pop_frame_maker *maker, const pop_snapshot *snapshot,
                       const pop_grid_layer *grid);
json_t *pop_frame_edges(pop_frame_maker *maker, const pop_frame_order *order, uint32_t index);
json_t *pop_frame_agents(pop_frame_maker *maker, const pop_agent_layer *agents,
                         uint32_t most_points);

/** False for NaN, and so for a retired slot. */
static inline bool pop_rect_holds(pop_rect rect, float x, float y) {
    return (x >= rect.x0) & (x <= rect.x1) & (y >= rect.y0) & (y <= rect.y1);
}

#endif
