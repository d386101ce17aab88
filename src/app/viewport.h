/* What a page asks to be shown. */
#ifndef POP_APP_VIEWPORT_H
#define POP_APP_VIEWPORT_H

#include "view/bounds.h"

#include <jansson.h>

typedef struct {
    double width, height; /**< in pixels */
    bool has_rect, edges;
    pop_rect rect;
    uint32_t most_points; /**< past which agents are a density */
} pop_viewport;

static inline bool pop_viewport_same_rect(const pop_viewport *a, const pop_viewport *b) {
    return a->has_rect == b->has_rect && a->rect.x0 == b->rect.x0 && a->rect.y0 == b->rect.y0 &&
           a->rect.x1 == b->rect.x1 && a->rect.y1 == b->rect.y1;
}

/** From a "frame" command. A huge one gets fewer pixels than it asks for. */
pop_status pop_viewport_read(json_t *command, pop_viewport *viewport, pop_error *error);

#endif
