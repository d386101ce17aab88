/* How a snapshot looks: what is in the frame, how large things are and in what order they go. */
#ifndef POP_IO_PICTURE_SCENE_H
#define POP_IO_PICTURE_SCENE_H

#include "io/draw/picture_canvas.h"
#include "view/bounds.h"

#include <populace/view.h>

#define POP_PICTURE_BACKGROUND 0x11141AFFu
#define POP_PICTURE_TEXT 0xC4CAD4FFu

typedef struct {
    double members;   /**< that a full bar stands for */
    double low, high; /**< of the lane that is cut into ranges */
} pop_cohort_scale;

/** What a picture takes over from the frames before it. It starts zeroed. */
typedef struct {
    bool has_box;
    pop_rect box;
    float radius;
    uint32_t strip;
    pop_cohort_scale cohorts[POP_MAX_PARTS];
} pop_framing;

typedef struct {
    pop_spot world_center, canvas_center;
    float scale;   /**< pixels for a world unit */
    float spacing; /**< the mean distance between agents, in pixels */
    bool y_down;
} pop_camera;

/** Takes in the whole world if there is a grid or any positions are state, and otherwise just the
 * agents. */
pop_camera pop_camera_frame(const pop_snapshot *snapshot, uint32_t width, uint32_t height,
                            pop_framing *framing);

static inline pop_spot pop_camera_project(const pop_camera *camera, const pop_agent_layer *agents,
                                          uint32_t slot) {
    float down = camera->y_down ? camera->scale : -camera->scale;
    return (pop_spot){camera->canvas_center.x +
                          (agents->x[slot] - camera->world_center.x) * camera->scale,
                      camera->canvas_center.y + (agents->y[slot] - camera->world_center.y) * down};
}

/** Draws in the top `height` rows of the canvas. */
pop_status pop_scene_draw(const pop_snapshot *snapshot, pop_canvas *canvas, uint32_t height,
                          pop_framing *framing, pop_error *error);

/** Draws along the bottom of the top `height` rows, and returns the rows taken. */
uint32_t pop_cohorts_draw_bars(const pop_snapshot *snapshot, pop_canvas *canvas, uint32_t height,
                               pop_framing *framing);

/** Draws along the bottom, and returns the rows taken: none if the text would be too small. */
uint32_t pop_legend_draw(const pop_snapshot *snapshot, pop_canvas *canvas);

/** pop_snapshot_write_picture, as one frame of many. */
pop_status pop_picture_write(const pop_snapshot *snapshot, const char *path,
                             const pop_picture_options *options, pop_framing *framing,
                             pop_error *error);

#endif
